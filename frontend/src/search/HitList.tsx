import { Fragment } from "react";
import type { Hit } from "../api/types";
import { useCues } from "../onsets/useCues";
import { useVotes, type Votes } from "../votes/useVotes";
import { HitCard } from "./HitCard";
import { useHitSteps } from "./hitFocus";
import { momentsOf } from "./moments";

interface Props {
  hits: Hit[];
  isSearch: boolean;
  /** Called when the user starts to work with the list, which must then hold still. */
  onUse: (hasVoted?: boolean) => void;
}

export function HitList({ hits, isSearch, onUse }: Props) {
  const ownVotes = useVotes(hits.filter((hit) => hit.class_id).map((hit) => hit.id));
  const votes: Votes = {
    ...ownVotes,
    toggleAnswer(claim, answer) {
      ownVotes.toggleAnswer(claim, answer);
      onUse(ownVotes.canVote);
    },
  };
  const cueOf = useCues(hits.map((hit) => ({ id: hit.id, spans: momentsOf(hit).moments })));
  useHitSteps();
  const firstWeak = isSearch ? hits.findIndex((hit) => !hit.likely) : -1;
  return (
    <div className="stack tight" onFocus={() => onUse()}>
      {hits.map((hit, index) => (
        <Fragment key={hit.id}>
          {index === firstWeak && <p className="divider">{index ? "Weaker matches" : "Only weak matches"}</p>}
          <HitCard key={hit.class_id} hit={hit} votes={votes} cueOf={cueOf} />
        </Fragment>
      ))}
    </div>
  );
}
