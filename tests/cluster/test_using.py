"""A cluster, through its proxy, does what one process does."""

import hashlib
import io
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from earmark.assembly import SERVICE_NAMES
from earmark_core.segments import RUN_S
from tests import sounds
from tests.browser.actions import button, hit, hits, played_from_s, search_for
from tests.browser.conftest import browser, open_page  # noqa: F401
from tests.cluster.running import answers, down, ids_by_title, without_ids
from tests.recognizer.models.conftest import onnx_bytes, own_model  # noqa: F401
from tests.server import eventually, json_lines, run_earmark

# ruff: noqa: F811


def test_every_search_replica_answers_as_one_process_does(cluster, single):
    expected = answers(single)
    assert {"take 1", "take 2"} <= {found["title"] for found in expected["speech"]}
    assert len(expected["Zebra apple"]) >= 2
    for api in (cluster, *map(cluster.direct, cluster.replicas["search"])):
        assert answers(api) == expected
    assert [found["title"] for found in cluster.search(licence="libre É")] == ["take 2"]


def test_recordings_read_as_in_one_process(cluster, single):
    ours, theirs = ids_by_title(cluster), ids_by_title(single)
    for title in ("take 2", "take 3"):
        for route in ("/predictions/{}", "/recordings/{}/peaks", "/recordings/{}/spectrogram", "/recordings/{}/audio"):
            replies = [
                api.api.get("/api/v1" + route.format(ids[title])) for api, ids in ((cluster, ours), (single, theirs))
            ]
            assert [reply.status_code for reply in replies] == [200, 200]
            assert len({hashlib.sha256(reply.content).digest() for reply in replies}) == 1, route
    assert cluster.get("/library") == pytest.approx(single.get("/library"))


def test_every_similarity_replica_answers_in_full_as_one_process_does(cluster, single, tmp_path, stock):
    for number in range(6):
        sounds.write_wav(tmp_path / f"{number}.wav", sounds.tone(2, 300 * (number + 1)) + sounds.noise(2, number))
    for api in (cluster, single):
        api.add(tmp_path)

    def found(api, ids):
        """A stretch needs the crawler and the recognizer, a file the recognizer, and a filter search."""
        whole = {"like": [{"recording_id": ids["0"]}], "limit": 100}
        stretch = {"like": [{"recording_id": ids["take 1"], "start_s": 8, "end_s": 11}]}
        replies = [
            api.call("POST", "/similar", json=query)
            for query in (whole, stretch, whole | {"filters": {"folder": str(tmp_path)}})
        ]
        replies.append(api.call("POST", "/similar/file", files={"file": (stock / "tone.wav").read_bytes()}))
        assert [reply["warnings"] for reply in replies] == [[]] * 4
        lists = [[each[key] for each in reply["results"] for key in ("distance", "start_s")] for reply in replies]
        filtered = [each["title"] for each in replies[2]["results"]]
        return lists, filtered, api.get(f"/descriptors/{ids['take 3']}")

    expected = found(single, ids_by_title(single))
    assert all(expected[0]) and expected[1]  # noqa: PT018
    for api in (cluster, *map(cluster.direct, cluster.replicas["similarity"])):
        lists, *rest = found(api, ids_by_title(cluster))
        assert lists == [pytest.approx(values, abs=1e-5) for values in expected[0]]
        assert tuple(rest) == expected[1:]


def test_similarity_is_evaluated_and_rated(cluster, single):
    assert cluster.call("POST", "/similar/precision", json={}) == single.call("POST", "/similar/precision", json={})
    trial = cluster.call("POST", "/similar/trials", json={"count": 1})[0]
    pair = {"reference_id": trial["reference"]["id"], "result_id": trial["results"][0]["id"]}
    rating = cluster.call("POST", "/similar/ratings", json=pair | {"listener": "music_lover", "scores": {"overall": 4}})
    assert cluster.get("/similar/ratings") == [rating]
    assert sum(listener["ratings"] for listener in cluster.get("/similar/ratings/chart")["listeners"]) == 1


def test_onsets_and_their_slices_are_those_of_one_process(cluster, single):
    def onsets(api):
        recording_id = ids_by_title(api)["take 3"]
        found = api.get(f"/onsets/{recording_id}")
        [start] = api.call(
            "POST", "/onsets/starts", json={"hits": [{"id": recording_id, "start_s": 114, "end_s": 117}]}
        )
        archive = api.api.get(f"/api/v1/onsets/{recording_id}/slices", params={"end_s": 3}).content  # From the crawler.
        with zipfile.ZipFile(io.BytesIO(archive)) as slices:
            return found | {"recording_id": None}, start | {"id": None}, [each.CRC for each in slices.infolist()]

    found, _, slices = expected = onsets(single)
    assert (found["complete"], max(found["onsets_s"]) > RUN_S, len(slices) > 1) == (True, True, True)
    assert onsets(cluster) == expected


def test_ranges_pass_through_the_proxy(cluster):
    route = f"/api/v1/recordings/{ids_by_title(cluster)['take 3']}/audio"
    whole = cluster.api.get(route).content

    def ask(bytes_range):
        reply = cluster.api.get(route, headers={"range": f"bytes={bytes_range}"})
        return reply.status_code, reply.headers["content-range"], reply.content

    size = len(whole)
    assert ask("0-1") == (206, f"bytes 0-1/{size}", whole[:2])
    assert ask("-100") == (206, f"bytes {size - 100}-{size - 1}/{size}", whole[-100:])
    assert ask(f"{size}-")[:2] == (416, f"bytes */{size}")


def test_a_named_folder_is_copied_and_still_plays_once_it_is_gone(cluster, tmp_path):
    path = sounds.write_wav(tmp_path / "fleeting.wav", sounds.noise(2, seed=1))
    assert cluster.add(tmp_path)["added"] == 1
    assert cluster.add(tmp_path)["unchanged"] == 1
    content = path.read_bytes()
    path.unlink()
    audio = cluster.api.get(f"/api/v1/recordings/{ids_by_title(cluster)['fleeting']}/audio")
    assert audio.content[44:] == content[44:]


def test_the_command_line_uploads_and_searches(cluster, tmp_path):
    sounds.write_wav(tmp_path / "in/birds/wren.wav", sounds.noise(110, seed=2))  # More than one part in S3.
    (tmp_path / "in/broken.mp3").write_bytes(b"not audio")
    server = ("--server", cluster.url, "--token", cluster.token, "--json")
    [job] = json_lines(run_earmark(tmp_path, "add", tmp_path / "in", *server, check=False))
    assert (job["added"], job["failed"], Path(job["problems"][0]["source"]).name) == (1, 1, "broken.mp3")
    assert json_lines(run_earmark(tmp_path, "search", "wren", *server))[0]["title"] == "wren"


def test_a_vote_reaches_search(cluster, single, tmp_path, spoken):
    path = sounds.write_wav(tmp_path / "voted.wav", spoken[9000:])

    def voted(api):
        return next(found for found in api.search("speech") if found["title"] == "voted")

    for api in (cluster, single):
        api.add(path)
        eventually(lambda api=api: api.api.post("/api/v1/votes", json=vote_on(voted(api))).is_success)
        eventually(lambda api=api: voted(api)["verdict"] == "present")
    assert without_ids(cluster.search("speech")) == without_ids(single.search("speech"))


def vote_on(found):
    stretch = {name: found[name] for name in ("start_s", "end_s", "class_id")}
    return stretch | {"recording_id": found["id"], "answer": "present"}


def test_a_revocation_reaches_every_replica(cluster):
    issued = cluster.call("POST", "/tokens", json={"role": "curator"})
    urls = [f"{each.url}/api/v1/services/{name}" for name in SERVICE_NAMES for each in cluster.replicas[name]]
    with cluster.client(issued["token"]) as holder:

        def statuses():
            return {holder.get(url).status_code for url in [*urls, "/api/v1/session"]}

        assert statuses() == {200}
        cluster.call("DELETE", f"/tokens/{issued['id']}")
        eventually(lambda: statuses() == {401})


def test_a_new_model_reaches_every_replica_and_its_parked_work_is_replayed(cluster, single, tmp_path, own_model):
    def use(**choice):
        return cluster.wait_for(cluster.call("PUT", "/models/active", json=choice)["job_id"])

    cluster.add(sounds.write_wav(tmp_path / "loud.wav", sounds.tone(3, amplitude=0.99)))
    loud_id = ids_by_title(cluster)["loud"]
    # The model's score is a segment's peak times its gain, and one above 1 is refused.
    model = own_model([{"id": "own/sonar", "name": "Submarine ping"}], [1.05])
    try:
        job = use(folder=str(model))
        assert (job["failed"], job["added"]) == (1, job["total"] - 1)
        ping = next(found for found in cluster.search("submarine ping") if found["title"] == "tone")
        assert (ping["class_id"], ping["score"]) == ("own/sonar", pytest.approx(0.42, abs=0.03))
        (model / "peak.onnx").unlink()  # Each replica has it from the store.
        quiet = sounds.write_wav(tmp_path / "quiet.wav", sounds.tone(1)).read_bytes()
        for replica in cluster.replicas["recognizer"]:
            heard = cluster.direct(replica).call("POST", "/recognize", files={"file": quiet})
            assert heard["labels"][0]["id"] == "own/sonar"
        [parked] = cluster.get("/services/recognizer")["parked"]
        assert (parked["recording_id"], "outside 0 to 1" in parked["reason"]) == (loud_id, True)

        cluster.call("POST", f"/services/recognizer/parked/{parked['id']}/retry")
        [again] = eventually(lambda: cluster.get("/services/recognizer")["parked"])
        assert again["id"] != parked["id"]
    finally:
        use(name="built-in")
    cluster.call("POST", f"/services/recognizer/parked/{again['id']}/retry")
    assert cluster.get("/services/recognizer")["parked"] == []
    assert cluster.get(f"/recordings/{loud_id}")["state"] == "ready"
    single.add(tmp_path / "loud.wav")
    assert answers(cluster) == answers(single)


def test_the_browser_finds_and_plays_the_same_and_names_a_service_that_is_down(cluster, single, open_page):
    expected = single.search("speech")
    page = open_page(cluster, f"/api/v1/signin?token={cluster.token}", role=None)
    page.set_default_timeout(120_000)
    expect.set_options(timeout=120_000)
    search_for(page, "speech")
    expect(hits(page).first).to_be_visible()
    titles = [card.get_attribute("aria-label") for card in hits(page).all()]
    assert titles == [found["title"] for found in expected][: len(titles)]

    with down(*cluster.replicas["annotation"]):
        page.reload()
        banner = page.get_by_text("The annotation service is down.")
        expect(banner).to_be_visible()
        assert cluster.get("/session")["role"] == "owner"
        button(hit(page, "take 1"), "Play take 1").click()
        assert 5 < played_from_s(page) < 14
    expect(banner).to_have_count(0)


def test_the_web_deployment_serves_the_whole_api_document(cluster, single):
    assert cluster.api.get("/api/openapi.json").json() == single.api.get("/api/openapi.json").json()
