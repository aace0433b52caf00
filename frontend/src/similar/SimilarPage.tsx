import { Link } from "wouter";
import { usePageStart } from "../shell/usePageStart";
import { Notice } from "../ui/Notice";
import { ExampleList } from "./ExampleList";
import { isLost } from "./examples";
import { SimilarHeading } from "./SimilarHeading";
import { SimilarResults } from "./SimilarResults";
import { useSimilarState } from "./similarState";
import { SoundPicker } from "./SoundPicker";
import { useSimilar } from "./useSimilar";
import { Weights } from "./Weights";

function Query() {
  const { state } = useSimilarState();
  const results = useSimilar();
  // New examples make a new list, which is read from its top.
  const examples = JSON.stringify([state.like, state.unlike]);
  const top = usePageStart(examples);
  return (
    <section className="stack" ref={top} tabIndex={-1}>
      <SimilarHeading title="Similar sounds" />
      <div className="card stack">
        <ExampleList />
        <Weights used={results.data?.weights} />
      </div>
      <SimilarResults results={results} />
    </section>
  );
}

export default function SimilarPage() {
  const { state, ask } = useSimilarState();
  if (!state.like.every(isLost)) return <Query />;
  return (
    <div className="stack">
      <SimilarHeading title="Similar sounds">Give Earmark an example, and it finds what sounds like it.</SimilarHeading>
      {state.like.length > 0 && (
        <Notice tone="warning">
          This query's example was a file, which only the tab that chose it knows. Choose the file again.
        </Notice>
      )}
      <SoundPicker onExample={(name) => ask({ like: name })} />
      <p className="muted small">
        Or start from the library: press Similar on any <Link href="/">search result</Link>, or select a stretch of a
        recording.
      </p>
    </div>
  );
}
