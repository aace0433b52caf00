import pytest
from playwright.sync_api import expect

from tests.browser.actions import best_hit, button, cue_s, hit, hits, played_from_s


def percent(fraction):
    """Rounds halves up, as JavaScript does."""
    return f"{int(fraction * 100 + 0.5)}%"


def expect_results(page, server, **query):
    """The page lists what the API answers, whichever model is in use."""
    results = server.call("POST", "/similar", json={"limit": 20} | query)["results"]
    expect(hits(page).get_by_role("heading")).to_have_text([each["title"] for each in results])
    return results


def test_a_query_from_a_hit_is_weighted_steered_and_narrowed_in_its_url(stocked, open_page):
    like = [{"recording_id": stocked.search()[0]["id"]}]
    page = open_page(stocked, role="visitor")
    hits(page).first.get_by_role("link", name="Similar", exact=True).click()
    expect_results(page, stocked, like=like)

    button(page, "Europeana").click()
    best = expect_results(page, stocked, like=like, weights="europeana")[0]
    closeness = hits(page).first.get_by_role("listitem").filter(has_text="Timbre")
    expect(closeness).to_have_text(f"Timbre {percent(1 - best['aspects']['timbre'])}")

    page.get_by_role("slider", name="Timbre").press("Home")
    weights = "timbre=0,rhythm=25,harmony=24,loudness=9,noise=3"
    first = expect_results(page, stocked, like=like, weights=weights)[0]

    button(hit(page, first["title"]), "More like this").click()
    like.append({"recording_id": first["id"]})
    second = expect_results(page, stocked, like=like, weights=weights)[0]
    hit(page, second["title"]).press("l")
    page.get_by_role("searchbox").fill("take")
    page.get_by_role("searchbox").press("Enter")
    page.reload()
    expect(page.get_by_role("group", name="Unlike")).to_contain_text(second["title"])
    expect(page.get_by_role("slider", name="Rhythm")).to_have_value("25")
    unlike = [{"recording_id": second["id"]}]
    expect_results(page, stocked, like=like, unlike=unlike, weights=weights, filters={"q": "take"})


def test_a_stretch_finds_a_moment_in_a_long_recording_which_plays(stocked, open_page):
    example = {"recording_id": best_hit(stocked, "take", "take 2")["id"], "start_s": 0.5, "end_s": 3}
    page = open_page(stocked, f"/recordings/{example['recording_id']}?start=0.5&end=3")
    page.get_by_role("link", name="Similar moments").click()
    [found] = [each for each in expect_results(page, stocked, like=[example]) if each["title"] == "take 1"]
    assert found["is_moment"]

    onset_s = cue_s(page, stocked, found["id"], found)
    button(hit(page, "take 1"), "Play take 1").click()
    assert played_from_s(page) == pytest.approx(onset_s, abs=0.05)


def test_a_file_and_the_microphone_are_examples_that_only_this_tab_keeps(stocked, sounds, open_page):
    before = stocked.get("/library")
    page = open_page(stocked, "/similar")
    chooser = page.locator("input[type=file]")
    chooser.set_input_files({"name": "notes.wav", "mimeType": "audio/wav", "buffer": b"not audio"})
    expect(page.get_by_role("alert")).to_contain_text("notes.wav")

    chooser.set_input_files(sounds / "door" / "knocks.wav")
    expect(hits(page).first).to_contain_text("1 copy of this sound")
    page.get_by_label("Group copies").uncheck()
    page.reload()
    expect(hits(page).nth(1)).to_contain_text("knocks")
    expect(open_page(stocked, page.url).get_by_text("Choose the file again")).to_be_visible()

    button(page, "Add a sound to be unlike").click()
    button(page, "Start recording").click()
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    button(page, "Stop and compare").click()
    expect(page.get_by_role("group", name="Unlike")).to_contain_text("Recording 2")
    assert stocked.get("/library") == before


def test_both_evaluations_use_the_chosen_weights_and_bad_ones_are_refused(stocked, open_page):
    page = open_page(stocked, "/similar/precision?weights=colour=1", role="contributor")
    button(page, "Measure").click()
    expect(page.get_by_role("alert")).to_contain_text("colour")

    button(page, "Europeana").click()
    page.get_by_label("Categories").fill("take")
    button(page, "Measure").click()
    asked = {"weights": "europeana", "categories": [{"name": "take", "filters": {"q": "take"}}]}
    [category] = stocked.call("POST", "/similar/precision", json=asked)["categories"]
    figures = [str(category["size"]), *map(percent, category["precision"])]
    expect(page.get_by_role("row", name="take").get_by_role("cell")).to_have_text(figures)

    page.get_by_role("link", name="Listening test").click()
    page.get_by_label("You are a").select_option("hobby_musician")
    button(page, "Start the test").click()
    for number, score in enumerate("45", 1):
        expect(page.get_by_role("heading", name=f"Pair {number} of 27")).to_be_visible()
        page.get_by_role("radiogroup", name="Timbre").get_by_role("radio", name=score).check()
        button(page, "Save and go on").click()
    button(page, "End the test").click()
    expect(page.get_by_role("row", name="Timbre").get_by_role("cell")).to_have_text(["–", "4.5", "–"])  # noqa: RUF001
    button(page, "Default").click()
    expect(page.get_by_role("heading", name="No ratings yet")).to_be_visible()
