import { LoaderCircle, Pause, Play } from "lucide-react";
import { toggle, type Track, useStatus } from "./player";
import type { Cue } from "./spans";

const ICONS = { paused: <Play />, loading: <LoaderCircle className="spinning" />, playing: <Pause /> };

interface Props {
  track: Track;
  span?: Cue;
  /** What plays, for screen readers. The track's title by default. */
  name?: string;
  disabled?: boolean;
}

export function PlayButton({ track, span, name = track.title, disabled }: Props) {
  const status = useStatus(track, span);
  return (
    <button
      className={`play-button ${status}`}
      aria-label={`${status === "paused" ? "Play" : "Pause"} ${name}`}
      disabled={disabled}
      onClick={() => toggle(track, span)}
    >
      {ICONS[status]}
    </button>
  );
}
