import "./hit.css";

import { type MouseEvent, useState } from "react";
import { Link, useLocation } from "wouter";
import type { Hit } from "../api/types";
import { PlayButton } from "../player/PlayButton";
import { play, recordingTrack, toggle } from "../player/player";
import { formatDuration, formatSpan, pathTail, shortName } from "../ui/format";
import { recordingLink, searchLink } from "../ui/links";
import { useShortcuts } from "../ui/useShortcuts";
import type { Answer, Votes } from "../votes/useVotes";
import { VoteButtons } from "../votes/VoteButtons";
import { focusHit } from "./hitFocus";
import { HitWaveform } from "./HitWaveform";
import { type Moment, momentsOf } from "./moments";
import { MomentStepper } from "./MomentStepper";

const MOST_LABELS = 3;

// After a click, Space should play the hit, not press the same button again and withdraw the vote.
function takeFocusAfterClick(event: MouseEvent<HTMLElement>) {
  if (event.detail > 0) event.currentTarget.focus({ preventScroll: true });
}

function Labels({ hit }: { hit: Hit }) {
  if (!hit.labels.length) return <p className="muted small">No confident label</p>;
  return (
    <div className="row">
      {hit.labels.slice(0, MOST_LABELS).map(({ id, name }) => (
        <Link key={id} className="chip" href={searchLink(name)}>
          <span className="truncate">{shortName(name)}</span>
        </Link>
      ))}
    </div>
  );
}

export function HitCard({ hit, votes }: { hit: Hit; votes: Votes }) {
  const [, navigate] = useLocation();
  const [hasFocus, setHasFocus] = useState(false);
  const [pickedStartS, setPickedStartS] = useState<number>();
  const { moments, best } = momentsOf(hit);
  const moment = moments.find(({ start_s }) => start_s === pickedStartS) ?? best;
  const claim = moment?.class_id
    ? { recording_id: hit.id, class_id: moment.class_id, start_s: moment.start_s, end_s: moment.end_s }
    : null;
  const soundName = moment?.class_name ?? "Sounds alike";
  const track = recordingTrack(hit);
  const link = recordingLink(hit.id, moment, moment?.class_id);

  function pick(next?: Moment) {
    if (!next) return;
    setPickedStartS(next.start_s);
    play(track, next);
  }
  const step = (by: number) => pick(moments[(moment ? moments.indexOf(moment) : -1) + by]);
  const answer = (given: Answer) => claim && votes.toggleAnswer(claim, given);

  useShortcuts(
    {
      " ": () => toggle(track, moment),
      y: () => answer("present"),
      n: () => answer("absent"),
      Enter: () => navigate(link),
      ArrowDown: () => focusHit(1),
      ArrowUp: () => focusHit(-1),
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
    },
    hasFocus,
  );

  const given = claim && votes.answerTo(claim);
  const verdict = given ?? moment?.verdict;
  const details = [formatDuration(hit.duration_s), pathTail(hit.source, 2), hit.creator, hit.licence];
  return (
    <article
      className="card hit"
      aria-label={hit.title}
      data-verdict={verdict}
      data-likely={hit.likely}
      tabIndex={-1}
      onFocus={() => setHasFocus(true)}
      onBlur={() => setHasFocus(false)}
      onClick={takeFocusAfterClick}
    >
      <PlayButton track={track} span={moment} />
      <div className="hit-name row nowrap">
        <h2 className="truncate">
          <Link href={link}>{hit.title}</Link>
        </h2>
        {hit.offline && <span className="badge warning">Offline</span>}
        <p className="muted small truncate" title={hit.source}>
          {details.filter(Boolean).join(" · ")}
        </p>
      </div>
      <HitWaveform hit={hit} track={track} moments={moments} current={moment} onPick={pick} />
      <div className="hit-claim">
        {moment && (
          <div>
            <div className="row nowrap">
              <strong className="truncate" title={soundName}>
                {soundName}
              </strong>
              {!given && verdict === "present" && <span className="badge good">Confirmed</span>}
              {!given && verdict === "absent" && <span className="badge info">Rejected</span>}
            </div>
            <div className="row spread nowrap muted small figures">
              {hit.occurrences.length ? formatSpan(moment) : "Found by its name or tags"}
              <MomentStepper index={moments.indexOf(moment)} count={moments.length} onStep={step} />
            </div>
          </div>
        )}
        {claim && <VoteButtons votes={votes} claim={claim} soundName={soundName} />}
        {!moment && hit.matched_words.length > 0 && (
          <p className="muted small truncate">Named or tagged “{hit.matched_words.join(" ")}”</p>
        )}
        {!moment && <Labels hit={hit} />}
      </div>
    </article>
  );
}
