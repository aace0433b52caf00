import { fractionOf, type Span } from "../player/spans";
import { formatTime } from "../ui/format";
import { useWidthPx } from "../ui/useWidthPx";
import { timeTicks } from "./view";

const LABEL_WIDTH_PX = 64;

export function TimeAxis({ view }: { view: Span }) {
  const [widthPx, measure] = useWidthPx();
  const { timesS, decimals } = timeTicks(view, widthPx / LABEL_WIDTH_PX);
  const fits = (timeS: number) => (1 - fractionOf(view, timeS)) * widthPx > LABEL_WIDTH_PX * 0.7;
  return (
    <div className="time-axis figures" ref={measure} aria-hidden>
      {timesS.filter(fits).map((timeS) => (
        <span key={timeS} style={{ left: `${fractionOf(view, timeS) * 100}%` }}>
          {formatTime(timeS, decimals)}
        </span>
      ))}
    </div>
  );
}
