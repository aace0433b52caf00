import shutil

from playwright.sync_api import expect

from tests.browser.actions import button, go_to, hit, hits, played_from_s


def test_first_run_with_a_named_folder(server, sounds, open_page):
    page = open_page(server)
    expect(page.get_by_role("heading", name="Bring in your first sounds")).to_be_visible()

    page.get_by_label("Folder path").fill("not/a/whole/path")
    button(page, "Add folder").click()
    expect(page.get_by_role("alert")).to_contain_text("not/a/whole/path")

    page.get_by_label("Folder path").fill(str(sounds / "voices"))
    button(page, "Add folder").click()
    expect(hits(page)).to_have_count(3)


def test_first_run_with_an_upload_a_dropped_folder_and_the_microphone(server, sounds, open_page):
    page = open_page(server)
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(sounds / "hostile.flac")
    expect(hits(page)).to_have_count(1)

    go_to(page, "Add")
    zone = page.locator(".file-drop").bounding_box()
    dragged = {"items": [], "files": [str(sounds / "voices")], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send(
            "Input.dispatchDragEvent", {"type": step, "x": zone["x"] + 20, "y": zone["y"] + 20, "data": dragged}
        )
    expect(page.get_by_text("3 added")).to_be_visible()

    button(page, "Start recording").click()
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    button(page, "Stop and add").click()
    go_to(page, "Search")
    expect(hits(page)).to_have_count(5)
    expect(hits(page).first).to_contain_text("Recording 2")


def test_a_failure_shows_its_reason_and_can_be_retried_and_the_recording_removed(server, sounds, open_page, tmp_path):
    folder = tmp_path / "field"
    folder.mkdir()
    shutil.copy(sounds / "voices" / "take 2.wav", folder / "good.wav")
    (folder / "bad.wav").write_bytes(b"")
    job_id = server.add(folder)["id"]

    page = open_page(server, "/activity")
    failure = page.get_by_role("listitem").filter(has_text="bad.wav")
    expect(failure).to_contain_text("failed")
    [item] = server.get(f"/jobs/{job_id}/items", show="problems")
    expect(failure).to_contain_text(item["reason"])

    shutil.copy(sounds / "voices" / "take 3.wav", folder / "bad.wav")
    button(failure, "Retry field/bad.wav").click()
    expect(page.get_by_text("2 added")).to_be_visible()
    expect(failure).to_have_count(0)

    page.get_by_role("radio", name="All files").click()
    page.get_by_role("link", name="field/bad.wav").click()
    button(page, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(hit(page, "good")).to_be_visible()
    expect(hits(page)).to_have_count(1)
    assert (folder / "bad.wav").exists()


def test_identifies_a_file_without_storing_it(stocked, sounds, open_page):
    before = stocked.get("/library")
    page = open_page(stocked, "/identify")
    chooser = page.locator("input[type=file]")

    chooser.set_input_files({"name": "notes.wav", "mimeType": "audio/wav", "buffer": b"not audio"})
    expect(page.get_by_role("alert")).to_contain_text("notes.wav")

    chooser.set_input_files(sounds / "voices" / "take 2.wav")
    expect(page.get_by_role("list", name="Labels")).to_contain_text("Speech")
    button(page, "Play take 2.wav").click()
    assert played_from_s(page) == 0
    assert stocked.get("/library") == before
