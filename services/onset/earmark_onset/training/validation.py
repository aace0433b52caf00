"""Comparing a network's activations with labels: to choose its threshold, and to realign the labels."""

from collections.abc import Callable, Sequence

import numpy as np

from earmark_onset.features import Features
from earmark_onset.model import locate
from earmark_onset.peaks import Times, keep_strong
from earmark_onset.schemas import Score
from earmark_onset.scoring import pool, score
from earmark_onset.training.corpus import Family
from earmark_onset.training.examples import Example

Activate = Callable[[Features], Features]

WINDOW_S = 0.025
THRESHOLDS = np.arange(0.16, 0.65, 0.04)
MOST_SHIFT_S = 0.02


def detect(example: Example, activation: Features, threshold: float) -> Times:
    return keep_strong(locate(activation, threshold, example.duration_s))["time_s"]


def measure(examples: Sequence[Example], activations: Sequence[Features], threshold: float, window_s: float) -> Score:
    pairs = zip(examples, activations, strict=True)
    return pool(score(one.onsets_s, detect(one, activation, threshold), window_s) for one, activation in pairs)


def choose_threshold(examples: Sequence[Example], activate: Activate) -> tuple[float, Score]:
    """The middle of the best three neighbours, since a single best is mostly luck."""
    activations = [activate(example.features) for example in examples]
    scores = [measure(examples, activations, threshold, WINDOW_S) for threshold in THRESHOLDS]
    best = 1 + int(np.convolve([one.f_measure for one in scores], np.ones(3), "valid").argmax())
    return round(float(THRESHOLDS[best]), 2), scores[best]


def realign(labels_s: Times, detected_s: Times) -> Times:
    """Move each label that has a detection within 20 ms onto it. No two labels take the same one."""
    from mir_eval.util import match_events

    moved_s = labels_s.copy()
    for label, detection in match_events(labels_s, detected_s, MOST_SHIFT_S):
        moved_s[label] = detected_s[detection]
    return np.sort(moved_s)


def realign_family(family: Family, activate: Activate, threshold: float) -> int:
    """The variants follow their original. Returns how many labels moved."""
    labels_s = family.original.onsets_s
    moved_s = realign(labels_s, detect(family.original, activate(family.original.features), threshold))
    family.relabel(moved_s)
    return int(np.count_nonzero(moved_s != labels_s))
