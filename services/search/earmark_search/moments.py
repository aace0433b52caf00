"""Where in a recording a class is heard, by the model's scores and by people's verdicts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from earmark_core.messages import Verdict
from earmark_core.ontology import load_ontology
from earmark_core.predictions import MIN_KEPT_SCORE, Scores, merge_events
from earmark_core.segments import HOP_S, same_moment, segments_within

# Where a class never reaches its threshold, the segments this close to its best still count.
SHARE_OF_BEST = 0.7
# A vote speaks of what its author heard, so a long event is offered as this many hops around its peak.
MAX_MOMENT_HOPS = 8
# One wrong moment casts doubt on the others in the same recording.
DOUBT_FACTOR = 0.5
REJECTED_FACTOR = 0.001


class Moment(NamedTuple):
    start_s: float
    end_s: float
    peak_s: float
    score: float
    present: bool | None

    @property
    def rank(self) -> tuple[int, float]:
        """Confirmed, then unjudged, then rejected."""
        return {True: 2, None: 1, False: 0}[self.present], self.score

    def excerpt(self) -> tuple[float, float]:
        length_s = MAX_MOMENT_HOPS * HOP_S
        if self.present is not None or self.end_s - self.start_s <= length_s:
            return self.start_s, self.end_s
        start_s = max(self.start_s, min(self.peak_s - length_s / 2, self.end_s - length_s))
        start_s = round(start_s / HOP_S) * HOP_S
        return round(start_s, 2), min(round(start_s + length_s, 2), self.end_s)


def verdicts_on(class_id: str, verdicts_by_class: Mapping[str, Sequence[Verdict]]) -> list[Verdict]:
    """A bark that is present makes a dog present, and an absent dog makes its bark absent. Direct verdicts win."""
    ontology = load_ontology()
    found = list(verdicts_by_class.get(class_id, ()))
    for other_id, verdicts in sorted(verdicts_by_class.items()):
        for verdict in verdicts:
            related_ids = ontology.implying(class_id) if verdict.present else ontology.implied_by(class_id)
            if other_id in related_ids and not any(same_moment(verdict, earlier) for earlier in found):
                found.append(verdict)
    return found


def find_moments(
    track: Scores | None, threshold: float, verdicts: Sequence[Verdict], duration_s: float
) -> list[Moment]:
    """The judged stretches, and the model's events outside them, in order of time."""
    track = np.zeros(0, np.float32) if track is None else track
    unjudged, moments = track.copy(), []
    for verdict in verdicts:
        segments = segments_within(verdict.start_s, verdict.end_s)
        score = round(float(track[segments].max(initial=0)), 5)
        moments.append(Moment(verdict.start_s, verdict.end_s, verdict.start_s, score, verdict.present))
        unjudged[segments] = 0
    threshold = max(min(threshold, SHARE_OF_BEST * float(track.max(initial=0))), SHARE_OF_BEST * MIN_KEPT_SCORE)
    moments += [Moment(*event, present=None) for event in merge_events(unjudged, threshold, duration_s)]
    return sorted(moments, key=lambda moment: moment.start_s)


def judge(moments: Sequence[Moment]) -> tuple[bool, float]:
    """Whether the class is confirmed in the recording, and by how much rejections lower the recording's score."""
    if any(moment.present for moment in moments):
        return True, 1.0
    remaining = max((moment.score for moment in moments if moment.present is None), default=0.0)
    if not remaining:
        return False, REJECTED_FACTOR
    return False, DOUBT_FACTOR * remaining / max(moment.score for moment in moments)
