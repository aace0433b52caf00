import "./search.css";

import { lazy } from "react";
import { useLibrary } from "../api/library";
import { useHasRole } from "../api/session";
import { DeadEnd } from "../shell/NotFoundPage";
import { usePageTitle } from "../ui/PageHeading";
import { useDraft } from "../ui/useDraft";
import { AnalysisStrip } from "./AnalysisStrip";
import { Results } from "./Results";
import { SearchBox } from "./SearchBox";
import { useSearchState } from "./searchState";
import { Suggestions } from "./Suggestions";
import { Understood } from "./Understood";
import { useLiveSearch } from "./useLiveSearch";

const AddPage = lazy(() => import("../add/AddPage"));

export function SearchPage() {
  const library = useLibrary().data;
  const isCurator = useHasRole("curator");
  if (!library || library.recordings + library.analysing > 0) return <Search />;
  if (isCurator) return <AddPage isFirstRun />;
  return <DeadEnd title="No sounds yet">Recordings appear here once a curator has added them.</DeadEnd>;
}

function Search() {
  const { state, setText } = useSearchState();
  const search = useLiveSearch(state);
  const [draft, setDraft] = useDraft(state.q);
  usePageTitle(state.q || "Search");

  function submit(text: string) {
    if (text === state.q) search.refreshResults();
    setText(text);
  }

  const isTyping = draft.trim() !== state.q;
  const understood = search.results.isPlaceholderData ? undefined : search.results.data?.understood;
  return (
    <div className="stack">
      <div className={state.q ? "visually-hidden" : "page-heading"}>
        <h1>{state.q ? `Results for ${state.q}` : "What are you listening for?"}</h1>
      </div>
      <div className="stack tight">
        <SearchBox text={draft} onType={setDraft} onSubmit={submit} />
        <div className="search-hints">
          {state.q && !isTyping ? (
            understood && <Understood understood={understood} />
          ) : (
            <Suggestions classes={search.facets?.classes} typed={draft} />
          )}
        </div>
      </div>
      <AnalysisStrip />
      <Results search={search} />
    </div>
  );
}
