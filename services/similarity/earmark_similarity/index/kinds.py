"""The kinds of row that are indexed, and how each is read from its table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import sqlalchemy as sa

from earmark_core.database import Row, chunked
from earmark_core.embeddings import unpack_embeddings
from earmark_similarity.descriptors.layout import Floats
from earmark_similarity.fusion import Rows
from earmark_similarity.moments import WINDOW_STEPS, windows
from earmark_similarity.tables import embedded_runs, vectors


@dataclass(frozen=True)
class Kind:
    """Rows are compared exactly until `min_shard_rows` of them wait outside the shards. A run counts its segments."""

    name: str
    table: sa.Table
    row_count: sa.ColumnElement[int]
    to_rows: Callable[[Sequence[Row]], Rows]
    min_shard_rows: int
    max_shard_rows: int

    def entries(self, connection: sa.Connection, after: int, through: int | None = None) -> Sequence[Row]:
        """The `version`, `model_id` and `row_count` of each table row in a range, oldest first."""
        query = sa.select(*self.table.c["version", "model_id"], self.row_count.label("row_count"))
        return connection.execute(query.where(self._within(after, through)).order_by(self.table.c.version)).all()

    def count_rows(self, connection: sa.Connection, after: int, through: int | None = None) -> int:
        query = sa.select(sa.func.sum(self.row_count)).select_from(self.table).where(self._within(after, through))
        return int(connection.scalar(query) or 0)

    def read(self, connection: sa.Connection, versions: Iterable[int]) -> list[Row]:
        """A row that has changed or gone since is left out."""
        return [row for chunk in chunked(versions) for row in connection.execute(self._by_version, {"keys": chunk})]

    def by_model(self, stored: Iterable[Row]) -> list[Rows]:
        groups: dict[str, list[Row]] = {}
        for row in stored:
            groups.setdefault(row.model_id, []).append(row)
        return [self.to_rows(group) for group in groups.values()]

    @cached_property
    def _by_version(self) -> sa.Executable:
        return self.table.select().where(self.table.c.version.in_(sa.bindparam("keys", expanding=True)))

    def _within(self, after: int, through: int | None) -> sa.ColumnElement[bool]:
        version = self.table.c.version
        return version > after if through is None else version.between(after + 1, through)


def segments_of(run: Row) -> Floats:
    return unpack_embeddings(run.segments, len(run.total) // 4)


def _stack(blobs: list[bytes]) -> Floats:
    return np.frombuffer(b"".join(blobs), np.float32).reshape(len(blobs), len(blobs[0]) // 4)


def _recording_rows(stored: Sequence[Row]) -> Rows:
    keys = np.array([row.version for row in stored])
    descriptors, embeddings = _stack([row.descriptors for row in stored]), _stack([row.embedding for row in stored])
    return Rows(keys, descriptors, stored[0].model_id, embeddings)


def _window_rows(length: int, step: int, stored: Sequence[Row]) -> Rows:
    by_run = [windows(segments_of(run), length, step) for run in stored]
    keys = np.repeat([run.version for run in stored], [len(embeddings) for embeddings in by_run])
    return Rows(keys, np.empty((len(keys), 0), np.float32), stored[0].model_id, np.concatenate(by_run))


def _windows_of(length: int, step: int) -> Kind:
    to_rows = partial(_window_rows, length, step)
    return Kind(f"windows of {length}", embedded_runs, embedded_runs.c.row_count, to_rows, 16_384, 2**21)


RECORDINGS = Kind("recordings", vectors, sa.literal_column("1", sa.Integer), _recording_rows, 2_048, 2**17)
# Segments are indexed at several scales, since a window says little about how well a much longer stretch matches.
KINDS = (RECORDINGS, *(_windows_of(length, step) for length, step in WINDOW_STEPS.items()))
