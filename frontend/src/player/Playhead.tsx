import { formatTime } from "../ui/format";
import { type Track, usePlayer, usePositionS } from "./player";
import { contains, fractionOf, type Span } from "./spans";

// These two follow the clock, so that nothing larger is drawn again on each frame.

export function Playhead({ track, view }: { track: Track; view: Span }) {
  const timeS = usePositionS(track);
  if (timeS === null || !contains(view, timeS)) return null;
  return <span className="playhead" style={{ left: `${fractionOf(view, timeS) * 100}%` }} />;
}

export function Clock({ track }: { track: Track }) {
  const decimals = track.durationS < 60 ? 1 : 0;
  const time = usePlayer((state) => formatTime(state.track?.url === track.url ? state.timeS : 0, decimals));
  return (
    <span className="clock muted small figures">
      {time} / {formatTime(track.durationS, decimals)}
    </span>
  );
}
