"""Finds copies of the audio reserved for scoring, by pairs of spectral peaks that survive re-encoding."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter

from earmark_core.spectra import hann_window, power_spectrogram

WINDOW = hann_window(512)
HOP = 128
PEAK_NEIGHBOURHOOD = (15, 15)
PEAK_FLOOR = 1e-5
PAIRS_PER_PEAK = 6
LONGEST_PAIR_FRAMES = 127
# Tones and clicks give the same pair in unrelated sounds.
MOST_USES_OF_A_PAIR = 40
FEWEST_ALIGNED_PAIRS = 25
OFFSET_SPAN = 1 << 20


class ReservedAudio:
    def __init__(self, recordings: Iterable[tuple[str, NDArray[np.float32]]]) -> None:
        self._names: list[str] = []
        keys, places = [], []
        for name, samples in recordings:
            pair_keys, frames = _peak_pairs(samples)
            keys.append(pair_keys)
            places.append(len(self._names) * OFFSET_SPAN + OFFSET_SPAN // 2 + frames)
            self._names.append(name)
        all_keys = np.concatenate(keys)
        order = all_keys.argsort()
        self._keys, self._places = all_keys[order], np.concatenate(places)[order]

    def find(self, samples: NDArray[np.float32]) -> str | None:
        """The name of a reserved recording that shares a stretch with these samples."""
        keys, frames = _peak_pairs(samples)
        first, last = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        counts = np.where(last - first <= MOST_USES_OF_A_PAIR, last - first, 0)
        if not counts.any():
            return None
        rows = np.repeat(first - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        alignments, votes = np.unique(self._places[rows] - np.repeat(frames, counts), return_counts=True)
        if votes.max() < FEWEST_ALIGNED_PAIRS:
            return None
        return self._names[int(alignments[votes.argmax()]) // OFFSET_SPAN]


def _peak_pairs(samples: NDArray[np.float32]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    power = power_spectrogram(np.pad(samples, len(WINDOW)), WINDOW, HOP)
    frames, bins = np.nonzero((power == maximum_filter(power, PEAK_NEIGHBOURHOOD)) & (power > PEAK_FLOOR * power.max()))
    earlier = np.repeat(np.arange(len(frames)), PAIRS_PER_PEAK)
    later = earlier + np.tile(np.arange(1, PAIRS_PER_PEAK + 1), len(frames))
    earlier, later = earlier[later < len(frames)], later[later < len(frames)]
    gaps = np.minimum(frames[later] - frames[earlier], LONGEST_PAIR_FRAMES)
    return (bins[earlier] << 16) | (bins[later] << 7) | gaps, frames[earlier]
