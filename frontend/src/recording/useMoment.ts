import { useLocation, useSearch } from "wouter";
import type { Recording, SoundEvent } from "../api/types";
import { isSameMoment, type Span } from "../player/spans";
import { readNumber, recordingLink } from "../ui/links";

/** The stretch and class that the URL points at, and the event that they mean, if the timeline has one. */
export function useMoment(recording: Recording, events: SoundEvent[]) {
  const query = new URLSearchParams(useSearch());
  const [, navigate] = useLocation();
  const start_s = readNumber(query, "start");
  const end_s = Math.min(readNumber(query, "end") ?? Infinity, recording.duration_s);
  const moment = start_s !== undefined && start_s < end_s ? { start_s, end_s } : undefined;
  const classId = query.get("class");
  return {
    moment,
    classId,
    event: moment && events.find((event) => event.class_id === classId && isSameMoment(event, moment)),
    choose: (span?: Span, ofClassId?: string | null) =>
      navigate(recordingLink(recording.id, span, ofClassId), { replace: true }),
  };
}
