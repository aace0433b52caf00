import io

import numpy as np
import pytest
import soundfile
from PIL import Image

from tests import sounds
from tests.server import eventually

CLICKS_RATE_HZ = 16_000


@pytest.fixture(scope="module")
def server(start_server):
    return start_server()


def added(server, path):
    assert server.add(path)["added"] == 1
    return f"/api/v1/recordings/{server.search(limit=1)[0]['id']}"


def upload(server, *files):
    return server.wait_for(server.call("POST", "/uploads", files=[("files", file) for file in files])["id"])


@pytest.mark.parametrize("suffix", ["ogg", "opus", "aiff", "mp3"])
def test_any_format_plays_as_plain_wav(server, tmp_path, suffix):
    path = sounds.encode(tmp_path / f"a.{suffix}", sounds.tone(2, 500), "-ac", "2")
    reply = server.api.get(added(server, path) + "/audio")
    with soundfile.SoundFile(io.BytesIO(reply.content)) as wave:
        assert (reply.headers["content-type"], wave.subtype, wave.channels) == ("audio/wav", "PCM_16", 2)
        assert wave.frames == 2 * wave.samplerate
        assert np.abs(np.fft.rfft(wave.read(wave.samplerate)[:, 0])).argmax() == 500


def test_ranges_are_slices_of_the_whole(server, tmp_path):
    url = added(server, sounds.encode(tmp_path / "a.opus", sounds.noise(8), "-ac", "2")) + "/audio"
    whole = server.api.get(url).content
    size = len(whole)
    for asked, start, stop in [
        ("0-1", 0, 2),
        ("-100", size - 100, size),
        ("41-50", 41, 51),
        ("700001-", 700_001, size),
        (f"{size - 1}-{size + 5}", size - 1, size),
    ]:
        reply = server.api.get(url, headers={"range": f"bytes={asked}"})
        assert (reply.status_code, reply.headers["content-range"]) == (206, f"bytes {start}-{stop - 1}/{size}")
        assert reply.content == whole[start:stop]
    beyond = server.api.get(url, headers={"range": f"bytes={size}-"})
    assert (beyond.status_code, beyond.headers["content-range"]) == (416, f"bytes */{size}")
    assert server.api.get(url, headers={"range": "bytes=9-1"}).content == whole
    assert server.api.head(url).headers["content-length"] == str(size)


@pytest.mark.parametrize(("suffix", "minutes"), [("mp3", 25), ("opus", 4), ("m4a", 4), ("flac", 4)])
def test_peaks_spectrogram_and_playback_agree_late_in_a_long_file(server, tmp_path, suffix, minutes):
    samples = sounds.silence(minutes * 60 + 5, CLICKS_RATE_HZ)
    for minute in range(1, minutes + 1):
        samples[minute * 60 * CLICKS_RATE_HZ :][:40] = 0.9
    samples[: 30 * CLICKS_RATE_HZ] = sounds.noise(30, rate_hz=CLICKS_RATE_HZ)
    options = ("-q:a", "4", "-compression_level", "9") if suffix == "mp3" else ("-compression_level", "0")
    url = added(server, sounds.encode(tmp_path / f"a.{suffix}", samples, *options, rate_hz=CLICKS_RATE_HZ))
    stretch = {"start_s": minutes * 60 - 1, "end_s": minutes * 60 + 1}

    peaks = server.api.get(f"{url}/peaks", params=stretch).json()["peaks"]
    assert 2 * np.argmax(peaks) / len(peaks) == pytest.approx(1, abs=0.03)
    picture = Image.open(io.BytesIO(server.api.get(f"{url}/spectrogram", params=stretch | {"width": 200}).content))
    assert np.asarray(picture).sum(axis=0).argmax() / 100 == pytest.approx(1, abs=0.03)
    rate_hz = server.api.get(url).json()["sample_rate_hz"]
    first = 44 + 2 * rate_hz * stretch["start_s"]
    played = server.api.get(f"{url}/audio", headers={"range": f"bytes={first}-{first + 4 * rate_hz - 1}"}).content
    assert np.frombuffer(played, "<i2").argmax() / rate_hz == pytest.approx(1, abs=0.005)


def test_a_spectrogram_puts_a_tone_at_its_mel_height(server, tmp_path):
    url = added(server, sounds.write_wav(tmp_path / "a.wav", sounds.tone(1, 3000)))
    rows = np.asarray(Image.open(io.BytesIO(server.api.get(f"{url}/spectrogram").content))).sum(axis=1)
    assert 1 - rows.argmax() / len(rows) == pytest.approx(np.log1p(3000 / 700) / np.log1p(16_000 / 700), abs=0.01)


def test_a_retagged_file_still_plays_but_a_replaced_one_does_not(server, tmp_path):
    path = sounds.write_wav(tmp_path / "a.wav", sounds.noise(1, seed=11))
    url = added(server, path) + "/audio"
    path.touch()
    assert server.api.get(url).status_code == 200
    sounds.write_wav(path, sounds.noise(1, seed=12))
    reply = server.api.get(url)
    assert (reply.status_code, "offline" in reply.json()["detail"]) == (409, True)


def test_an_upload_is_kept_once_and_deleted_with_its_recording(server, tmp_path):
    content = sounds.write_wav(tmp_path / "a.wav", sounds.noise(1, seed=21)).read_bytes()
    assert upload(server, ("../../escape attempt.wav", content), ("twin.wav", content))["added"] == 2
    [hit] = server.search(origin="upload")
    assert server.api.get(f"/api/v1/recordings/{hit['id']}/audio").content[44:] == content[44:]
    kept = [path for folder in ("audio", "uploads") for path in (server.library / folder).iterdir()]
    assert [path.name for path in kept] == [f"{hit['id']}.wav"]
    server.call("DELETE", f"/recordings/{hit['id']}")
    eventually(lambda: not server.search(origin="upload"))
    eventually(lambda: server.api.get(f"/api/v1/predictions/{hit['id']}").status_code == 404)
    assert not kept[0].exists()


def test_a_failure_can_be_retried_once_the_file_is_mended(server, tmp_path):
    (tmp_path / "a.wav").touch()
    job = server.add(tmp_path)
    [item] = server.get(f"/jobs/{job['id']}/items", show="problems")
    sounds.write_wav(tmp_path / "a.wav", sounds.noise(1, seed=31))
    server.call("POST", f"/jobs/{job['id']}/retry", json={"item_ids": [item["id"]]})
    job = server.wait_for(job["id"])
    assert (job["added"], job["failed"]) == (1, 0)


def test_a_missing_folder_can_be_retried_once_its_drive_is_back(server, tmp_path):
    job = server.add(tmp_path / "drive")
    assert job["failed"] == 1
    sounds.write_wav(tmp_path / "drive" / "a.wav", sounds.noise(1, seed=32))
    server.call("POST", f"/jobs/{job['id']}/retry")
    job = server.wait_for(job["id"])
    assert (job["added"], job["failed"]) == (1, 0)


def test_a_cancelled_job_stops_and_can_go_on(start_server, tmp_path):
    server = start_server(workers=1, max_waiting_bytes=1)
    for seed in range(150):
        sounds.write_wav(tmp_path / f"{seed}.wav", sounds.noise(0.2, seed, 8000), 8000)
    job = server.call("POST", "/jobs", json={"paths": [str(tmp_path)]})
    server.call("POST", f"/jobs/{job['id']}/cancel")
    stopped = server.wait_for(job["id"])
    assert (stopped["state"], stopped["added"] < 150) == ("cancelled", True)
    server.call("POST", f"/jobs/{job['id']}/retry")
    assert server.wait_for(job["id"])["added"] == 150
    server.call("DELETE", f"/jobs/{job['id']}")
    assert (server.get("/jobs"), server.get("/library")["recordings"]) == ([], 150)
