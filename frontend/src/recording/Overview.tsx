import { useState } from "react";
import { Slider, SliderThumb, SliderTrack } from "react-aria-components";
import type { Recording } from "../api/types";
import { PeakBars } from "../player/PeakBars";
import type { Track } from "../player/player";
import { Playhead } from "../player/Playhead";
import { lengthS, placeIn, type Span, wholeSpan } from "../player/spans";
import { middleS, viewAround } from "../timeline/view";

const STEPS_PER_VIEW = 4;

interface Props {
  recording: Recording;
  track: Track;
  view: Span;
  marks?: Span[];
  onCentre: (timeS: number) => void;
}

/** The whole recording, with a window to drag. The pictures follow on release, since the server draws each one. */
export function Overview({ recording, track, view, marks, onCentre }: Props) {
  const [draggedS, setDraggedS] = useState<number | null>(null);
  const whole = wholeSpan(recording.duration_s);
  const centreS = draggedS ?? middleS(view);
  function release(timeS: number) {
    setDraggedS(null);
    onCentre(timeS);
  }
  return (
    <Slider
      className="lane"
      aria-label="Visible part of the recording"
      formatOptions={{ style: "unit", unit: "second", unitDisplay: "long", maximumFractionDigits: 1 }}
      maxValue={recording.duration_s}
      step={lengthS(view) / STEPS_PER_VIEW}
      value={centreS}
      onChange={setDraggedS}
      onChangeEnd={release}
    >
      <span className="lane-name muted">Whole recording</span>
      <SliderTrack className="overview">
        <PeakBars recordingId={recording.id} durationS={recording.duration_s} marks={marks} />
        <span
          className="overview-window"
          style={placeIn(whole, viewAround(centreS, lengthS(view), recording.duration_s))}
        />
        <Playhead track={track} view={whole} />
        <SliderThumb className="overview-thumb" />
      </SliderTrack>
    </Slider>
  );
}
