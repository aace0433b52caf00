"""Cutting known recordings again, for a new model or for a service that wants their audio."""

from collections.abc import Sequence

import sqlalchemy as sa

from earmark_core.database import Row, chunked, insert_missing
from earmark_core.messages import AudioWanted, ModelActivated
from earmark_core.service import Resources
from earmark_crawler import uris
from earmark_crawler.catalogue import locations_of
from earmark_crawler.jobs import NewItem, create_job, queue_items
from earmark_crawler.schemas import ItemState
from earmark_crawler.tables import awaited, items, jobs, models, recordings

# Sizes only decide how many items share a batch, so that of a typical MP3 will do.
TYPICAL_BYTES_PER_S = 24_000


def analyse_with_new_model(resources: Resources, message: ModelActivated) -> None:
    job_id = message.job_id
    with resources.database.write([job_id]) as connection:
        insert_missing(connection, models, [message.model_dump(include={"epoch", "sample_rate_hz"})])
        if message.epoch > 1 and not connection.execute(jobs.select().where(jobs.c.id == job_id)).first():
            create_job(connection, f"Analysing again with the model {message.name}", job_id=job_id)
            _queue(connection, job_id, _choose(connection, recordings.c.added_at <= message.activated_at))


def cut_again(resources: Resources, messages: Sequence[AudioWanted]) -> None:
    ids = {message.recording_id for message in messages}
    with resources.database.write(ids) as connection:
        # A lost run takes no room, and counting it could keep its own replacement waiting for ever.
        connection.execute(awaited.update().where(awaited.c.recording_id.in_(ids)).values(size_bytes=0))
        queued = sa.exists().where(items.c.recording_id == recordings.c.id, items.c.state == ItemState.QUEUED)
        if chosen := _choose(connection, recordings.c.id.in_(ids) & ~queued):
            _queue(connection, create_job(connection, "Analysing again"), chosen)


def _choose(connection: sa.Connection, which: sa.ColumnElement[bool]) -> Sequence[Row]:
    return connection.execute(sa.select(recordings.c.id, recordings.c.duration_s).where(which)).all()


def _queue(connection: sa.Connection, job_id: str, chosen: Sequence[Row]) -> None:
    for chunk in chunked(chosen):
        places = locations_of(connection, [row.id for row in chunk])
        new_items = [
            NewItem(
                uris.named_uri("recording", row.id, uris.source_of(places[row.id][0].uri)),
                size_bytes=round(row.duration_s * TYPICAL_BYTES_PER_S),
                recording_id=row.id,
            )
            for row in chunk
            if places[row.id]
        ]
        queue_items(connection, job_id, new_items)
