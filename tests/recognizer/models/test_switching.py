"""Changing the model of a library that already holds recordings and votes."""

import numpy as np
import onnx
import pytest

from earmark_recognizer.models.catalogue import CLAP_TEXT
from tests import sounds
from tests.recognizer.models.test_catalogue import clap_files, hub, offer  # noqa: F401
from tests.server import eventually, json_lines, run_earmark

CLASSES = [{"id": sounds.SPEECH}, {"id": "own/sonar", "name": "Submarine ping"}]


@pytest.fixture
def folder(tmp_path_factory, spoken):
    folder = tmp_path_factory.mktemp("sounds")
    sounds.write_wav(folder / "1.wav", spoken * 0.1)
    sounds.write_wav(folder / "2.wav", sounds.tone(3, 400, amplitude=0.9))
    sounds.write_wav(folder / "3.wav", np.concatenate([sounds.tone(10, 400), sounds.tone(3, 6000)]))
    return folder


def test_a_switch_analyses_again_while_search_answers_and_keeps_votes(start_server, folder, own_model):
    server = start_server()
    server.add(folder)
    spoken_hit = server.search("speech")[0]
    server.vote(spoken_hit, "present")
    eventually(lambda: server.search("speech")[0]["verdict"] == "present")

    job_id = server.call("PUT", "/models/active", json={"folder": str(own_model(CLASSES, [0.5, 1]))})["job_id"]

    def is_over_and_search_held():
        assert server.search("speech")[0]["id"] == spoken_hit["id"]
        return server.api.get(f"/api/v1/jobs/{job_id}").json().get("state") == "done"

    eventually(is_over_and_search_held)
    ping = server.search("submarine ping")[0]
    assert (ping["source"], ping["class_id"]) == (str(folder / "2.wav"), "own/sonar")
    assert ping["score"] == pytest.approx(0.9, abs=0.05)
    assert server.vote(ping, "absent")["class_id"] == "own/sonar"
    assert server.search("speech")[0]["verdict"] == "present"

    listed = json_lines(run_earmark(server.library, "models", "use", "built-in", "--json"))
    assert [model["name"] for model in listed if model["active"]] == ["built-in"]
    assert server.get(f"/predictions/{ping['id']}")["model"].startswith("built-in")
    assert len(server.get("/votes", recording_id=[ping["id"], spoken_hit["id"]])) == 2


def test_an_offline_recording_keeps_its_old_predictions(library, folder, own_model):
    library.add(folder)
    (folder / "1.wav").unlink()
    job = library.wait_for(library.use_model(own_model(CLASSES, [0, 1])).job_id)
    assert (job.added, job.failed, "offline" in library.problems(job.id)[0].reason) == (2, 1, True)
    assert [hit.source for hit in library.search("speech").hits] == [str(folder / "1.wav")]


def test_a_model_that_fails_on_one_file_costs_only_that_file(library, folder, own_model):
    library.use_model(own_model(CLASSES, [0, 2]))  # A loud file then scores above 1, which is refused.
    job = library.add(folder)
    [problem] = library.problems(job.id)
    assert (job.added, problem.source, "outside 0 to 1" in problem.reason) == (2, str(folder / "2.wav"), True)
    library.wait_for(library.use_model("built-in").job_id)
    assert {library.recording(hit.id).state for hit in library.search().hits} == {"ready"}


def test_clap_finds_the_moment_that_a_text_describes(library, folder, hub, clap_files):  # noqa: F811
    text_graph = onnx.load_from_string(clap_files[CLAP_TEXT.file])
    table = np.zeros((4, 512), np.float32)
    table[3, 47:51] = 1  # "high" is the bands around 6 kHz.
    text_graph.graph.initializer[0].CopyFrom(onnx.numpy_helper.from_array(table, "table"))
    offer(hub, "clap", clap_files | {CLAP_TEXT.file: text_graph.SerializeToString()})
    library.add(folder / "2.wav", folder / "3.wav")
    assert not library.search("high").understood.acoustic
    library.wait_for(library.use_model("clap").job_id)
    results = library.search("high")
    assert (results.understood.acoustic, results.hits[0].source) == (True, str(folder / "3.wav"))
    assert results.hits[0].start_s > 8


def test_a_model_for_ultrasound_hears_it_in_the_library(library, tmp_path_factory, own_model):
    library.wait_for(library.use_model(own_model(CLASSES, [0, 1], sample_rate_hz=192_000)).job_id)
    call = sounds.tone(1, 45_001, 192_000, amplitude=0.8)
    library.add(sounds.write_wav(tmp_path_factory.mktemp("sounds") / "1.wav", call, 192_000))
    assert library.search("submarine ping").hits[0].score == pytest.approx(0.8, abs=0.02)
