import { contains, fractionOf, type Span } from "../player/spans";
import type { OnsetList } from "./useOnsets";

const WIDTH = 2000;
// Even the faintest onset must be seen.
const LEAST_HEIGHT = 0.35;

/** A tick for each onset in view, as tall as the onset is clear. One path holds thousands of them cheaply. */
export function OnsetMarks({ onsets, view }: { onsets?: OnsetList; view: Span }) {
  let path = "";
  onsets?.onsets_s.forEach((onsetS, index) => {
    if (!contains(view, onsetS)) return;
    const height = LEAST_HEIGHT + (1 - LEAST_HEIGHT) * (onsets.strengths[index] ?? 0);
    path += `M${(fractionOf(view, onsetS) * WIDTH).toFixed(1)} 1v-${height.toFixed(2)}`;
  });
  return (
    <svg className="onset-marks" viewBox={`0 0 ${WIDTH} 1`} preserveAspectRatio="none" aria-hidden>
      <path d={path} />
    </svg>
  );
}
