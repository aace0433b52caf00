import { useLocation, useSearch } from "wouter";
import { readNumber, withQuery } from "../ui/links";

export const PAGE_SIZE = 20;
const LAST_PAGE = 1_000_000;

/** Everything that decides what the search page shows. It lives in the URL, under the API's own names. */
function readState(search: string) {
  const query = new URLSearchParams(search);
  const text = (name: string) => query.get(name) || undefined;
  const origin = text("origin");
  return {
    q: text("q")?.trim() ?? "",
    page: Math.min(LAST_PAGE, Math.floor(readNumber(query, "page") ?? 1)) || 1,
    filters: {
      class_id: text("class_id"),
      min_duration_s: readNumber(query, "min_duration_s"),
      max_duration_s: readNumber(query, "max_duration_s"),
      folder: text("folder"),
      origin: origin === "folder" || origin === "upload" ? origin : undefined,
      licence: text("licence"),
    },
  } as const;
}

export type SearchState = ReturnType<typeof readState>;
export type Filters = SearchState["filters"];
export type FilterChange = Partial<Record<keyof Filters, string | number | undefined>>;

export const countFilters = ({ min_duration_s, max_duration_s, ...others }: Filters) =>
  [min_duration_s ?? max_duration_s, ...Object.values(others)].filter((value) => value !== undefined).length;

export function useSearchState() {
  // wouter's own string is already decoded once, which would corrupt a folder named "100%25".
  useSearch();
  const state = readState(location.search);
  const [, navigate] = useLocation();
  const linkWith = (change: Parameters<typeof withQuery>[1]) =>
    withQuery("/", { q: state.q, ...state.filters, ...change });
  return {
    state,
    linkToText: (q: string) => linkWith({ q }),
    setText: (q: string) => navigate(linkWith({ q }), { replace: q === state.q }),
    setFilters: (change: FilterChange) => navigate(linkWith(change)),
    clearFilters: () => navigate(withQuery("/", { q: state.q })),
    setPage: (page: number) => {
      navigate(linkWith({ page: page > 1 ? page : undefined }));
      window.scrollTo(0, 0);
    },
  };
}
