"""Finding a short example inside a long recording, by the embeddings of its segments."""

from dataclasses import replace

import numpy as np

from earmark_core.segments import HOP_S, count_segments
from earmark_similarity.descriptors.layout import Floats
from earmark_similarity.fusion import Wish, unit_length
from earmark_similarity.weights import CONTENT, read_weights

MAX_EXAMPLE_S = 30
# A first run with fewer segments is the whole of a recording of under 9.2 s, which is only ever compared as a whole.
MIN_SEGMENTS = 8
MIN_LENGTH_RATIO = 1.5
# Segments have no descriptors, so a moment is taken to be as far away in those as related sounds typically are.
UNMEASURED_DISTANCE = 0.3
CONTENT_ONLY = read_weights("content=1")


def sum_segments(embeddings: Floats) -> Floats:
    """The sums of a recording's runs add up to the direction of its embedding."""
    return np.asarray(embeddings.sum(axis=0), np.float32)


def moment_wish(wish: Wish) -> Wish | None:
    """What to ask of segments, or None if the wish is for whole recordings."""
    model_ids = {example.model_id for example in wish.examples}
    if not wish.weights[CONTENT] or len(model_ids) > 1 or "" in model_ids or moment_length_s(wish) > MAX_EXAMPLE_S:
        return None
    return replace(wish, weights=CONTENT_ONLY)


def moment_length_s(wish: Wish) -> float:
    return min(example.duration_s for example in wish.liked)


def best_window(wish: Wish, segments: Floats) -> tuple[float, float, float]:
    """The start and end within a run, and the content distance, of its closest stretch of the examples' length."""
    count = min(count_segments(round(moment_length_s(wish) * 1000), 1000), len(segments))
    offsets = np.subtract.outer(np.arange(len(segments) - count + 1), np.arange(len(segments)))
    sums = ((-count < offsets) & (offsets <= 0)).astype(np.float32) @ segments
    examples = np.stack([example.embedding for example in wish.examples], axis=1)
    distances = (1 - unit_length(sums) @ examples).clip(0, 1) @ np.array(wish.pulls) + wish.offset
    first = int(distances.argmin())
    return first * HOP_S, (first + count + 1) * HOP_S, float(distances[first])


def moment_distance(wish: Wish, content_distance: float) -> float:
    unmeasured = wish.offset + sum(wish.pulls) * UNMEASURED_DISTANCE
    return float(wish.weights[CONTENT] * content_distance + (1 - wish.weights[CONTENT]) * unmeasured)
