import { AudioLines, Type } from "lucide-react";
import type { SearchResults } from "../api/types";
import { Notice } from "../ui/Notice";

type Understanding = SearchResults["understood"];

function ClassChip({ match }: { match: Understanding["classes"][number] }) {
  const caveat = !match.scored
    ? "not known to the model"
    : match.uncertain
      ? "uncertain"
      : match.via === "broader"
        ? "broader"
        : null;
  return (
    <span className={`chip ${caveat ? "unsure" : "accent"}`} title={match.description}>
      <AudioLines /> {match.name}
      {caveat && <em>{caveat}</em>}
    </span>
  );
}

function EncoderNotice({ understood }: { understood: Understanding }) {
  if (understood.encoder === "ready") return null;
  return (
    <Notice>
      Search matches only words and class names for now, because the text encoder{" "}
      {understood.encoder === "downloading" ? "is still downloading." : "hasn't been downloaded."}{" "}
      <span className="muted">{understood.encoder_problem}</span>
    </Notice>
  );
}

/** What the server made of the query. */
export function Understood({ understood }: { understood: Understanding }) {
  const { classes, words, acoustic } = understood;
  return (
    <div className="stack tight">
      <div className="row" role="group" aria-label="How your search was understood">
        <span className="muted small">
          {classes.length || acoustic ? "Listening for" : "No kind of sound recognised"}
        </span>
        {classes.map((match) => (
          <ClassChip key={match.id} match={match} />
        ))}
        {acoustic && <span className="chip accent">anything that sounds like your description</span>}
        {words.length > 0 && (
          <span className="chip" title="Words to find in titles, tags and file names">
            <Type /> <span className="truncate">{words.join(" ")}</span>{" "}
            <span className="muted">in names and tags</span>
          </span>
        )}
      </div>
      <EncoderNotice understood={understood} />
    </div>
  );
}
