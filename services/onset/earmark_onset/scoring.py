"""Precision, recall and F of detected onsets, as mir_eval counts them."""

from collections.abc import Iterable

import numpy as np

from earmark_onset.annotations import check_within
from earmark_onset.peaks import Times
from earmark_onset.schemas import OnsetList, Score


def score(reference_s: Times, detected_s: Times, window_s: float) -> Score:
    """Each reference matches at most one detection within the window."""
    from mir_eval.util import match_events

    # `mir_eval.onset.f_measure` is this and two divisions, but gives no counts and refuses times beyond 8 hours.
    matches = match_events(np.sort(reference_s), np.sort(detected_s), window_s)
    return Score(window_s=window_s, references=len(reference_s), detections=len(detected_s), matches=len(matches))


def score_against(onsets: OnsetList, reference_s: Times, window_s: float) -> Score:
    check_within(reference_s, onsets.duration_s)
    return score(reference_s, np.array(onsets.onsets_s), window_s)


def pool(scores: Iterable[Score]) -> Score:
    """Adds up the counts, so that each onset weighs the same whichever file it is in."""
    listed = list(scores)
    return Score(
        window_s=listed[0].window_s,
        references=sum(one.references for one in listed),
        detections=sum(one.detections for one in listed),
        matches=sum(one.matches for one in listed),
    )
