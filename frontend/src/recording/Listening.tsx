import { SquareDashed, ZoomIn, ZoomOut } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import type { Recording, SoundEvent } from "../api/types";
import { OnsetBar } from "../onsets/OnsetBar";
import { useRecordingOnsets } from "../onsets/useOnsets";
import { PlayButton } from "../player/PlayButton";
import { play, positionS, recordingTrack, seek, toggle } from "../player/player";
import { Clock } from "../player/Playhead";
import { lengthS, overlapS } from "../player/spans";
import { EventLanes } from "../timeline/EventLanes";
import { TimeAxis } from "../timeline/TimeAxis";
import { IconButton } from "../ui/IconButton";
import { similarLink } from "../ui/links";
import { useShortcuts } from "../ui/useShortcuts";
import { useVotes } from "../votes/useVotes";
import { MomentPanel } from "./MomentPanel";
import { Overview } from "./Overview";
import { Pictures } from "./Pictures";
import { useMoment } from "./useMoment";
import { useSelection } from "./useSelection";
import { useView } from "./useView";

const SKIP_SHARE_OF_VIEW = 0.1;

/** The player, pictures and timeline of one recording. `events` is undefined until they are known. */
export function Listening({ recording, events }: { recording: Recording; events?: SoundEvent[] }) {
  const track = recordingTrack(recording);
  const [, navigate] = useLocation();
  const votes = useVotes([recording.id]);
  const { moment, classId, event: selected, choose } = useMoment(recording, events ?? []);
  const { view, centreOn, zoom, canZoomIn, canZoomOut } = useView(track, moment);
  const isAnalysable = recording.state !== "failed";
  const onsets = useRecordingOnsets(recording.id, isAnalysable);
  const [snaps, setSnaps] = useState(true);
  const selection = useSelection(track, view, snaps ? onsets.cutsS : [], moment, (span, isAdjustment) =>
    choose(span, isAdjustment ? classId : null),
  );

  function select(event?: SoundEvent) {
    if (!event) return;
    choose(event, event.class_id);
    play(track, event);
  }
  function step(by: 1 | -1) {
    if (selected) select(events?.[events.indexOf(selected) + by]);
    else select(events?.find((event) => event.end_s > (moment ?? view).start_s));
  }
  function skip(direction: 1 | -1) {
    const timeS = positionS(track);
    if (timeS !== null) seek(timeS + direction * lengthS(view) * SKIP_SHARE_OF_VIEW);
  }
  useShortcuts({
    " ": () => toggle(track, positionS(track) === null ? moment : undefined),
    s: () => navigate(similarLink(recording.id, moment)),
    j: () => step(1),
    k: () => step(-1),
    ArrowLeft: () => skip(-1),
    ArrowRight: () => skip(1),
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(1 / 2),
  });

  const hasEventInView = events?.some((event) => overlapS(event, view) > 0);
  return (
    <section className="card listening" aria-label="Listen">
      <div className="row nowrap">
        <PlayButton track={track} />
        <div className="grow">
          <Clock track={track} />
        </div>
        <IconButton icon={SquareDashed} label="Select a stretch" onClick={selection.selectMiddle} />
        <IconButton icon={ZoomOut} label="Zoom out" disabled={!canZoomOut} onClick={() => zoom(1 / 2)} />
        <IconButton icon={ZoomIn} label="Zoom in" disabled={!canZoomIn} onClick={() => zoom(2)} />
      </div>
      {lengthS(view) < recording.duration_s - 0.01 && (
        <Overview
          recording={recording}
          track={track}
          view={view}
          marks={events?.filter((event) => event.class_id === classId)}
          onCentre={centreOn}
        />
      )}
      <div className="lane">
        <Pictures recordingId={recording.id} track={track} view={view} onsets={onsets.list} selection={selection} />
        <TimeAxis view={view} />
      </div>
      {isAnalysable && (
        <OnsetBar onsets={onsets} track={track} view={view} chosen={moment} onChoose={choose}>
          <label className="check" title="Snap selections to onsets">
            <input type="checkbox" checked={snaps} onChange={(event) => setSnaps(event.target.checked)} />
            Snap
          </label>
        </OnsetBar>
      )}
      {events && (
        <EventLanes
          events={events}
          track={track}
          view={view}
          selected={selected}
          answerTo={(event) => votes.answerTo({ ...event, recording_id: recording.id })}
          onSelect={select}
        />
      )}
      {events && !hasEventInView && <p className="muted small">The model is sure of no sound in this stretch.</p>}
      {moment ? (
        <MomentPanel
          recordingId={recording.id}
          track={track}
          moment={moment}
          classId={classId}
          event={selected}
          votes={votes}
          onClear={() => choose()}
        />
      ) : (
        <p className="muted small">
          {hasEventInView && `Pick an event to hear it${votes.canVote ? " and say whether it is right" : ""}. `}
          Drag across the waveform to select a stretch.
        </p>
      )}
    </section>
  );
}
