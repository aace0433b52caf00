/** The onsets of a stored recording and of a dropped file, behind one interface. */
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, unwrap } from "../api/client";
import { BUSY_POLL_MS, isNotAnalysedYet } from "../api/library";
import { fileKey, formOf, sendFiles } from "../api/sendFiles";
import type { Detection, OnsetFormat, OnsetScore } from "../api/types";
import type { Span } from "../player/spans";
import { withQuery } from "../ui/links";
import { saveFile } from "../ui/saveFile";
import { cutsBefore } from "./cuts";

const DEFAULT_SENSITIVITY = 0.5;
const POLL_MS = 2 * BUSY_POLL_MS;

export type OnsetList = Pick<Detection, "duration_s" | "onsets_s" | "strengths"> & { complete?: boolean };

export interface Onsets {
  /** Changes whenever the onsets may. */
  key: string;
  list?: OnsetList;
  cutsS: number[];
  isWaiting: boolean;
  error: Error | null;
  sensitivity: number;
  setSensitivity: (sensitivity: number) => void;
  score: (reference: File, windowS: number) => Promise<OnsetScore | null>;
  save: (format: OnsetFormat, span?: Span) => Promise<void> | void;
  /** Only a stored recording can be cut. */
  saveSlices?: (span?: Span) => void;
}

function useFindings({ data: list, error, isPending }: UseQueryResult<OnsetList>) {
  const cutsS = useMemo(() => cutsBefore(list?.onsets_s ?? []), [list]);
  const isEarly = isNotAnalysedYet(error);
  return { list, cutsS, isWaiting: isPending || isEarly || list?.complete === false, error: isEarly ? null : error };
}

export function useRecordingOnsets(id: string, isEnabled: boolean): Onsets {
  const [sensitivity, setSensitivity] = useState(DEFAULT_SENSITIVITY);
  const params = { path: { recording_id: id }, query: { sensitivity } };
  const query = useQuery({
    queryKey: ["onsets", params],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/onsets/{recording_id}", { params, signal })),
    enabled: isEnabled,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.complete === false || isNotAnalysedYet(state.error)) && POLL_MS,
  });
  const url = (route: string, values: Record<string, string | number | undefined>) =>
    withQuery(`/api/v1/onsets/${encodeURIComponent(id)}/${route}`, { sensitivity, ...values });
  return {
    ...useFindings(query),
    key: `${id} ${sensitivity}`,
    sensitivity,
    setSensitivity,
    score: (reference, window_s) => sendFiles(url("score", { window_s }), { reference: [reference] }),
    // Hours of clicks or slices won't fit in memory, so the browser streams them to disk.
    save: (format, span) => saveFile(url("export", { format, ...span })),
    saveSlices: (span) => saveFile(url("slices", { ...span })),
  };
}

/** The server keeps nothing, so the file goes with each question. */
export function useFileOnsets(file: File): Onsets {
  const [sensitivity, setSensitivity] = useState(DEFAULT_SENSITIVITY);
  const key = `${fileKey(file)} ${sensitivity}`;
  const detect = (reference: File[], window_s?: number) =>
    sendFiles<Detection>(withQuery("/api/v1/onsets", { sensitivity, window_s }), { file: [file], reference });
  const query = useQuery({
    queryKey: ["file-onsets", key],
    queryFn: () => detect([]),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  async function save(format: OnsetFormat) {
    const request = api.POST("/api/v1/onsets/export", {
      params: { query: { format, sensitivity } },
      body: { file: file.name },
      bodySerializer: () => formOf({ file: [file] }),
      parseAs: "blob",
    });
    const content = await unwrap(request);
    const name = (await request).response.headers.get("content-disposition")?.split("''")[1];
    saveFile(content, decodeURIComponent(name ?? ""));
  }
  return {
    ...useFindings(query),
    key,
    sensitivity,
    setSensitivity,
    score: async (reference, windowS) => (await detect([reference], windowS)).score,
    save,
  };
}
