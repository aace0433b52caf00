"""Analysing runs of audio together, so that short clips fill the model's batches."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from earmark_core.batches import in_batches
from earmark_core.channels import Samples
from earmark_recognizer.models.sound_model import Analysis, SoundModel

Tag = TypeVar("Tag")

BATCH_RUNS = 48
BATCH_S = 120


def analyse_in_batches(model: SoundModel, runs: Iterable[tuple[Tag, Samples]]) -> Iterator[tuple[Tag, Analysis]]:
    """Keeps the order, and holds little more than one batch of audio at a time."""
    for batch in in_batches(runs, lambda run: len(run[1]), BATCH_RUNS, BATCH_S * model.sample_rate_hz):
        tags, stretches = zip(*batch, strict=True)
        yield from zip(tags, model.analyse(stretches), strict=True)
