"""Tempo, from how the rises in a sound's bands repeat."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from earmark_similarity.descriptors.layout import Floats
from earmark_similarity.descriptors.sonogram import FRAME_RATE_HZ

Doubles = NDArray[np.float64]

LAG_COUNT = 528
MIN_BPM, MAX_BPM = 40, 240
CANDIDATES_BPM = np.geomspace(MIN_BPM, MAX_BPM, 720)
USUAL_BPM = 120
PULSE_SPREAD_OCTAVES = 0.9
OCTAVE_SPREAD_OCTAVES = 1.1
METRE_BEATS = (0.25, 0.5, 1, 2, 4)
WHOLE_BEATS = (1, 2, 3, 4)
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
    # Subdivisions tell a beat from a dotted one, but favour slow tempos, so the octave is chosen without them.
    pulse_bpm = _likeliest(correlation, CANDIDATES_BPM, METRE_BEATS, PULSE_SPREAD_OCTAVES)
    octaves_bpm = np.array([bpm for bpm in (pulse_bpm / 2, pulse_bpm, 2 * pulse_bpm) if MIN_BPM <= bpm <= MAX_BPM])
    bpm = _likeliest(correlation, octaves_bpm, WHOLE_BEATS, OCTAVE_SPREAD_OCTAVES)
    chance = MIN_SIGNIFICANCE / np.sqrt(max(duration_s * FRAME_RATE_HZ, 1))
    if _repetition(correlation, np.array([bpm]), WHOLE_BEATS)[0] < max(MIN_REPETITION, chance):
        return None
    return round(bpm, 1)


def _likeliest(correlation: Floats, tempos_bpm: Doubles, beats: Sequence[float], spread_octaves: float) -> float:
    prior = np.exp(-0.5 * (np.log2(tempos_bpm / USUAL_BPM) / spread_octaves) ** 2)
    return float(tempos_bpm[np.argmax(_repetition(correlation, tempos_bpm, beats) * prior)])


def _repetition(correlation: Floats, tempos_bpm: Doubles, beats: Sequence[float]) -> Doubles:
    """For each tempo, the mean correlation at these numbers of its beats."""
    lags = np.outer(beats, 60 * FRAME_RATE_HZ / tempos_bpm)
    return np.asarray(np.interp(lags, np.arange(LAG_COUNT), correlation).mean(axis=0))
