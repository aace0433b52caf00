import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { Cue, Span } from "../player/spans";
import { exampleName } from "../ui/links";

// The most that the server takes at once.
const MOST_SPANS = 1000;

export type CueOf = (recordingId: string, span: Span) => Cue;

/** Lets a page's hits play from their sounds' onsets. Until those are known, or if they can't be, from their starts. */
export function useCues(recordings: { id: string; spans: Span[] }[]): CueOf {
  const hits = recordings.flatMap(({ id, spans }) =>
    spans.slice(0, MOST_SPANS / recordings.length).map(({ start_s, end_s }) => ({ id, start_s, end_s })),
  );
  const startsS = useQuery({
    queryKey: ["starts", hits],
    async queryFn({ signal }) {
      const starts = await unwrap(api.POST("/api/v1/onsets/starts", { body: { hits }, signal }));
      return new Map(hits.map((hit, index) => [exampleName(hit.id, hit), starts[index]?.play_from_s]));
    },
    enabled: hits.length > 0,
    placeholderData: keepPreviousData,
  }).data;
  return (id, span) => ({ ...span, play_from_s: startsS?.get(exampleName(id, span)) });
}
