import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { SoundEvent } from "../api/types";
import { PlayButton } from "../player/PlayButton";
import type { Track } from "../player/player";
import type { Span } from "../player/spans";
import { CopyButton } from "../ui/CopyButton";
import { formatPercent, formatSpan } from "../ui/format";
import { useShortcuts } from "../ui/useShortcuts";
import type { Votes } from "../votes/useVotes";
import { VoteButtons } from "../votes/VoteButtons";

interface Props {
  recordingId: string;
  track: Track;
  moment: Span;
  classId: string | null;
  event?: SoundEvent;
  votes: Votes;
}

/** A search may link to a weak or broad class, which the timeline leaves out and so can't name. */
function useClassName(classId: string | null, known?: string): string | undefined {
  const { data } = useQuery({
    queryKey: ["class", classId],
    queryFn: () => unwrap(api.GET("/api/v1/classes", { params: { query: { q: classId ?? "" } } })),
    enabled: Boolean(classId) && !known,
    staleTime: Infinity,
  });
  return known ?? data?.find(({ id }) => id === classId)?.name;
}

export function MomentPanel({ recordingId, track, moment, classId, event, votes }: Props) {
  const name = useClassName(classId, event?.name);
  const claim = classId && name ? { recording_id: recordingId, class_id: classId, ...moment } : null;
  useShortcuts({
    y: () => claim && votes.toggleAnswer(claim, "present"),
    n: () => claim && votes.toggleAnswer(claim, "absent"),
  });
  return (
    <div className="moment-panel" role="group" aria-label="Chosen moment">
      <PlayButton track={track} span={moment} name="this moment" />
      <div className="grow" aria-live="polite">
        <strong>{name ?? "Chosen moment"}</strong>
        <p className="muted small figures">
          {formatSpan(moment)} {event && `· score ${formatPercent(event.score)}`}
        </p>
      </div>
      <CopyButton label="Copy a link to this moment" text={location.href} />
      {claim && name && <VoteButtons votes={votes} claim={claim} soundName={name} />}
    </div>
  );
}
