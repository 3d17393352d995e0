"""Presenting: the lecture view, asking, pinning, playing, stepping, and losing the server."""

import tomllib

import pytest
from browsing import address, expected, hosts, settle, shown, slider, type_value, values, visit
from playwright.sync_api import expect
from serving import Server

from figurebook.app.cli import main
from figurebook.app.lessons.lecture import shipped_lectures

LECTURE = """version = 1
title = "Short"

[[step]]
figure = "roc"
caption = "Guess <b>first</b>"
hide = true
inputs = { separation = 2 }

[[step]]
figure = "sigmoid"
caption = "Second"
"""


@pytest.fixture
def lecture_file(tmp_path):
    path = tmp_path / "short.toml"
    path.write_text(LECTURE)
    return path


def at_step(page, index):
    page.wait_for_function(f"figurebook.step === {index}")
    page.wait_for_selector(".figurebook.live")


def test_one_key_enters_and_leaves_the_lecture_view(page, site):
    visit(page, f"{site}/roc?separation=2")
    size = "parseFloat(getComputedStyle(document.querySelector('.figurebook')).fontSize)"
    before = page.evaluate(size)
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    assert address(page) == {"separation": "2", "present": "1"}
    assert page.evaluate(size) > 1.25 * before
    expect(page.locator(".more")).to_be_hidden()
    page.keyboard.press("?")
    expect(page.locator("dialog.keys")).to_contain_text("Hide the answer")
    page.keyboard.press("Escape")
    page.keyboard.press("f")
    assert address(page) == {"separation": "2"}


def test_ask_hides_the_sentence_readouts_and_marks_until_revealed(page, site):
    visit(page, f"{site}/roc?present=1")
    chart = page.locator("[data-panel=precision] .canvas")
    revealed = chart.screenshot()
    page.keyboard.press("a")
    assert "32.6%" not in page.locator("main").inner_text() + page.locator("main").aria_snapshot()
    expect(page.locator(".question")).to_be_visible()
    assert chart.screenshot() != revealed
    assert address(page)["hide"] == "1"
    page.keyboard.press("a")
    expect(page.locator(".said")).to_be_visible()
    assert chart.screenshot() == revealed


def test_a_pin_leaves_a_ghost_shows_differences_and_travels_in_the_link(page, site):
    visit(page, f"{site}/roc?separation=0&present=1")
    page.keyboard.press("c")
    type_value(page, "separation", "1.5")
    settle(page)
    assert address(page)["pin"] == "separation=0"
    visit(page, page.url)
    expect(page.locator(".readout", has_text="AUC")).to_contain_text("▲0.356 from 0.500")
    page.get_by_role("button", name="Data of ROC curve", include_hidden=True).dispatch_event("click")
    expect(page.locator("dialog.data")).to_contain_text("ROC curve (pinned)")
    page.keyboard.press("Escape")
    page.keyboard.press("c")
    expect(page.locator(".change")).to_have_count(0)


@pytest.mark.parametrize(("motion", "stride"), [("no-preference", 0.05), ("reduce", 0.7)])
def test_play_sweeps_a_slider_until_paused(new_page, site, motion, stride):
    page = new_page(reduced_motion=motion)
    visit(page, f"{site}/roc?present=1")
    page.evaluate("seen = []; figurebook.figure.on('frame', () => seen.push(figurebook.figure.values.separation))")
    page.keyboard.press("p")
    page.wait_for_function("seen.length > 1")
    page.keyboard.press("p")
    assert float(page.evaluate("seen[0]")) == pytest.approx(1.5 + stride)
    paused = values(page)
    page.wait_for_timeout(1200)
    assert values(page) == paused


def test_a_clicker_steps_through_a_served_lecture_while_a_slider_has_focus(page, lecture_file):
    with Server("--lecture", str(lecture_file)) as server:
        visit(page, f"{server.url}/lecture")
        expect(page.locator(".caption")).to_have_text("Guess <b>first</b>")
        slider(page, "threshold").press("ArrowRight")
        page.keyboard.press("PageDown")
        expect(page.locator(".said")).to_be_visible()
        assert address(page) == {"separation": "2", "threshold": "1.1", "present": "1", "step": "1"}
        visit(page, page.url)
        assert shown(page) == expected("roc", {"separation": "2", "threshold": "1.1"})
        page.keyboard.press("PageDown")
        at_step(page, 1)
        assert shown(page) == expected("sigmoid", {})
        page.keyboard.press("PageUp")
        at_step(page, 0)
        expect(page.locator(".question")).to_be_visible()
    assert page.errors == []


@pytest.mark.parametrize("name", ["probability", "policy-gradients"])
def test_a_shipped_lecture_runs_to_its_end_without_scrolling(new_page, site, name):
    page = new_page(1024, 768)
    page.goto(f"{site}/lecture?lecture={name}")
    for index, step in enumerate(shipped_lectures()[name].steps):
        at_step(page, index)
        view = step.view()
        assert shown(page) == expected(step.figure, view.state.changed())
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight"), index
        for _ in range(1 + ("hide" in view.options)):
            page.keyboard.press("PageDown")
    assert page.errors == []


def test_an_exported_lecture_runs_with_no_server(page, lecture_file, tmp_path):
    assert main(["export-lecture", str(lecture_file), "-o", str(tmp_path / "talk"), "--steps", "5"]) == 0
    visit(page, (tmp_path / "talk" / "index.html").as_uri())
    page.keyboard.press("PageDown")
    slider(page, "separation").press("End")
    settle(page)
    assert shown(page) == expected("roc", {"separation": "5"})
    page.keyboard.press("PageDown")
    at_step(page, 1)
    assert address(page)["step"] == "2"
    page.reload()
    at_step(page, 1)
    assert hosts(page) == set()
    assert page.errors == []


def test_steps_are_collected_reordered_kept_saved_and_opened(page, site, lecture_file):
    for link, caption in (("roc?separation=2&hide=1&pin=default", 'He said "no"'), ("sigmoid", "Start here")):
        visit(page, f"{site}/{link}")
        page.keyboard.press("+")
        page.keyboard.type(caption)
    page.get_by_role("button", name="Move step 2 up").click()
    visit(page, f"{site}/covariance")
    page.keyboard.press("l")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    assert tomllib.loads(download.value.path().read_text())["step"] == [
        {"figure": "sigmoid", "caption": "Start here"},
        {"figure": "roc", "caption": 'He said "no"', "hide": True, "inputs": {"separation": 2}, "pin": {}},
    ]

    chooser = page.locator("dialog.editor [type=file]")
    broken = LECTURE.replace("separation = 2", "separation = 200").encode()
    chooser.set_input_files({"name": "bad.toml", "mimeType": "text/plain", "buffer": broken})
    expect(page.locator("dialog.editor .problem")).to_contain_text("step 1, inputs: separation cannot be '200'")
    expect(page.get_by_label("Caption of step 1")).to_have_value("Start here")
    chooser.set_input_files(lecture_file)
    expect(page.get_by_label("Caption of step 2")).to_have_value("Second")
    page.get_by_role("link", name="Start the lecture").click()
    expect(page.locator("#lecture .count")).to_have_text("1 / 2")


def test_unsaved_steps_are_not_discarded_without_asking(page, site):
    visit(page, f"{site}/roc")
    page.keyboard.press("+")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".steps li")).to_have_count(1)


def test_the_qr_key_explains_sharing_on_a_loopback_server(page, site):
    visit(page, f"{site}/roc?present=1")
    page.keyboard.press("q")
    expect(page.locator("dialog.room .unshared")).to_be_visible()
    expect(page.locator("dialog.room .qr")).to_be_hidden()


def test_the_qr_key_shows_the_embed_at_the_rooms_address(page):
    shared = (
        "import sys; from figurebook.app import cli; from figurebook.app.server import addresses;"
        "addresses.network_hosts = lambda bound: ['lectern.example']; cli.main(sys.argv[1:])"
    )
    with Server(command=("-c", shared)) as server:
        visit(page, f"{server.url}/roc?separation=2&present=1")
        page.keyboard.press("q")
        expect(page.locator(".room .address")).to_have_text(
            f"http://lectern.example:{server.port}/embed/roc?separation=2"
        )
        assert page.locator(".room .qr").bounding_box()["height"] > 400


@pytest.mark.parametrize("link", ["roc?separation=2", "roc?separation=2&present=1"])
def test_a_page_notices_a_dead_server_and_comes_back_with_its_state(page, link):
    with Server() as server:
        visit(page, f"{server.url}/{link}")
        if "present" not in link:
            page.wait_for_selector("[data-session=open]")
        page.evaluate("window.samePage = true")
        server.kill()
        expect(page.locator(".connection")).to_contain_text("Reconnecting")
        type_value(page, "threshold", "0.25")
        server.start()
        expect(page.locator(".connection")).to_be_hidden()
        expect(page.locator(".said")).to_have_text(expected("roc", {"separation": "2", "threshold": "0.25"})[0])
        if "present" not in link:
            page.wait_for_selector("[data-session=open]")
        type_value(page, "threshold", "0.75")
        expect(page.locator(".said")).to_have_text(expected("roc", {"separation": "2", "threshold": "0.75"})[0])
        assert page.evaluate("window.samePage")


def test_a_socket_that_has_gone_silent_is_replaced(page, site):
    """As after sleep: the server has dropped the socket, and the browser has not been told."""
    sockets = []
    page.route_web_socket("**/ws*", lambda route: sockets.append((route, route.connect_to_server())))
    visit(page, f"{site}/roc")
    page.wait_for_selector("[data-session=open]")
    sockets[0][0].on_message(lambda message: None)
    type_value(page, "separation", "3")
    expect(page.locator(".said")).to_have_text(expected("roc", {"separation": "3"})[0])
    page.wait_for_selector("[data-session=open]")
    assert len(sockets) == 2
