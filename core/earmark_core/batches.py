"""Grouping work, so that small pieces share an overhead and large ones stand alone."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Piece = TypeVar("Piece")


def in_batches(
    pieces: Iterable[Piece], size_of: Callable[[Piece], int], max_count: int, max_size: int
) -> Iterator[list[Piece]]:
    """Keeps the order. Only a batch of one piece can pass `max_size`."""
    batch: list[Piece] = []
    batch_size = 0
    for piece in pieces:
        size = size_of(piece)
        if batch and (len(batch) == max_count or batch_size + size > max_size):
            yield batch
            batch, batch_size = [], 0
        batch.append(piece)
        batch_size += size
    if batch:
        yield batch
