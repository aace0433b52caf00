import type { MouseEvent } from "react";
import type { Listing } from "../api/types";
import { PeakBars } from "../player/PeakBars";
import { playFrom, type Track } from "../player/player";
import { Playhead } from "../player/Playhead";
import { lengthS, overlapS, placeIn, type Span, timeAtPointer, wholeSpan } from "../player/spans";

// In a long recording a moment is thinner than a pointer can hit.
const REACH_PX = 5;

interface Props<Moment> {
  hit: Listing;
  track: Track;
  moments: Moment[];
  current?: Moment;
  onPick: (moment: Moment) => void;
}

/** A click plays the moment under it, or else from that point. The keyboard does the same with the stepper. */
export function HitWaveform<Moment extends Span>({ hit, track, moments, current, onPick }: Props<Moment>) {
  const view = wholeSpan(hit.duration_s);
  function playAtPointer(event: MouseEvent<HTMLElement>) {
    const timeS = timeAtPointer(view, event);
    const gapS = (moment: Moment) => -overlapS(moment, { start_s: timeS, end_s: timeS });
    const nearest = moments.toSorted((a, b) => gapS(a) - gapS(b))[0];
    const isNear = nearest && gapS(nearest) <= (REACH_PX * lengthS(view)) / event.currentTarget.clientWidth;
    if (isNear) onPick(nearest);
    else playFrom(track, timeS);
  }
  return (
    <div className="hit-waveform" onClick={playAtPointer}>
      {current && <span className="highlight-band" style={placeIn(view, current)} />}
      <PeakBars recordingId={hit.id} durationS={hit.duration_s} highlight={current} marks={moments} />
      {moments.length > 1 &&
        moments.map((moment, index) => <span key={index} className="moment-mark" style={placeIn(view, moment)} />)}
      <Playhead track={track} view={view} />
    </div>
  );
}
