"""Clips as the networks take them, and batches of varied crops."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from earmark_onset.features import BANDS, FRAMES_PER_S, RANGE_DB, WINDOWS, Features, extract_features
from earmark_onset.model import MARGIN_FRAMES
from earmark_onset.peaks import Times, merge_close
from earmark_onset.training.clips import Clip

CROP_FRAMES = 168
CROPS_PER_BATCH = 12
TARGET_WIDTH_S = 0.011
LEVELS = 255


@dataclass
class Example:
    levels: NDArray[np.uint8]
    """Features in a byte each, as [frames, bands, windows], with `MARGIN_FRAMES` of silence on either side."""
    onsets_s: Times
    unknown_s: Times

    @classmethod
    def of(cls, clip: Clip) -> "Example":
        features, _ = extract_features(clip.samples, MARGIN_FRAMES)
        levels = np.rint(features.clip(max=1) * LEVELS).astype(np.uint8)
        return cls(np.ascontiguousarray(levels.transpose(1, 2, 0)), merge_close(clip.onsets_s), clip.unknown_s)

    @property
    def duration_s(self) -> float:
        return (len(self.levels) - 2 * MARGIN_FRAMES) / FRAMES_PER_S

    @property
    def features(self) -> Features:
        return np.asarray(self.levels.transpose(2, 0, 1) / np.float32(LEVELS))


class Group(NamedTuple):
    share: float
    examples: Sequence[Example]


class Batches:
    """Draws from each group its share of the crops, and within a group every moment about as often."""

    def __init__(self, groups: Sequence[Group], vary: bool, rng: Generator) -> None:
        self._examples = [example for _, examples in groups for example in examples]
        lengths = [(share, np.array([len(one.levels) for one in examples])) for share, examples in groups if examples]
        self._cumulative = np.cumsum(np.concatenate([share * frames / frames.sum() for share, frames in lengths]))
        self._vary = vary
        self._rng = rng

    def draw(self) -> tuple[Features, Features, Features]:
        """Features as [crops, windows, frames, bands], then targets and their weights as [crops, frames]."""
        levels = np.zeros((CROPS_PER_BATCH, CROP_FRAMES, BANDS, len(WINDOWS)), np.float32)
        targets, weights = np.zeros((2, CROPS_PER_BATCH, CROP_FRAMES), np.float32)
        chosen = np.searchsorted(self._cumulative, self._rng.random(CROPS_PER_BATCH) * self._cumulative[-1])
        for crop, index in enumerate(chosen):
            example = self._examples[index]
            # Reaching past both ends, and then stopping at them, draws the ends as often as the middle.
            last = max(0, len(example.levels) - CROP_FRAMES)
            first = min(max(0, int(self._rng.integers(-CROP_FRAMES // 3, last + CROP_FRAMES // 3))), last)
            taken = example.levels[first : first + CROP_FRAMES]
            levels[crop, : len(taken)] = taken
            targets[crop], weights[crop] = _targets(example, first)
            if self._vary:
                _vary(levels[crop], self._rng)
        levels *= 1 / LEVELS
        return levels.transpose(0, 3, 1, 2), targets, weights


def _targets(example: Example, first_frame: int) -> tuple[Times, NDArray[np.bool_]]:
    time_s = (np.arange(CROP_FRAMES) + first_frame - MARGIN_FRAMES) / FRAMES_PER_S
    onsets_s = np.concatenate([[-9], example.onsets_s, [np.inf]])
    after = np.searchsorted(onsets_s, time_s)
    distance_s = np.minimum(onsets_s[after] - time_s, time_s - onsets_s[after - 1])
    unknown = ((example.unknown_s[:, :1] < time_s) & (time_s < example.unknown_s[:, 1:])).any(axis=0)
    return np.exp(-0.5 * (distance_s / TARGET_WIDTH_S) ** 2), ~unknown | (distance_s < 3 * TARGET_WIDTH_S)


def _vary(levels: Features, rng: Generator) -> None:
    """Shift the bands, and apply an equaliser and perhaps a band limit: all cheap on a logarithmic scale."""
    bands = np.arange(BANDS)
    gains_db = np.interp(bands, np.linspace(0, BANDS, 7), rng.normal(0, 4, 7)) + rng.normal(-1, 2)
    if rng.random() < 0.12:
        gains_db -= 25 * (bands - rng.uniform(50, BANDS)).clip(min=0)
    if rng.random() < 0.1:
        gains_db -= 4 * (rng.uniform(0, 10) - bands).clip(min=0)
    rows = levels.reshape(len(levels), -1)
    if shift := int(rng.integers(-2, 3)) * len(WINDOWS):
        kept = rows.shape[1] - abs(shift)
        rows[:, max(shift, 0) :][:, :kept] = rows[:, max(-shift, 0) :][:, :kept].copy()
    # What lies at the floor must stay there, or silence would take on the equaliser's shape.
    rows += np.minimum(np.repeat(gains_db * LEVELS / RANGE_DB, len(WINDOWS)).astype(np.float32), rows)
    rows.clip(0, LEVELS, out=rows)
