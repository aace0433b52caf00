import { useQuery } from "@tanstack/react-query";
import type { Span } from "../player/spans";
import { withQuery } from "../ui/links";
import { api, hasStatus, unwrap } from "./client";
import { BUSY_POLL_MS } from "./library";

const recordingUrl = (id: string) => `/api/v1/recordings/${encodeURIComponent(id)}`;

export const audioUrl = (id: string, span?: Span) =>
  withQuery(`${recordingUrl(id)}/audio`, { start_s: span?.start_s, end_s: span?.end_s });

export const spectrogramUrl = (id: string, span: Span, widthPx: number) =>
  `${recordingUrl(id)}/spectrogram?start_s=${span.start_s}&end_s=${span.end_s}&width=${widthPx}`;

/** Peaks from 0 to 1, of the whole recording unless a span is given. */
export function usePeaks(id: string, count: number, span?: Span) {
  const query = { count, start_s: span?.start_s, end_s: span?.end_s };
  return useQuery({
    queryKey: ["peaks", id, query],
    queryFn: ({ signal }) =>
      unwrap(
        api.GET("/api/v1/recordings/{recording_id}/peaks", { params: { path: { recording_id: id }, query }, signal }),
      ),
    select: (answer) => answer.peaks,
    // An id is a hash of the audio, so its peaks never change.
    staleTime: Infinity,
    // 409 means that the file is still being read.
    refetchInterval: ({ state }) => hasStatus(state.error, 409) && BUSY_POLL_MS,
  });
}
