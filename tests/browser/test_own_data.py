"""A visitor's own files, in the page."""

from importlib.resources import files
from pathlib import Path

from browsing import drag, settle, shown, slider, visit
from playwright.sync_api import expect
from serving import Server

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


def upload(page, file):
    if not page.locator("dialog.own-data").is_visible():
        page.locator("[data-open-data]").first.click()
    page.get_by_label("File to load").set_input_files(file)


def readout(page, label):
    return page.locator(".readout").filter(has=page.get_by_text(label, exact=True)).locator(".value")


def test_one_upload_serves_both_dashboards_and_that_visitor_alone(new_page, site):
    page = new_page()
    visit(page, f"{site}/roc")
    upload(page, INPUTS / "european-excel.csv")
    expect(page.locator(".loaded")).to_contain_text(
        "european-excel.csv: 6 rows. Labels from “Malade”: 3 “1” (positive)"
    )
    expect(page.locator(".loaded")).to_contain_text("a link does not carry it")
    expect(readout(page, "AUC")).to_have_text("0.778")
    page.wait_for_selector(".figurebook.live")
    before = shown(page)
    drag(page, page.locator("[data-panel=scores] .knob"), 100)
    settle(page)
    assert shown(page) != before
    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    assert "european-excel.csv" in download.value.path().read_text()

    stranger = new_page()
    stranger.goto(page.url)
    expect(stranger.get_by_role("alert").first).to_contain_text("Load the file again")
    expect(stranger.locator(".figurebook")).to_have_count(0)

    visit(page, f"{site}/reliability")
    expect(page.locator(".loaded")).to_contain_text("european-excel.csv")
    expect(page.locator("main")).to_contain_text("0.197")
    page.get_by_role("link", name="Built-in figure").click()
    expect(page.locator(".loaded")).to_contain_text("This is the built-in figure, not your data")
    assert page.errors == []


def test_an_ambiguous_file_asks_and_a_bad_one_leaves_the_data_in_place(page, site):
    visit(page, f"{site}/roc")
    upload(page, INPUTS / "cats-and-dogs.csv")
    expect(page.locator(".asked")).to_contain_text("Which label in column “animal” is positive?")
    page.get_by_label("Positive label").select_option("cat")
    page.get_by_role("button", name="Use these columns").click()
    expect(readout(page, "AUC")).to_have_text("0.778")

    upload(page, INPUTS / "missing-score.csv")
    expect(page.locator(".own-data .problem")).to_contain_text("ow 3")
    page.keyboard.press("Escape")
    slider(page, "threshold").press("ArrowRight")
    settle(page)
    expect(page.locator(".loaded")).to_contain_text("cats-and-dogs.csv")

    page.get_by_role("button", name="Change").click()
    page.get_by_label("Positive label").select_option("dog")
    page.get_by_role("button", name="Use these columns").click()
    expect(readout(page, "AUC")).to_have_text("0.222")


def test_pasted_logits_serve_for_reliability_once_declared_and_names_stay_text(page, site):
    visit(page, f"{site}/reliability")
    page.get_by_role("button", name="Your data").click()
    page.get_by_label("Pasted rows").fill("label\t<img src=x> score\n1\t3\n0\t-2\n1\t-1\n0\t0.5")
    page.get_by_role("button", name="Use the pasted rows").click()
    expect(page.locator(".needs-data > header")).to_contain_text("If they are logits")
    page.get_by_role("button", name="Load or change your data").click()
    page.get_by_label("The scores are logits").check()
    page.get_by_role("button", name="Use these columns").click()
    expect(page.locator(".loaded")).to_contain_text("Logits from “<img src=x> score”")
    assert page.errors == []


def test_a_file_past_the_limit_is_refused_in_the_page(page, site, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    visit(page, f"{site}/roc")
    upload(page, tmp_path / "big.csv")
    expect(page.locator(".own-data .problem")).to_contain_text("limit of 100 MB")


def test_data_survives_a_short_reconnect_and_is_asked_for_after_a_restart(page):
    with Server() as server:
        visit(page, f"{server.url}/roc")
        page.get_by_role("button", name="Your data").click()
        page.get_by_role("button", name="Use the example").click()
        expect(readout(page, "AUC")).to_have_text("0.976")
        page.context.set_offline(True)
        expect(page.locator(".connection")).to_contain_text("Reconnecting")
        page.context.set_offline(False)
        expect(page.locator(".connection")).to_be_hidden()
        before = shown(page)
        slider(page, "threshold").press("End")
        settle(page)
        assert shown(page) != before
        server.kill()
        expect(page.locator(".connection")).to_contain_text("Reconnecting")
        server.start()
        expect(page.locator(".needs-data > header")).to_contain_text("Load the file again")


def test_several_results_files_are_compared(page, site):
    (shipped,) = (
        file
        for file in (files("figurebook.figures.shakespeare_evals") / "data").iterdir()
        if file.name.endswith(".json")
    )
    texts = [shipped.read_text().replace('"label": "', f'"label": "{name} ', 1) for name in ("early", "late")]
    visit(page, f"{site}/shakespeare-evals")
    upload(page, [{"name": "run.json", "mimeType": "application/json", "buffer": text.encode()} for text in texts])
    expect(page.locator(".loaded")).to_contain_text("late ")
    expect(page.locator(".loaded")).to_contain_text("early ")
    assert page.errors == []
