import "./onsets.css";

import { Download, StepBack, StepForward, Target } from "lucide-react";
import { type ReactNode, useState } from "react";
import { play, positionS, type Track } from "../player/player";
import { contains, type Span } from "../player/spans";
import { formatCount } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { PercentSlider } from "../ui/PercentSlider";
import { useShortcuts } from "../ui/useShortcuts";
import { type Direction, nextCut } from "./cuts";
import { DownloadDialog } from "./DownloadDialog";
import { ScoreDialog } from "./ScoreDialog";
import type { Onsets } from "./useOnsets";

// Playback pauses a frame or more after the end of what was asked for.
const OVERRUN_S = 0.3;
const JUST_BEFORE_S = 0.001;

function summary({ cutsS, isWaiting }: Onsets, chosen?: Span): string {
  const index = chosen ? cutsS.indexOf(chosen.start_s) : -1;
  if (index >= 0) return `Onset ${index + 1} of ${cutsS.length}`;
  if (isWaiting) return "Finding onsets…";
  return cutsS.length ? formatCount(cutsS.length, "onset") : "No onsets";
}

interface Props {
  onsets: Onsets;
  track: Track;
  view: Span;
  chosen?: Span;
  onChoose: (slice: Span) => void;
  /** Further settings. */
  children?: ReactNode;
}

/** Stepping chooses and plays the slice from one onset to the next. */
export function OnsetBar({ onsets, track, view, chosen, onChoose, children }: Props) {
  const [dialog, setDialog] = useState<"download" | "score" | null>(null);
  const close = () => setDialog(null);

  function step(direction: Direction) {
    const playedS = positionS(track);
    const isOnChosen =
      chosen && (playedS === null || contains({ ...chosen, end_s: chosen.end_s + OVERRUN_S }, playedS));
    const fromS = isOnChosen ? chosen.start_s : (playedS ?? view.start_s - JUST_BEFORE_S);
    const start_s = nextCut(onsets.cutsS, fromS, direction);
    if (start_s === undefined) return;
    const slice = { start_s, end_s: nextCut(onsets.cutsS, start_s, 1) ?? track.durationS };
    onChoose(slice);
    play(track, slice);
  }
  useShortcuts({ ",": () => step(-1), ".": () => step(1) });

  if (onsets.error && !onsets.list) return <p className="muted small">No onsets to show. {onsets.error.message}</p>;
  const isEmpty = !onsets.cutsS.length;
  return (
    <div className="onset-bar" role="group" aria-label="Onsets">
      <div className="onset-stepper">
        <IconButton icon={StepBack} label="Previous onset" disabled={isEmpty} onClick={() => step(-1)} />
        <span className="small figures" aria-live="polite">
          {summary(onsets, chosen)}
        </span>
        <IconButton icon={StepForward} label="Next onset" disabled={isEmpty} onClick={() => step(1)} />
      </div>
      <PercentSlider
        label="Sensitivity"
        hint="A higher one also finds fainter onsets"
        percent={Math.round(onsets.sensitivity * 100)}
        onChange={(percent) => onsets.setSensitivity(percent / 100)}
      />
      {children}
      <div className="row nowrap onset-actions">
        <button className="button" disabled={onsets.isWaiting} onClick={() => setDialog("score")}>
          <Target /> Score
        </button>
        <button className="button" disabled={onsets.isWaiting} onClick={() => setDialog("download")}>
          <Download /> Download
        </button>
      </div>
      {dialog === "download" && <DownloadDialog onsets={onsets} chosen={chosen} onClose={close} />}
      <ScoreDialog onsets={onsets} isOpen={dialog === "score"} onClose={close} />
    </div>
  );
}
