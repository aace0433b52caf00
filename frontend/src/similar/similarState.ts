import { useLocation } from "wouter";
import { readFilters } from "../search/filters";
import { type QueryValues, readNumber, useUrlQuery, withQuery } from "../ui/links";
import { showToast } from "../ui/toasts";

export const DEFAULT_WEIGHTS = "default";
export const PAGE_SIZE = 20;
export const MOST_HITS = 1000;
const MOST_EXAMPLES = 10;

export type Side = "like" | "unlike";

/** Everything that decides what the Similar pages show. It lives in the URL, under the API's own names. */
function readState(query: URLSearchParams) {
  const examples = (side: Side) => [...new Set(query.getAll(side).filter(Boolean))];
  return {
    like: examples("like"),
    unlike: examples("unlike"),
    weights: query.get("weights") || DEFAULT_WEIGHTS,
    q: query.get("q")?.trim() ?? "",
    filters: readFilters(query),
    limit: Math.min(MOST_HITS, Math.floor(readNumber(query, "limit") ?? 0)) || PAGE_SIZE,
    groupsCopies: query.get("group_copies") !== "false",
  };
}

export function useSimilarState() {
  const query = useUrlQuery();
  const state = readState(query);
  const [path, navigate] = useLocation();
  const { like, unlike } = state;
  const linkWith = (change: QueryValues, toPath = path) =>
    withQuery(toPath, { ...Object.fromEntries(query), like, unlike, ...change });
  /** Asks a new question, which Back undoes. */
  const ask = (change: QueryValues) => navigate(linkWith({ limit: undefined, ...change }));
  return {
    state,
    linkWith,
    ask,
    /** Adjusts this one. A slider's every step would bury the way back. */
    adjust: (change: QueryValues) => navigate(linkWith(change), { replace: true }),
    addExample: (side: Side, name: string) => {
      if (state[side].length < MOST_EXAMPLES) ask({ [side]: [...state[side], name] });
      else showToast(`A query takes ${MOST_EXAMPLES} examples of each kind. Remove one first.`);
    },
    removeExample: (side: Side, name: string) => ask({ [side]: state[side].filter((other) => other !== name) }),
  };
}
