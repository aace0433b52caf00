"""After a rebalance, two replicas can have the same batch in hand."""

from dataclasses import replace

from earmark.assembly import open_folder
from earmark.settings import load_settings
from earmark_core.storage import FolderStore
from earmark_crawler.ingesting import Ingestion
from earmark_crawler.jobs import add_uploads, show_job
from earmark_crawler.tables import items
from tests import sounds


def test_an_upload_that_another_replica_took_in_does_not_fail(tmp_path):
    path = sounds.write_wav(tmp_path / "tone.wav", sounds.tone(1))
    with open_folder(load_settings(tmp_path)) as services, path.open("rb") as file:
        resources = services.resources
        job_id = add_uploads(resources, [(path.name, file)]).id
        with resources.database.read() as connection:
            item_ids = [item.id for item in connection.execute(items.select())]

        class OvertakenStore(FolderStore):
            def open(self, key):
                Ingestion(resources).run(item_ids)
                return super().open(key)

        Ingestion(replace(resources, store=OvertakenStore(tmp_path))).run(item_ids)
        with resources.database.read() as connection:
            job = show_job(connection, job_id)
    assert (job.analysing, job.failed) == (1, 0)
