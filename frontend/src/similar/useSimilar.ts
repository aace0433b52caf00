import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, hasStatus, unwrap } from "../api/client";
import { BUSY_POLL_MS } from "../api/library";
import { isLost, toApiExample } from "./examples";
import { useSimilarState } from "./similarState";

export function useSimilar() {
  const { state } = useSimilarState();
  const examples = (names: string[]) => names.filter((name) => !isLost(name)).map(toApiExample);
  return useQuery({
    queryKey: ["similar", state],
    queryFn({ signal }) {
      const body = {
        like: examples(state.like),
        unlike: examples(state.unlike),
        weights: state.weights,
        filters: { q: state.q, ...state.filters },
        limit: state.limit,
        group_copies: state.groupsCopies,
      };
      return unwrap(api.POST("/api/v1/similar", { body, signal }));
    },
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    // 409 means that an example is still being analysed.
    refetchInterval: ({ state: { error } }) => hasStatus(error, 409) && BUSY_POLL_MS,
  });
}

export type SimilarQuery = ReturnType<typeof useSimilar>;
