"""Tempo, from how the rises in a sound's bands repeat."""

import numpy as np

from earmark_similarity.descriptors.layout import Floats
from earmark_similarity.descriptors.sonogram import FRAME_RATE_HZ

LAG_COUNT = 528
CANDIDATES_BPM = np.geomspace(40, 240, 720)
USUAL_BPM = 125
USUAL_SPREAD_OCTAVES = 0.9
# The half beat tells a beat from a dotted one, which repeats as well.
BEATS_COMPARED = (0.5, 1, 2, 3, 4)
FLOOR_BELOW_PEAK = 1e-6
# A steady tone leaks into far bands, which flutter with the phase of each frame. These two hide that.
FLOOR_BELOW_FRAME = 1e-4
MIN_RISE_NEPERS = 0.2
TREND_FRAMES = 33
MIN_REPETITION = 0.08
# Standard errors by which the repetition must stand out from chance.
MIN_SIGNIFICANCE = 3.0


def periodicity(powers: Floats) -> Floats:
    """The autocorrelation of onset strength at each lag, from band powers as [bands, frames]."""
    if powers.shape[1] < 2 * TREND_FRAMES:
        return np.zeros(LAG_COUNT, np.float32)
    smooth = powers[:, :-2] + 2 * powers[:, 1:-1] + powers[:, 2:]
    levels = np.log(smooth + (FLOOR_BELOW_FRAME * smooth.max(axis=0) + FLOOR_BELOW_PEAK * smooth.max() + 1))
    recent = np.maximum(np.maximum(levels[:, :-6], levels[:, 2:-4]), levels[:, 4:-2])
    rises = np.maximum(levels[:, 6:] - recent - MIN_RISE_NEPERS, 0).mean(axis=0)
    # The root keeps one loud onset from outweighing many soft ones.
    strength = np.sqrt(rises + MIN_RISE_NEPERS)
    padded = np.pad(strength, TREND_FRAMES // 2, "reflect")
    strength -= np.convolve(padded, np.full(TREND_FRAMES, 1 / TREND_FRAMES, np.float32), "valid")
    size = 1 << (len(strength) + LAG_COUNT).bit_length()
    correlation = np.fft.irfft(np.abs(np.fft.rfft(strength, size)) ** 2)[:LAG_COUNT]
    return np.asarray(correlation / (correlation[0] + 1e-4 * len(strength)), np.float32)


def tempo_bpm(correlation: Floats, duration_s: float) -> float | None:
    """The likeliest beat in a `periodicity`, or None if nothing repeats more than chance would have it."""
    lags = 60 * FRAME_RATE_HZ / CANDIDATES_BPM
    at_beats = np.interp(np.outer(BEATS_COMPARED, lags), np.arange(LAG_COUNT), correlation)
    prior = np.exp(-0.5 * (np.log2(CANDIDATES_BPM / USUAL_BPM) / USUAL_SPREAD_OCTAVES) ** 2)
    best = np.argmax(at_beats.mean(axis=0) * prior)
    chance = MIN_SIGNIFICANCE / np.sqrt(max(duration_s * FRAME_RATE_HZ, 1))
    if at_beats[1:, best].mean() < max(MIN_REPETITION, chance):
        return None
    return round(float(CANDIDATES_BPM[best]), 1)
