"""A service's own note of each recording's length, and of its tombstone, which beats any late message."""

from collections.abc import Collection, Iterable

import sqlalchemy as sa
from sqlmodel import SQLModel

from earmark_core.database import insert_missing, upsert
from earmark_core.errors import NotFoundError
from earmark_core.messages import Message, RecordingDescribed, RecordingRemoved


def known_recordings_table(service: str) -> sa.Table:
    return sa.Table(
        f"{service}_recording",
        SQLModel.metadata,
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("duration_s", sa.Float, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
    )


def note_recordings(connection: sa.Connection, table: sa.Table, messages: Iterable[Message]) -> list[str]:
    """Returns the ids of the recordings that these messages remove."""
    described, removed = [], {}
    for message in messages:
        if isinstance(message, RecordingDescribed):
            described.append({"id": message.recording_id, "duration_s": message.duration_s, "removed": False})
        elif isinstance(message, RecordingRemoved):
            removed[message.recording_id] = {"id": message.recording_id, "duration_s": 0.0, "removed": True}
    insert_missing(connection, table, described)
    upsert(connection, table, list(removed.values()))
    return list(removed)


def removed_among(connection: sa.Connection, table: sa.Table, recording_ids: Collection[str]) -> set[str]:
    return set(connection.scalars(sa.select(table.c.id).where(table.c.id.in_(recording_ids), table.c.removed)))


def duration_of(connection: sa.Connection, table: sa.Table, recording_id: str) -> float:
    duration_s = connection.scalar(sa.select(table.c.duration_s).where(table.c.id == recording_id, ~table.c.removed))
    if duration_s is None:
        raise NotFoundError("There is no such recording.")
    return float(duration_s)
