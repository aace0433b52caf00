import pytest
from playwright.sync_api import expect

from tests.browser.actions import best_hit, button, cast_vote, hit, played_from_s, player
from tests.browser.library import LATE_SPEECH_S, write_long_mp3

# Taps the audio element, and notes its clock when it first puts out sound.
LISTEN = """audio => {
    const context = new AudioContext();
    const tap = context.createScriptProcessor(1024, 1, 1);
    context.createMediaElementSource(audio).connect(tap).connect(context.destination);
    window.firstSoundS = new Promise(resolve => {
        tap.onaudioprocess = ({ inputBuffer }) =>
            inputBuffer.getChannelData(0).some(sample => Math.abs(sample) > 0.02) && resolve(audio.currentTime);
    });
}"""


def test_the_timeline_plays_takes_votes_and_keeps_its_moment_in_the_url(stocked, open_page):
    recording_id = best_hit(stocked, "speech", "take 1")["id"]
    events = stocked.get(f"/predictions/{recording_id}")["events"]
    page = open_page(stocked, f"/recordings/{recording_id}", role="contributor")
    expect(page.get_by_role("img", name="Spectrogram")).to_have_js_property("naturalWidth", 1200)
    expect(page.locator(".frequency-axis")).to_contain_text("8 kHz")
    expect(page.locator(".waveform canvas").first).to_be_visible()

    page.get_by_role("group", name="Timeline of events").get_by_role("button").first.click()
    vote = cast_vote(page, button(page, "Correct").click)
    assert any(all(vote[key] == event[key] for key in ("class_id", "start_s", "end_s")) for event in events)
    assert played_from_s(page) == pytest.approx(vote["start_s"], abs=0.05)

    page.reload()
    expect(button(page, "Correct")).to_have_attribute("aria-pressed", "true")
    assert cast_vote(page, lambda: page.keyboard.press("y")) == vote | {"answer": "unsure"}


def test_an_unknown_recording_says_so(stocked, open_page):
    page = open_page(stocked, "/recordings/0123456789abcdef")
    expect(page.get_by_role("heading", name="No such recording")).to_be_visible()


def test_a_late_moment_in_a_long_vbr_mp3_plays_on_time_without_downloading_it_all(server, open_page, tmp_path):
    server.add(write_long_mp3(tmp_path / "night.mp3"))
    best = best_hit(server, "speech", "night")
    size_bytes = int(server.api.head(f"/api/v1/recordings/{best['id']}/audio").headers["content-length"])

    page = open_page(server, "/settings")
    audio_requests, received_bytes = set(), []
    devtools = page.context.new_cdp_session(page)
    devtools.on(
        "Network.requestWillBeSent",
        lambda sent: sent["request"]["url"].endswith("/audio") and audio_requests.add(sent["requestId"]),
    )
    devtools.on(
        "Network.dataReceived",
        lambda data: data["requestId"] in audio_requests and received_bytes.append(data["dataLength"]),
    )
    devtools.send("Network.enable")
    page.goto("/?q=speech")
    hit(page, "night").get_by_role("link", name="night").click()
    expect(page.get_by_role("slider", name="Visible part of the recording")).to_be_attached()
    expect(page.get_by_role("img", name="Spectrogram")).to_have_js_property("naturalWidth", 1200)
    assert not audio_requests

    page.goto(f"/recordings/{best['id']}?start={LATE_SPEECH_S - 1}")
    page.get_by_role("heading", level=1).click()
    player(page).evaluate(LISTEN)
    button(page, "Play this moment").click()

    assert best["start_s"] == pytest.approx(LATE_SPEECH_S, abs=3.5)
    assert played_from_s(page) == pytest.approx(LATE_SPEECH_S - 1, abs=0.05)
    # The tap hears through the browser's buffers, and reports through a busy main thread.
    assert page.evaluate("firstSoundS") == pytest.approx(LATE_SPEECH_S, abs=0.5)
    assert 0 < sum(received_bytes) < size_bytes / 2
