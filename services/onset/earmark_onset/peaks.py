"""From a network's activation to onsets. Every decision looks only a few frames around."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from earmark_onset.features import FRAMES_PER_S
from earmark_onset.schemas import DEFAULT_SENSITIVITY

Times = NDArray[np.float64]
# A possible onset. Its strength, from 0 to 1, is 0.5 at the model's best threshold.
PEAK = np.dtype([("time_s", "<f8"), ("strength", "<f4")])
Peaks = NDArray[np.void]

# The strengths that sensitivities of 0 and 1 ask for lie this far from 0.5.
STRENGTH_SPAN = 0.45
# Closer sounds are heard as one.
MIN_GAP_FRAMES = 3


def find_peaks(activation: NDArray[np.float32], threshold: float) -> Peaks:
    """The local maxima that some sensitivity would keep, timed to a fraction of a frame."""
    reach = MIN_GAP_FRAMES - 1
    padded = np.pad(activation.astype(np.float64), reach + 1)
    smooth = padded[1:-1] / 2 + (padded[:-2] + padded[2:]) / 4
    heights = smooth[reach:-reach]
    strengths = np.interp(heights, (0, threshold, 1), (0, 0.5, 1))
    frames = np.flatnonzero(strengths >= 0.5 - STRENGTH_SPAN)
    for distance in range(1, reach + 1):
        before, after = smooth[frames + reach - distance], smooth[frames + reach + distance]
        frames = frames[(heights[frames] > before) & (heights[frames] >= after)]
    rise, fall = heights[frames] - smooth[frames + reach - 1], heights[frames] - smooth[frames + reach + 1]
    peaks = np.empty(len(frames), PEAK)
    peaks["time_s"] = (frames + (rise - fall) / (rise + fall) / 2) / FRAMES_PER_S
    peaks["strength"] = strengths[frames]
    return peaks


def keep_strong(peaks: Peaks, sensitivity: float = DEFAULT_SENSITIVITY) -> Peaks:
    """A higher sensitivity, from 0 to 1, only ever adds onsets."""
    return peaks[peaks["strength"] >= np.float32(0.5 + STRENGTH_SPAN * (1 - 2 * sensitivity))]


def between(peaks: Peaks, start_s: float, end_s: float) -> Peaks:
    return peaks[(peaks["time_s"] >= start_s) & (peaks["time_s"] < end_s)]


def join(parts: Iterable[Peaks]) -> Peaks:
    return np.concatenate([np.empty(0, PEAK), *parts])


def merge_close(times_s: Times, gap_s: float = MIN_GAP_FRAMES / FRAMES_PER_S) -> Times:
    """Replace two onsets that lie within the gap by their mean, from left to right, as madmom's scoring does."""
    merged: list[float] = []
    for time_s in np.sort(times_s).tolist():
        if merged and time_s - merged[-1] <= gap_s + 1e-9:
            merged[-1] = (merged[-1] + time_s) / 2
        else:
            merged.append(time_s)
    return np.array(merged)
