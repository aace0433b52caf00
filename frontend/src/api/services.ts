import { useQuery } from "@tanstack/react-query";
import { refresh } from "./queryClient";

export const SERVICES = ["crawler", "recognizer", "onset", "similarity", "search", "annotation"] as const;
export type ServiceName = (typeof SERVICES)[number];

const HEALTHY_POLL_MS = 30_000;
const OUTAGE_POLL_MS = 3000;

async function isReady(name: ServiceName): Promise<boolean> {
  const response = await fetch(`/api/v1/services/${name}/ready`).catch(() => null);
  return response !== null && response.status < 500;
}

/** The services that aren't answering. When one returns, whatever failed meanwhile is loaded again. */
export function useServicesDown(): ServiceName[] {
  const { data } = useQuery({
    queryKey: ["services-down"],
    async queryFn({ client, queryKey }) {
      const ready = await Promise.all(SERVICES.map(isReady));
      const down = SERVICES.filter((_, index) => !ready[index]);
      if (client.getQueryData<ServiceName[]>(queryKey)?.some((name) => !down.includes(name))) {
        void client.refetchQueries({ type: "active", predicate: (query) => query.state.status === "error" });
        void refresh("session");
      }
      return down;
    },
    // Assuming the best keeps these requests out of the way of the first search; any failed call checks at once.
    initialData: [],
    staleTime: HEALTHY_POLL_MS,
    refetchInterval: ({ state }) => (state.data?.length ? OUTAGE_POLL_MS : HEALTHY_POLL_MS),
  });
  return data;
}
