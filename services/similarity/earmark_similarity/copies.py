"""Telling copies and re-encodes of one sound from sounds that are merely alike."""

from collections.abc import Iterable

import numpy as np

from earmark_similarity.descriptors.layout import PLACES, Floats
from earmark_similarity.descriptors.sonogram import BAND_COUNT

# Encoders add up to a few frames of padding.
MAX_LENGTH_GAP_S = 0.2
MAX_CHROMA_GAP = 0.06
MAX_PATTERN_GAP = 0.09
# From 100 Hz to 3.7 kHz, which even a poor codec keeps.
KEPT_BANDS = slice(1, 17)
# The share of the mean loudness that joins the rhythm patterns, since a steady sound's are only noise.
STEADY_SHARE = 0.02


def group_copies(ranked: Iterable[tuple[Floats, float]], limit: int) -> list[list[int]]:
    """Places in a ranking of descriptors and durations, as at most `limit` groups, each led by its best."""
    groups: list[list[int]] = []
    durations_s, chromas = np.empty(limit), np.empty((limit, 12))
    patterns: list[Floats] = []
    for place, (descriptors, duration_s) in enumerate(ranked):
        chroma, count = descriptors[PLACES["chroma"]][:12], len(groups)
        near = np.abs(durations_s[:count] - duration_s) <= MAX_LENGTH_GAP_S
        near &= np.abs(chromas[:count] - chroma).sum(axis=1) <= 12 * MAX_CHROMA_GAP
        if count == limit and not near.any():
            continue
        pattern = _pattern(descriptors)
        same = (
            leader for leader in near.nonzero()[0] if np.abs(patterns[leader] - pattern).sum() <= 2 * MAX_PATTERN_GAP
        )
        if (leader := next(same, None)) is not None:
            groups[leader].append(place)
        elif count < limit:
            groups.append([place])
            durations_s[count], chromas[count] = duration_s, chroma
            patterns.append(pattern)
    return groups


def _pattern(descriptors: Floats) -> Floats:
    """The fine course of the loudness, which two takes never share. It sums to one, so the level hardly matters."""
    rhythm = descriptors[PLACES["rhythm_patterns"]].reshape(-1, BAND_COUNT)
    pattern = np.vstack([rhythm, STEADY_SHARE * descriptors[PLACES["ssd"]][:BAND_COUNT]])[:, KEPT_BANDS]
    return np.asarray(pattern / pattern.sum())
