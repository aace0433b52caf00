import json
import zipfile
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.actions import best_hit, button, downloaded, played_from_s
from tests.browser.library import KNOCKS_DURATION_S, KNOCKS_S

# Slices and selections begin this long before their onsets.
LEAD_S = 0.01


@pytest.fixture
def knocks(stocked):
    return stocked.get(f"/onsets/{best_hit(stocked, 'knocks', 'knocks')['id']}")


def open_recording(open_page, stocked, onsets):
    page = open_page(stocked, f"/recordings/{onsets['recording_id']}")
    expect(page.get_by_role("group", name="Onsets")).to_contain_text(f"{len(onsets['onsets_s'])} onsets")
    return page


def selection_s(page):
    query = dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))
    return float(query["start"]), float(query["end"])


def cuts_s(*onsets_s):
    return pytest.approx([onset_s - LEAD_S for onset_s in onsets_s], abs=0.001)


def test_onsets_are_drawn_stepped_through_and_downloaded(stocked, open_page, knocks):
    onsets_s = knocks["onsets_s"]
    page = open_recording(open_page, stocked, knocks)
    assert page.locator(".onset-marks path").get_attribute("d").count("M") == len(onsets_s)

    button(page, "Next onset").click()
    assert [played_from_s(page)] == cuts_s(onsets_s[0])
    for key, index in [(".", 1), (".", 2), (",", 1)]:
        page.keyboard.press(key)
        expect(page.get_by_text(f"Onset {index + 1} of")).to_be_visible()
    assert selection_s(page) == cuts_s(*onsets_s[1:3])

    with page.expect_response("**/onsets/*?sensitivity=1") as reply:
        page.get_by_role("slider", name="Sensitivity").press("End")
    keenest_s = reply.value.json()["onsets_s"]
    button(page, "Download").click()
    times = downloaded(page, page.get_by_role("button", name="Plain times").click)
    assert [float(line) for line in times.path().read_text().split()] == pytest.approx(keenest_s, abs=0.001)

    start_s, end_s = selection_s(page)
    page.get_by_role("radio", name="Selection").click()
    with zipfile.ZipFile(downloaded(page, page.get_by_role("button", name="Slices").click).path()) as slices:
        assert len(slices.namelist()) == sum(start_s <= onset_s < end_s for onset_s in keenest_s)


def test_a_selection_snaps_to_onsets_by_pointer_and_keys_unless_told_not_to(stocked, open_page, knocks):
    onsets_s = knocks["onsets_s"]
    page = open_recording(open_page, stocked, knocks)

    def drag(*times_s):
        box = page.locator(".spectrogram").bounding_box()
        for time_s, act in zip(times_s, (page.mouse.down, page.mouse.up), strict=True):
            page.mouse.move(box["x"] + box["width"] * time_s / KNOCKS_DURATION_S, box["y"] + 20)
            act()

    drag(onsets_s[3] - 0.05, onsets_s[1] - 0.05)
    assert selection_s(page) == cuts_s(onsets_s[1], onsets_s[3])
    page.get_by_role("slider", name="End of the selection").press("ArrowRight")
    assert selection_s(page) == cuts_s(onsets_s[1], onsets_s[4])

    page.get_by_label("Snap").uncheck()
    drag(onsets_s[0] - 0.1, onsets_s[2] - 0.1)
    assert selection_s(page) == pytest.approx([onsets_s[0] - 0.1, onsets_s[2] - 0.1], abs=0.02)
    page.keyboard.press("Escape")
    expect(page.get_by_role("group", name="Chosen moment")).to_have_count(0)


def test_a_dropped_file_is_described_and_its_onsets_scored_and_exported(stocked, sounds, open_page):
    page = open_page(stocked, "/identify", role="visitor")
    page.locator("input[type=file]").set_input_files(sounds / "door" / "knocks.wav")
    description = json.loads(downloaded(page, button(page, "All nine descriptors").click).path().read_text())
    expect(page.get_by_role("region", name="Descriptors")).to_contain_text(f"{description['centroid'][0]:,.0f} Hz")

    button(page, "Download").click()
    jams = downloaded(page, page.get_by_role("button", name="JAMS").click)
    assert jams.suggested_filename == "knocks.onsets.jams"
    assert json.loads(jams.path().read_text())["annotations"][0]["namespace"] == "onset"
    button(page, "Close").click()

    button(page, "Score").click()
    dialog = page.get_by_role("dialog")
    # Half of these lie in silence.
    reference = "\n".join(str(knock_s + shift_s) for knock_s in KNOCKS_S for shift_s in (0, 0.6))
    for text, role, expected in [("0.5\nsoon", "alert", "mine.txt"), (reference, "status", "Recall0.500")]:
        file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": text.encode()}
        dialog.locator("input[type=file]").set_input_files(file)
        expect(dialog.get_by_role(role)).to_contain_text(expected)
