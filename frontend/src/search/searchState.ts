import { useLocation } from "wouter";
import { type QueryValues, readNumber, useUrlQuery, withQuery } from "../ui/links";
import { type FilterChange, readFilters } from "./filters";

export const PAGE_SIZE = 20;
const LAST_PAGE = 1_000_000;

/** Everything that decides what the search page shows. It lives in the URL, under the API's own names. */
function readState(query: URLSearchParams) {
  return {
    q: query.get("q")?.trim() ?? "",
    page: Math.min(LAST_PAGE, Math.floor(readNumber(query, "page") ?? 1)) || 1,
    filters: readFilters(query),
  };
}

export type SearchState = ReturnType<typeof readState>;

export function useSearchState() {
  const state = readState(useUrlQuery());
  const [, navigate] = useLocation();
  const linkWith = (change: QueryValues) => withQuery("/", { q: state.q, ...state.filters, ...change });
  return {
    state,
    linkToText: (q: string) => linkWith({ q }),
    setText: (q: string) => navigate(linkWith({ q }), { replace: q === state.q }),
    setFilters: (change: FilterChange) => navigate(linkWith(change)),
    setPage: (page: number) => {
      navigate(linkWith({ page: page > 1 ? page : undefined }));
      window.scrollTo(0, 0);
    },
  };
}
