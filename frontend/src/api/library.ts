import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";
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
