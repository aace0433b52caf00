import { Minus, Plus } from "lucide-react";
import { Link } from "wouter";
import type { Aspects, Listing, SimilarHit } from "../api/types";
import { play, recordingTrack } from "../player/player";
import type { Cue } from "../player/spans";
import { HitFrame } from "../search/HitFrame";
import { HitWaveform } from "../search/HitWaveform";
import { formatCount, formatPercent, formatSpan, pathTail } from "../ui/format";
import { exampleName, recordingLink } from "../ui/links";
import { ASPECTS } from "./aspects";
import { type Side, useSimilarState } from "./similarState";

const closeness = (distance: number) => formatPercent(1 - distance);

function AspectBars({ distances, isMoment }: { distances: Aspects; isMoment: boolean }) {
  const caveat = isMoment ? "Content is that of the moment, and the other aspects those of the whole" : undefined;
  return (
    <ul className="by-aspect closeness" aria-label="Closeness by aspect" title={caveat}>
      {ASPECTS.map(({ aspect, name }) => (
        <li key={aspect}>
          {name} <span className="figures">{closeness(distances[aspect])}</span>
          <span className="bar">
            <span style={{ width: closeness(distances[aspect]) }} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function Copies({ copies }: { copies: Listing[] }) {
  return (
    <details className="copies small">
      <summary className="muted">{formatCount(copies.length, "copy", "copies")} of this sound</summary>
      <ul>
        {copies.map(({ id, title, source }) => (
          <li key={id} className="truncate" title={source}>
            <Link href={recordingLink(id)}>{title}</Link> <span className="muted">{pathTail(source, 2)}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** `cue` is the matching moment, if a short example was found inside a long recording. */
export function SimilarCard({ hit, cue }: { hit: SimilarHit; cue?: Cue }) {
  const { addExample } = useSimilarState();
  const track = recordingTrack(hit);
  const steer = (side: Side) => addExample(side, exampleName(hit.id, cue));
  return (
    <HitFrame
      className="similar-hit"
      hit={hit}
      cue={cue}
      link={recordingLink(hit.id, cue)}
      shortcuts={{ m: () => steer("like"), l: () => steer("unlike") }}
    >
      <HitWaveform hit={hit} track={track} moments={cue ? [cue] : []} current={cue} onPick={() => play(track, cue)} />
      <AspectBars distances={hit.aspects} isMoment={hit.is_moment} />
      <div className="hit-claim">
        <div>
          <strong>{closeness(hit.distance)} alike</strong>
          <p className="muted small figures">{cue ? `At ${formatSpan(cue)}` : "As a whole"}</p>
        </div>
        <div className="vote-buttons">
          <button className="button present" aria-label="More like this" onClick={() => steer("like")}>
            <Plus /> More like
          </button>
          <button className="button absent" aria-label="Less like this" onClick={() => steer("unlike")}>
            <Minus /> Less like
          </button>
        </div>
      </div>
      {hit.copies.length > 0 && <Copies copies={hit.copies} />}
    </HitFrame>
  );
}
