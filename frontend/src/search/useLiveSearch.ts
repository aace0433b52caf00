import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import { useFacets, useLibrary } from "../api/library";
import { useHasSettled } from "../ui/useHasSettled";
import { PAGE_SIZE, type SearchState } from "./searchState";

const POLL_MS = 1200;
// The index learns of a recording or a vote by message, a moment after it is stored.
const INDEX_LAG_MS = 5000;

/**
 * Results that follow the library as it grows, until the user starts to work with them. From then on they hold still,
 * and `outdatedBy` says why they are worth refreshing.
 */
export function useLiveSearch(state: SearchState) {
  const library = useLibrary().data;
  const stateKey = JSON.stringify(state);
  const libraryKey = `${library?.recordings} ${library?.analysing}`;
  const [hold, setHold] = useState<{ stateKey: string; libraryKey: string; hasVoted: boolean } | null>(null);
  if (hold && hold.stateKey !== stateKey) setHold(null);
  const [refreshCount, setRefreshCount] = useState(0);
  const isSettling = !useHasSettled(`${libraryKey} ${refreshCount}`, INDEX_LAG_MS);
  const isLive = !hold && (isSettling || Boolean(library?.analysing));

  const query = { q: state.q, ...state.filters, limit: PAGE_SIZE, offset: (state.page - 1) * PAGE_SIZE };
  const results = useQuery({
    queryKey: ["search", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/search", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    refetchInterval: ({ state: { data } }) =>
      data && (isLive || (!hold && data.understood.encoder === "downloading")) ? POLL_MS : false,
  });

  const facets = useFacets(isLive && 2 * POLL_MS);

  const holdStill = (hasVoted = false) =>
    setHold((held) => (held && (held.hasVoted || !hasVoted) ? held : { stateKey, libraryKey, hasVoted }));

  function refreshResults() {
    setHold(null);
    setRefreshCount((count) => count + 1);
    void results.refetch();
  }

  const hasChanged = hold !== null && hold.libraryKey !== libraryKey;
  const outdatedBy = hold?.hasVoted ? ("votes" as const) : hasChanged ? ("library" as const) : null;
  return { results, facets, outdatedBy, holdStill, refreshResults };
}

export type LiveSearch = ReturnType<typeof useLiveSearch>;
