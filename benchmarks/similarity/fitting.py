"""Fits the default weights on the clips that are not reserved, and prints them for `weights.PRESETS`.

The built-in model has trained on these clips' labels, so its own embedding would take all the weight. YAMNet's, which
has not, stands in for it, scaled so that its distances spread as widely as the built-in model's.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.scoring_sets import Clip
from benchmarks.similarity.analysed import rows_of, sounds_of, training_sets
from benchmarks.similarity.precision import precision, same, yamnet_distances
from earmark_similarity.descriptors.layout import Floats
from earmark_similarity.fusion import distances_from
from earmark_similarity.weights import CONTENT, NAMES, read_weights

Doubles = NDArray[np.float64]

# No descriptor is left without a say, so that each aspect's slider moves all of its own.
MIN_PERCENT = 0.5
CONTENT_SHARES = np.linspace(0, 1, 21)
MAX_QUERIES = 400
# Keeps a few clips that nothing resembles from steering the fit.
HOPELESS_CHANCE = 0.05


class Task:
    def __init__(self, clips: Sequence[Clip]) -> None:
        sounds, self.clips = sounds_of(clips), clips
        rows, stand_in = rows_of(sounds), yamnet_distances(clips)[0]
        self.distances: Floats = np.stack([distances_from(sound, rows) for sound in sounds])
        self.distances[..., CONTENT] = stand_in * self.distances[..., CONTENT].std() / stand_in.std()
        self._left_out = same([clip.group for clip in clips])
        self._right = same([clip.label for clip in clips]) & ~self._left_out

    def loss(self, scaled_weights: Doubles) -> tuple[float, Doubles]:
        """Minus the log of the chance that a neighbour drawn by closeness is of the query's kind, with its gradient."""
        queries = slice(None, None, -(-len(self.clips) // MAX_QUERIES))
        distances, right = self.distances[queries], self._right[queries]
        chances = softmax(np.where(self._left_out[queries], -np.inf, -distances @ scaled_weights), axis=1)
        hit = (chances * right).sum(axis=1, keepdims=True)
        pulls = chances * (right - hit) / (hit + HOPELESS_CHANCE)
        return -np.log(hit + HOPELESS_CHANCE).mean(), np.tensordot(pulls, distances, 2) / len(distances)


def fit(tasks: Sequence[Task]) -> Doubles:
    """Percentages. A smooth loss sets the nine's proportions, and precision itself the embedding's share."""

    def loss(scaled_weights: Doubles) -> tuple[float, Doubles]:
        losses, gradients = zip(*(task.loss(scaled_weights) for task in tasks), strict=True)
        return sum(losses), np.sum(gradients, axis=0)

    fitted = minimize(loss, np.full(len(NAMES), 3.0), jac=True, bounds=[(0, None)] * len(NAMES)).x
    nine = fitted[:CONTENT] / fitted[:CONTENT].sum()
    choices = [np.append((1 - share) * nine, share) for share in CONTENT_SHARES]
    precisions = [np.mean([precision(task.distances @ each, task.clips) for task in tasks]) for each in choices]
    # Precision is noisy, so each share is judged together with its neighbours.
    best = 1 + np.convolve(precisions, (1, 2, 1), "valid").argmax()
    return np.maximum(np.round(100 * choices[best], 1), MIN_PERCENT)


def main() -> None:
    tasks = {name: Task(clips) for name, clips in training_sets().items()}
    percents = dict(zip(NAMES, fit(list(tasks.values())).tolist(), strict=True))
    print(percents)
    for name, task in tasks.items():
        for label, choice in {"fitted": percents, "stand-in alone": "content=1", "europeana": "europeana"}.items():
            print(f"{name}, {label}: precision@5 {precision(task.distances @ read_weights(choice), task.clips):.3f}")


if __name__ == "__main__":
    main()
