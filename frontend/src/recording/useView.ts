import { useEffect, useEffectEvent, useRef, useState } from "react";
import { onPlayerChange, positionS, type Track } from "../player/player";
import { contains, lengthS, type Span } from "../player/spans";
import { LONGEST_VIEW_S, middleS, openingView, SHORTEST_VIEW_S, viewAround } from "../timeline/view";

// Where the playhead lands, as a share of the view, when the page turns.
const PAGE_TURN_LEAD = 0.1;
const JUMP_S = 1;

/** The visible stretch of a recording. It turns the page when playback leaves it. */
export function useView(track: Track, moment?: Span) {
  const { durationS } = track;
  const [view, setView] = useState(() => openingView(durationS, moment));
  const viewS = lengthS(view);
  const centreOn = (timeS: number) => setView(viewAround(timeS, viewS, durationS));

  const lastPositionS = useRef<number | null>(null);
  const followPlayhead = useEffectEvent(() => {
    const [beforeS, nowS] = [lastPositionS.current, positionS(track)];
    lastPositionS.current = nowS;
    if (nowS === null || contains(view, nowS)) return;
    // Someone who has panned away from a playing sound is left there.
    const hasJumped = beforeS === null || Math.abs(nowS - beforeS) > JUMP_S;
    if (hasJumped || contains(view, beforeS)) centreOn(nowS + viewS * (0.5 - PAGE_TURN_LEAD));
  });
  useEffect(() => onPlayerChange(() => followPlayhead()), []);

  function zoom(factor: number) {
    const focusS = [positionS(track), moment && middleS(moment)].find(
      (timeS) => timeS != null && contains(view, timeS),
    );
    setView(viewAround(focusS ?? middleS(view), viewS / factor, durationS));
  }

  return {
    view,
    centreOn,
    zoom,
    canZoomIn: viewS > SHORTEST_VIEW_S + 0.01,
    canZoomOut: viewS < Math.min(durationS, LONGEST_VIEW_S) - 0.01,
  };
}
