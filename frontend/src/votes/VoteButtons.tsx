import "./votes.css";

import { Check, X } from "lucide-react";
import type { Answer, Claim, Votes } from "./useVotes";

const BUTTONS = [
  { answer: "present", icon: Check, text: "Correct" },
  { answer: "absent", icon: X, text: "Incorrect" },
] satisfies { answer: Answer; icon: unknown; text: string }[];

export function VoteButtons({ votes, claim, soundName }: { votes: Votes; claim: Claim; soundName: string }) {
  if (!votes.canVote) return null;
  const given = votes.answerTo(claim);
  return (
    <div className="vote-buttons" role="group" aria-label={`Is this ${soundName}?`}>
      {BUTTONS.map(({ answer, icon: Icon, text }) => (
        <button
          key={answer}
          className={`button ${answer}`}
          aria-pressed={given === answer}
          title={given === answer ? "Press again to withdraw your answer" : undefined}
          onClick={() => votes.toggleAnswer(claim, answer)}
        >
          <Icon /> {text}
        </button>
      ))}
    </div>
  );
}
