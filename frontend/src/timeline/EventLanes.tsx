import "./timeline.css";

import { useState } from "react";
import { Link } from "wouter";
import type { SoundEvent } from "../api/types";
import type { Track } from "../player/player";
import { Playhead } from "../player/Playhead";
import { overlapS, placeIn, type Span } from "../player/spans";
import { formatPercent, formatSpan, shortName } from "../ui/format";
import { searchLink } from "../ui/links";
import type { Answer } from "../votes/useVotes";

const LANES_AT_FIRST = 8;

/** Events by class, the surest class first. */
function lanesOf(events: SoundEvent[]): SoundEvent[][] {
  const lanes = new Map<string, SoundEvent[]>();
  for (const event of events.toSorted((a, b) => b.score - a.score)) {
    if (!lanes.has(event.class_id)) lanes.set(event.class_id, []);
    lanes.get(event.class_id)!.push(event);
  }
  return [...lanes.values()].map((lane) => lane.sort((a, b) => a.start_s - b.start_s));
}

interface Props {
  events: SoundEvent[];
  track: Track;
  view: Span;
  selected?: SoundEvent;
  answerTo?: (event: SoundEvent) => Answer | undefined;
  onSelect: (event: SoundEvent) => void;
}

export function EventLanes({ events, track, view, selected, answerTo, onSelect }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const lanes = lanesOf(events.filter((event) => overlapS(event, view) > 0));
  const shown = lanes.filter(
    (lane, index) => showsAll || index < LANES_AT_FIRST || lane.some((event) => event === selected),
  );
  return (
    <div className="lanes" role="group" aria-label="Timeline of events">
      {shown.map((lane) => {
        const { class_id, name } = lane[0]!;
        return (
          <div key={class_id} className="lane">
            <Link className="lane-name truncate" href={searchLink(name)} title={`Search for ${name}`}>
              {shortName(name)}
            </Link>
            <div className="lane-track">
              {lane.map((event) => (
                <button
                  key={event.start_s}
                  className="event"
                  style={{ ...placeIn(view, event), opacity: event === selected ? 1 : 0.45 + 0.55 * event.score }}
                  data-answer={answerTo?.(event)}
                  aria-current={event === selected}
                  title={`${name}, ${formatSpan(event)}, score ${formatPercent(event.score)}`}
                  onClick={() => onSelect(event)}
                />
              ))}
              <Playhead track={track} view={view} />
            </div>
          </div>
        );
      })}
      {shown.length < lanes.length && (
        <button className="chip" onClick={() => setShowsAll(true)}>
          Show {lanes.length - shown.length} more
        </button>
      )}
    </div>
  );
}
