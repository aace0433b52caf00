"""Analysing the runs that the crawler cuts, and having them cut again for a new model."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from earmark_core.bus.outbox import publish
from earmark_core.database import Database, chunked, rows_for_runs, upsert
from earmark_core.known_recordings import removed_among
from earmark_core.messages import AudioWanted, Message, RunCut, RunFinished
from earmark_core.run_audio import load_run
from earmark_core.service import Resources
from earmark_onset.detection import peaks_of_run
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.model import OnsetModel
from earmark_onset.tables import known_recordings, runs

STAGE = "onsets"
# Each takes a lock, of which PostgreSQL has a limited number.
RECORDINGS_PER_REQUEST = 500


def analyse_runs(resources: Resources, model: OnsetModel, messages: Sequence[RunCut]) -> None:
    """A run that comes again is answered from its stored result, since its audio may be gone by now."""
    wanted = dict.fromkeys((message.recording_id, message.run_index) for message in messages)
    with resources.database.read() as connection:
        stored = rows_for_runs(connection, runs, wanted)
    made, lost_ids = {}, set()
    for run_id in wanted:
        if run_id in stored and stored[run_id].model_id == model.id:
            made[run_id] = stored[run_id].peaks
        elif (samples := load_run(resources.store, *run_id, SAMPLE_RATE_HZ)) is None:
            lost_ids.add(run_id[0])
        else:
            made[run_id] = peaks_of_run(model, run_id[1], samples).tobytes()

    recording_ids = {recording_id for recording_id, _ in wanted}
    with resources.database.write(recording_ids) as connection:
        removed_ids = removed_among(connection, known_recordings, recording_ids)
        stamp = {"model_id": model.id, "seen_by_model_id": model.id}
        rows = [
            {"recording_id": recording_id, "run_index": run_index, "peaks": peaks, **stamp}
            for (recording_id, run_index), peaks in made.items()
            if recording_id not in removed_ids
        ]
        upsert(connection, runs, rows)
        answered = [run_id for run_id in wanted if run_id in made or run_id in stored or run_id[0] in removed_ids]
        news: list[Message] = [RunFinished(recording_id=one, run_index=index, stage=STAGE) for one, index in answered]
        publish(connection, news + [AudioWanted(recording_id=one) for one in lost_ids - removed_ids])


def refresh_stale(database: Database, model_id: str) -> None:
    """Ask, once for each model, for the audio of all that another analysed. The old onsets serve meanwhile."""
    # Unlike "not equal", this can use the index.
    unseen = (runs.c.seen_by_model_id < model_id) | (runs.c.seen_by_model_id > model_id)
    with database.read() as connection:
        stale_ids = set(connection.scalars(sa.select(runs.c.recording_id).where(unseen)))
    for chunk in chunked(sorted(stale_ids), RECORDINGS_PER_REQUEST):
        with database.write(chunk) as connection:
            marking = runs.update().where(runs.c.recording_id.in_(chunk), unseen).values(seen_by_model_id=model_id)
            ask_again(connection, model_id, set(connection.scalars(marking.returning(runs.c.recording_id))))


def ask_again(connection: sa.Connection, model_id: str, recording_ids: Collection[str]) -> None:
    """Only for those whose onsets are another model's."""
    if recording_ids:
        stale = sa.select(runs.c.recording_id).where(
            runs.c.recording_id.in_(recording_ids), runs.c.model_id != model_id
        )
        publish(connection, [AudioWanted(recording_id=one) for one in set(connection.scalars(stale))])
