"""Failures, restarts, probes, logs and metrics."""

import os
import subprocess

import httpx
import pytest
import sqlalchemy as sa

from deploy.local.processes import start_all
from earmark_core.decoding import AudioFile
from earmark_core.errors import TooLargeError, UnavailableError
from earmark_core.tables import cursors
from tests import sounds
from tests.cluster.running import answers, down, ids_by_title, log_of, metric
from tests.server import EARMARK, eventually, run_earmark

FILE_COUNT = 150


def status_of(url):
    return httpx.get(url, timeout=120, trust_env=False).status_code


def test_a_recognizer_killed_midway_changes_no_result(cluster, single, tmp_path, spoken):
    for number in range(FILE_COUNT):
        sounds.write_wav(tmp_path / f"{number}.wav", spoken[number * 1000 :][:30_000])
    cluster.wait_until_settled()
    victim = cluster.replicas["recognizer"][0]

    def analysed_batches():
        return sum(line.get("group") == "recognizer.analyse" for line in log_of(victim))

    before = analysed_batches()
    job_id = cluster.call("POST", "/jobs", json={"paths": [str(tmp_path)]})["id"]
    eventually(lambda: analysed_batches() > before)
    victim.kill()
    try:
        assert cluster.get(f"/jobs/{job_id}")["added"] < FILE_COUNT
        assert cluster.wait_for(job_id)["added"] == FILE_COUNT
    finally:
        start_all([victim])
    single.add(tmp_path)
    assert answers(cluster) == answers(single)


def test_work_waits_for_a_service_that_is_down_and_the_rest_answer(cluster, tmp_path):
    path = sounds.write_wav(tmp_path / "waiting.wav", sounds.noise(1, seed=3))
    recognizers = cluster.replicas["recognizer"]
    with down(*recognizers):
        assert [replica.wait_until_stopped() for replica in recognizers] == [0, 0]
        assert [log_of(replica)[-1]["message"] for replica in recognizers] == ["Stopped", "Stopped"]
        job_id = cluster.call("POST", "/jobs", json={"paths": [str(path)]})["id"]
        eventually(lambda: cluster.search("waiting"))
        assert cluster.get(f"/jobs/{job_id}")["state"] == "running"
        assert cluster.api.get("/api/v1/services/recognizer/ready").status_code == 502
        assert cluster.get("/services/search/ready") == {"ready": True}
    assert cluster.wait_for(job_id)["added"] == 1


def test_logs_follow_a_recording_and_hold_no_secret(cluster):
    recording_id = ids_by_title(cluster)["take 3"]
    cluster.get(f"/recordings/{recording_id}")
    cluster.client().get(cluster.signin_url)
    replicas = [replica for each in cluster.replicas.values() for replica in each]

    def steps():
        lines = [line for replica in replicas for line in log_of(replica)]
        return {line.get("group") or line["path"] for line in lines if recording_id in line.get("recording_ids", ())}

    wanted = {"recognizer.analyse", "search.index", "crawler.progress", f"/api/v1/recordings/{recording_id}"}
    eventually(lambda: wanted <= steps())
    secrets = [value for name, value in replicas[0].environment.items() if "SECRET" in name or "PASSWORD" in name]
    for log in replicas[0].log.parent.iterdir():
        assert not any(secret in log.read_text() for secret in [*secrets, cluster.token])


def test_metrics_show_the_work_and_are_not_public(cluster):
    [crawler] = cluster.replicas["crawler"]
    cluster.get("/library")
    assert metric(crawler, "earmark_messages_handled_total", group="crawler.ingest") >= 1
    assert metric(crawler, "earmark_requests_total", route="summarise_library", status="200") >= 1
    eventually(lambda: metric(crawler, "earmark_consumer_lag", group="crawler.progress") == 0)
    eventually(lambda: metric(crawler, "earmark_outbox_messages") == 0)
    assert "earmark_requests" not in cluster.api.get("/metrics").text


def test_without_the_database_a_replica_is_alive_but_not_ready(cluster, infrastructure):
    search = cluster.replicas["search"][0]
    with down(infrastructure.postgresql.process):
        assert (status_of(f"{search.url}/livez"), status_of(f"{search.url}/readyz")) == (200, 503)
        assert cluster.api.get("/api/v1/search").json() == {"detail": "The database is not answering."}
        assert metric(search, "earmark_parked_messages") is None
    assert status_of(f"{search.url}/readyz") == 200
    assert cluster.search("speech")


def test_an_import_outlasts_kafka_and_the_store(cluster, infrastructure, store, tmp_path):
    path = sounds.write_wav(tmp_path / "patient.wav", sounds.noise(40, seed=4))
    store.put("audio/a.wav", path.read_bytes())
    [crawler] = cluster.replicas["crawler"]
    with store.open("audio/a.wav") as file, AudioFile(file, "a.wav") as half_read:
        infrastructure.s3.process.kill()
        with down(infrastructure.s3.process):
            with pytest.raises(UnavailableError):  # And not a recording that is silently cut short.
                list(half_read.blocks(8000))
            infrastructure.kafka.process.kill()
            with down(infrastructure.kafka.process):
                job_id = cluster.call("POST", "/jobs", json={"paths": [str(path)]})["id"]
                assert cluster.api.get(f"/api/v1/recordings/{ids_by_title(cluster)['tone']}/audio").status_code == 503
                assert cluster.search("speech")
                assert status_of(f"{crawler.url}/livez") == 200
                assert (metric(crawler, "earmark_kafka_up"), metric(crawler, "earmark_outbox_messages")) == (0, 1)
            eventually(lambda: any("UnavailableError" in line.get("reason", "") for line in log_of(crawler)))
    assert cluster.wait_for(job_id)["added"] == 1
    assert cluster.get("/services/crawler")["parked"] == []


@pytest.mark.parametrize("settings", [{"s3_secret_access_key": "wrong"}, {"s3_url": "s3://no-such-bucket"}])
def test_a_misconfigured_store_is_an_outage_and_not_a_missing_blob(make_store, settings):
    with pytest.raises(UnavailableError):
        make_store(**settings).get("runs/a")


def test_a_key_too_long_for_postgresql_is_refused_and_not_waited_out(database):
    with pytest.raises(TooLargeError), database.write() as connection:
        connection.execute(cursors.insert(), {"group": os.urandom(4000).hex(), "done_through_id": 0})


def test_commands_migrate_at_once_and_sign_the_first_token(
    cluster, infrastructure, empty_database, database_url, tmp_path
):
    environment = os.environ | {"EARMARK_DATABASE_URL": database_url}
    racing = [subprocess.Popen([*EARMARK, "cluster", "migrate", "annotation"], env=environment) for _ in range(2)]
    assert [process.wait() for process in racing] == [0, 0]
    assert {name.partition("_")[0] for name in sa.inspect(empty_database.engine).get_table_names()} == {
        "core",
        "annotation",
    }

    token = run_earmark(tmp_path, "cluster", "token", secret=infrastructure.secret("earmark")).stdout.strip()
    assert cluster.client(token).get("/api/v1/session").json()["role"] == "owner"
