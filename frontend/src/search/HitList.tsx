import { Fragment } from "react";
import type { Hit } from "../api/types";
import { useShortcuts } from "../ui/useShortcuts";
import { useVotes, type Votes } from "../votes/useVotes";
import { HitCard } from "./HitCard";
import { focusHit } from "./hitFocus";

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
  useShortcuts({ j: () => focusHit(1), k: () => focusHit(-1) });
  const firstWeak = isSearch ? hits.findIndex((hit) => !hit.likely) : -1;
  return (
    <div className="stack tight" onFocus={() => onUse()}>
      {hits.map((hit, index) => (
        <Fragment key={hit.id}>
          {index === firstWeak && <p className="divider">{index ? "Weaker matches" : "Only weak matches"}</p>}
          <HitCard key={hit.class_id} hit={hit} votes={votes} />
        </Fragment>
      ))}
    </div>
  );
}
