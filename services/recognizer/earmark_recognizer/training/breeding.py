"""Breeds examples of classes that the training audio lacks: variants survive where the teacher hears more of a class.

Voices sped up and mixed over birdsong, say, come to sound like children playing.
"""

import numpy as np
import soxr
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter
from scipy.special import expit

Samples = NDArray[np.float32]

# Separate lines of descent keep a class's examples from becoming all alike.
LINES_PER_CLASS = 10
FAINTEST_SCORE = 0.005
# Breeding on past this would find the teacher's quirks, and not the class.
CONVINCING_SCORE = 0.7


class Nursery:
    def __init__(self, scarce_columns: NDArray[np.intp], rng: Generator) -> None:
        self._columns = scarce_columns
        self._rng = rng
        self._scores = np.zeros((len(scarce_columns), LINES_PER_CLASS))
        self._origins = np.full(self._scores.shape, -1)
        self._sounds: dict[tuple[int, int], Samples] = {}

    @property
    def ready(self) -> bool:
        return len(self._sounds) >= LINES_PER_CLASS

    def offer(self, samples: Samples, logits: NDArray[np.float16], origin: int, labelled: list[int]) -> None:
        """Start a line from an ordinary example, for each class of which it holds more than the weakest line."""
        scores = expit(logits[self._columns].astype(np.float64))
        for row in np.flatnonzero(scores > np.maximum(self._scores.min(axis=1), FAINTEST_SCORE)).tolist():
            same_origin = np.flatnonzero(self._origins[row] == origin)
            line = int(same_origin[0] if len(same_origin) else self._scores[row].argmin())
            if self._columns[row] not in labelled and self.select((row, line), samples, logits):
                self._origins[row, line] = origin

    def breed(self, stranger: Samples) -> tuple[tuple[int, int], Samples]:
        """A line, and a variant of its sound, which may be mixed with another line's or with the stranger."""
        row, line = self._pick(self._scores)
        child = self._vary(self._sounds[row, line])
        if self._rng.random() < 0.6:
            _, other = self._pick(self._scores[[row]])
            partner = self._vary(self._sounds[row, other]) if self._rng.random() < 0.6 else stranger
            child = child + partner * (10 ** self._rng.uniform(-0.9, 0) * child.std() / (partner.std() + 1e-4))
        return (row, line), (child * (self._rng.uniform(0.3, 0.9) / (np.abs(child).max() + 1e-4))).astype(np.float32)

    def select(self, place: tuple[int, int], samples: Samples, logits: NDArray[np.float16]) -> bool:
        """Keep the sound if it holds more of the line's class than the line did."""
        score = min(float(expit(float(logits[self._columns[place[0]]]))), CONVINCING_SCORE)
        if score <= self._scores[place]:
            return False
        self._scores[place], self._sounds[place] = score, samples
        return True

    def _pick(self, scores: NDArray[np.float64]) -> tuple[int, int]:
        weights = np.sqrt(scores).ravel()
        return divmod(int(self._rng.choice(len(weights), p=weights / weights.sum())), LINES_PER_CLASS)

    def _vary(self, samples: Samples) -> Samples:
        shifted = np.roll(samples, self._rng.integers(len(samples)))
        resampled = soxr.resample(shifted, np.exp(self._rng.normal(0, 0.1)), 1, quality="QQ")
        tilt = self._rng.uniform(0, 0.6)
        filtered = (
            lfilter([1, -tilt], [1], resampled) if self._rng.random() < 0.5 else lfilter([1], [1, -tilt], resampled)
        )
        return np.resize(filtered, len(samples)).astype(np.float32)
