import { OnsetMarks } from "../onsets/OnsetMarks";
import type { OnsetList } from "../onsets/useOnsets";
import type { Track } from "../player/player";
import { Playhead } from "../player/Playhead";
import { contains, fractionOf, overlapS, placeIn, type Span } from "../player/spans";
import { formatTime } from "../ui/format";
import { FrequencyAxis, Spectrogram } from "./Spectrogram";
import type { Edge, Selection } from "./useSelection";
import { Waveform } from "./Waveform";

const EDGES: [Edge, string][] = [
  ["start_s", "Start of the selection"],
  ["end_s", "End of the selection"],
];

interface Props {
  recordingId: string;
  track: Track;
  view: Span;
  onsets?: OnsetList;
  selection: Selection;
}

/** The waveform, onsets and spectrogram of the view. A click plays from that point, and a drag selects. */
export function Pictures({ recordingId, track, view, onsets, selection }: Props) {
  const { span, pointerProps, keyPropsOf } = selection;
  return (
    <div className="pictures" {...pointerProps}>
      {span && overlapS(span, view) > 0 && <span className="moment-frame" style={placeIn(view, span)} />}
      {span &&
        EDGES.filter(([edge]) => contains(view, span[edge])).map(([edge, label]) => (
          <span
            key={edge}
            className="edge"
            style={{ left: `${fractionOf(view, span[edge]) * 100}%` }}
            data-edge={edge}
            tabIndex={0}
            role="slider"
            aria-label={label}
            aria-valuemin={0}
            aria-valuemax={track.durationS}
            aria-valuenow={span[edge]}
            aria-valuetext={formatTime(span[edge], 2)}
            {...keyPropsOf(edge)}
          />
        ))}
      <Waveform recordingId={recordingId} view={view} />
      <div className="onset-row">
        <span className="muted" aria-hidden>
          Onsets
        </span>
        <OnsetMarks onsets={onsets} view={view} />
      </div>
      <Spectrogram recordingId={recordingId} view={view} />
      <FrequencyAxis />
      <Playhead track={track} view={view} />
    </div>
  );
}
