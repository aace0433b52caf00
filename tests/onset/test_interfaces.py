import io
import json
import zipfile

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

import earmark
from earmark.cli import app
from earmark_core.errors import EarmarkError
from tests import sounds
from tests.onset.knocks import knocks
from tests.server import eventually, json_lines, run_earmark

TIMES_S = [0.4, 1.0, 1.9, 2.6]
NEAR = pytest.approx(TIMES_S, abs=0.015)


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    mono = knocks(TIMES_S, 3)
    return sounds.write_wav(tmp_path_factory.mktemp("sounds") / "Tür 1.wav", np.stack([mono, mono / 2], axis=1))


@pytest.fixture(scope="module")
def server(start_server, take):
    server = start_server()
    server.add(take)
    return server


@pytest.fixture(scope="module")
def hit(server):
    [hit] = server.search()
    eventually(lambda: server.api.get(f"/api/v1/onsets/{hit['id']}").is_success)
    return hit


@pytest.fixture
def command(tmp_path):
    return lambda *arguments: CliRunner().invoke(app, ["onsets", "--library", *map(str, (tmp_path, *arguments))])


def test_the_command_goes_past_a_bad_file_keeps_the_order_and_stores_nothing(tmp_path, take):
    quiet = sounds.write_wav(tmp_path / "quiet.wav", sounds.silence(1))
    done = run_earmark(tmp_path / "library", "onsets", take, tmp_path / "gone.wav", quiet, "--json", check=False)
    assert [(line["source"], line["onsets_s"]) for line in json_lines(done)] == [(str(take), NEAR), (str(quiet), [])]
    assert (done.returncode, done.stderr) == (1, f"{tmp_path / 'gone.wav'}: There is no such file.\n")
    assert not (tmp_path / "library").exists()


def test_the_command_writes_labels_and_scores_against_them(command, take, tmp_path):
    assert [float(line) for line in command(take, "--format", "times").stdout.split()] == NEAR
    assert command(take, "--format", "audacity", "--out", tmp_path / "labels").exit_code == 0
    with (tmp_path / "labels" / "Tür 1.labels.txt").open("a") as labels:
        labels.write("2.9\t2.9\tmissed\n")
    row = command(take, "--reference", tmp_path / "labels").stdout.splitlines()[-1]
    assert row.split()[-5:] == ["4", "5", "1.000", "0.800", "0.889"]


def test_the_command_never_writes_over_audio_or_references(command, take, tmp_path):
    other, marks = sounds.write_wav(tmp_path / "other.wav", sounds.tone(1)), tmp_path / "marks.txt"
    marks.write_text("1\n")
    for options in (("--out", take), ("--out", other), ("--out", marks, "--reference", marks)):
        assert "not overwritten" in str(command(take, *options).exception)


def test_an_upload_is_scored_and_gives_what_the_command_gives(server, command, take):
    files = {"file": take.read_bytes(), "reference": b"time;label\r\n0,4;a\r\n1,04;b\r\n"}
    detection = server.call("POST", "/onsets", files=files, params={"window_s": 0.02})
    assert (detection["score"]["precision"], detection["score"]["recall"]) == (0.25, 0.5)
    assert detection["onsets_s"] == json.loads(command(take, "--json").stdout)["onsets_s"] == NEAR
    jams = server.call("POST", "/onsets/export", files={"file": take.read_bytes()}, params={"format": "jams"})
    assert [observation["time"] for observation in jams["annotations"][0]["data"]] == detection["onsets_s"]


def test_stored_onsets_come_by_stretch_as_files_and_scored(server, hit):
    route = f"/onsets/{hit['id']}"
    assert server.get(route, start_s=0.9, end_s=2)["onsets_s"] == pytest.approx(TIMES_S[1:3], abs=0.015)
    labels = server.api.get(f"/api/v1{route}/export", params={"format": "audacity"})
    assert [float(line.split("\t")[0]) for line in labels.text.splitlines()] == NEAR
    assert labels.headers["content-disposition"].endswith("T%C3%BCr%201.labels.txt")
    assert server.call("POST", f"{route}/score", files={"reference": labels.content})["f_measure"] == 1


def test_hits_start_at_their_onsets_and_unknown_ones_where_they_are(server, hit):
    hits = [hit, hit | {"start_s": 1.5, "end_s": 3}, hit | {"id": "unknown", "start_s": 1}]
    starts = server.call("POST", "/onsets/starts", json={"hits": hits})
    assert [start["play_from_s"] for start in starts] == pytest.approx([0.39, 1.89, 1], abs=0.015)


def test_slices_join_into_the_recording(server, hit, take, tmp_path):
    with earmark.connect(server.url, server.token) as client:
        client.onsets.save_slices(hit["id"], tmp_path / "slices.zip")
    with zipfile.ZipFile(tmp_path / "slices.zip") as archive:
        parts = [soundfile.read(io.BytesIO(archive.read(name)))[0] for name in sorted(archive.namelist())]
    assert len(parts) == 5
    assert np.array_equal(np.concatenate(parts), soundfile.read(take)[0])


def test_the_client_answers_like_the_server(server, hit, take):
    with earmark.connect(server.url, server.token) as client:
        found, failure = client.onsets.detect([take, __file__])
        assert (found.source, found.onsets_s, failure.source) == (str(take), NEAR, __file__)
        assert client.onsets.of(hit["id"]).onsets_s == NEAR
        assert client.onsets.starts(client.search().hits)[0].onset_s == pytest.approx(0.4, abs=0.015)
        with pytest.raises(EarmarkError, match="sensitivity"):
            client.onsets.detect([take], sensitivity=2)


@pytest.mark.parametrize(
    ("route", "status", "message"),
    [
        ("unknown", 404, "no such recording"),
        ("{}?sensitivity=nan", 422, "sensitivity"),
        ("{}/slices?start_s=99", 422, "within the recording's 3 s"),
        ("{}/export?format=midi", 422, "audacity"),
    ],
)
def test_bad_requests_say_why(server, hit, route, status, message):
    response = server.api.get(f"/api/v1/onsets/{route.format(hit['id'])}")
    assert (response.status_code, message in response.json()["detail"]) == (status, True)


def test_references_in_another_unit_are_refused(server, take):
    response = server.api.post("/api/v1/onsets", files={"file": take.read_bytes(), "reference": b"400\n1000\n"})
    assert (response.status_code, "must be in seconds" in response.json()["detail"]) == (422, True)
