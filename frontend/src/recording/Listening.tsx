import { ZoomIn, ZoomOut } from "lucide-react";
import type { Recording, SoundEvent } from "../api/types";
import { PlayButton } from "../player/PlayButton";
import { play, playFrom, positionS, recordingTrack, seek, toggle } from "../player/player";
import { Clock, Playhead } from "../player/Playhead";
import { lengthS, overlapS, placeIn, timeAtPointer } from "../player/spans";
import { EventLanes } from "../timeline/EventLanes";
import { TimeAxis } from "../timeline/TimeAxis";
import { IconButton } from "../ui/IconButton";
import { useShortcuts } from "../ui/useShortcuts";
import { useVotes } from "../votes/useVotes";
import { MomentPanel } from "./MomentPanel";
import { Overview } from "./Overview";
import { FrequencyAxis, Spectrogram } from "./Spectrogram";
import { useMoment } from "./useMoment";
import { useView } from "./useView";
import { Waveform } from "./Waveform";

const SKIP_SHARE_OF_VIEW = 0.1;

/** The player, pictures and timeline of one recording. `events` is undefined until they are known. */
export function Listening({ recording, events }: { recording: Recording; events?: SoundEvent[] }) {
  const track = recordingTrack(recording);
  const votes = useVotes([recording.id]);
  const { moment, classId, event: selected, selectEvent } = useMoment(recording, events ?? []);
  const { view, centreOn, zoom, canZoomIn, canZoomOut } = useView(track, moment);

  function select(event?: SoundEvent) {
    if (!event) return;
    selectEvent(event);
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
        <div className="pictures" onClick={(click) => playFrom(track, timeAtPointer(view, click))}>
          {moment && overlapS(moment, view) > 0 && <span className="moment-frame" style={placeIn(view, moment)} />}
          <Waveform recordingId={recording.id} view={view} />
          <Spectrogram recordingId={recording.id} view={view} />
          <FrequencyAxis />
          <Playhead track={track} view={view} />
        </div>
        <TimeAxis view={view} />
      </div>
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
        />
      ) : (
        hasEventInView && (
          <p className="muted small">Pick an event to hear it{votes.canVote && " and say whether it is right"}.</p>
        )
      )}
    </section>
  );
}
