import { useQuery } from "@tanstack/react-query";
import { api, hasStatus, unwrap } from "./client";
import { refresh } from "./queryClient";
import { useHasRole } from "./session";
import type { Job } from "./types";

export const BUSY_POLL_MS = 1000;
export const IDLE_POLL_MS = 5000;

export const isActive = (job: Job) => job.state === "scanning" || job.state === "running";

export function useJobs() {
  return useQuery({
    queryKey: ["jobs"],
    async queryFn({ client, queryKey }) {
      const jobs = await unwrap(api.GET("/api/v1/jobs"));
      const before = client.getQueryData<Job[]>(queryKey);
      // A short job can start and end between two polls of the library.
      if (before && JSON.stringify(before) !== JSON.stringify(jobs)) void refresh("library");
      return jobs;
    },
    enabled: useHasRole("curator"),
    refetchInterval: ({ state }) =>
      state.data !== undefined && (state.data.some(isActive) ? BUSY_POLL_MS : IDLE_POLL_MS),
    staleTime: BUSY_POLL_MS,
  });
}

export function useLibrary() {
  return useQuery({
    queryKey: ["library"],
    queryFn: () => unwrap(api.GET("/api/v1/library")),
    refetchInterval: ({ state }) => (state.data?.analysing ? BUSY_POLL_MS : IDLE_POLL_MS),
    staleTime: BUSY_POLL_MS,
  });
}

/** Each service hears of a recording by message, so for a moment it may not know one, or not have analysed it. */
export const isNotAnalysedYet = (error: unknown) => hasStatus(error, 404, 409);

export function useRecording(id: string) {
  return useQuery({
    queryKey: ["recording", id],
    queryFn: () => unwrap(api.GET("/api/v1/recordings/{recording_id}", { params: { path: { recording_id: id } } })),
    refetchInterval: ({ state }) => state.data?.state === "analysing" && BUSY_POLL_MS,
  });
}

export function useFacets(refetchInterval: number | false = false) {
  return useQuery({ queryKey: ["facets"], queryFn: () => unwrap(api.GET("/api/v1/search/facets")), refetchInterval })
    .data;
}
