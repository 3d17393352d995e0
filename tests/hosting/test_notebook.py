"""What `dashboard()` sends and takes, with messages standing in for the page."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest
from bokeh.document import Document
from panel.io.notebook import render_model

from figurebook.app.dashboard import dashboard
from figurebook.app.render.frames import BUG, read_frame
from figurebook.figures import load
from figurebook.figures.inputs import InputError

ROC = load("roc")


class Page:
    """Talks to a dashboard whose figure notes each computation, conflicts at one value and fails at another."""

    def __init__(self):
        self.computed, self.threads, self.replies = [], set(), asyncio.Queue()
        self.board = dashboard(replace(ROC, compute=self.compute), separation=2)
        self.board.send = self.replies.put_nowait
        self.inputs = self.board.inputs
        self.computed.clear()
        self.threads.clear()

    def compute(self, inputs):
        self.computed.append(inputs.separation)
        self.threads.add(threading.current_thread())
        if inputs.separation == 0.25:
            raise InputError("separation", "0.25", "anything else")
        if inputs.separation == 0.75:
            raise RuntimeError("A bug")
        return ROC.compute(inputs)

    def move(self, query, base=None):
        return asyncio.ensure_future(self.board.receive({"id": query, "base": base, "query": query}))

    async def reply(self):
        return await asyncio.wait_for(self.replies.get(), 30)

    async def ask(self, query, base=None):
        await self.move(query, base)
        return await self.reply()


def with_page(test):
    """Runs an async test, which must take every reply that the dashboard sends."""

    async def run():
        await test(page := Page())
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.gather(*others)
        assert page.replies.empty()

    return lambda: asyncio.run(run())


def frame(**texts):
    return read_frame(ROC, texts)[1]


def test_a_cell_output_has_one_script_that_nothing_ends_early():
    document = Document()
    document.add_root(model := dashboard("roc").get_root(document))
    assert render_model(model)[0]["text/html"].count("</script") == 1


@with_page
async def test_a_move_sets_the_inputs_and_is_computed_once_off_the_event_loop(page):
    assert await page.ask("separation=3") == {"id": "separation=3", "base": None, "pieces": frame(separation="3")}
    assert page.inputs.separation == 3
    assert page.computed == [3]
    assert threading.current_thread() not in page.threads


@with_page
async def test_a_reply_holds_only_what_differs_from_the_frame_that_the_page_has(page):
    first = await page.ask("separation=3")
    second = await page.ask("separation=3&threshold=1", base=first["id"])
    assert len(second["pieces"]) < len(first["pieces"])
    assert first["pieces"] | second["pieces"] == frame(separation="3", threshold="1")
    assert (await page.ask("separation=1", base="another"))["pieces"] == frame(separation="1")


@with_page
async def test_moves_that_a_newer_one_overtakes_are_never_computed(page):
    for separation in (1, 2, 3, 4):
        page.move(f"separation={separation}")
    assert [(await page.reply())["id"] for _ in range(2)] == ["separation=1", "separation=4"]
    assert page.computed == [1, 4]


@with_page
async def test_the_frame_follows_python_and_keeps_the_pin(page):
    await page.ask("pin=default")
    page.inputs.separation = 3
    page.inputs.separation = 4
    assert await page.reply() == {"id": None, "base": None, "pieces": frame(separation="4", pin="default")}
    assert 3 not in page.computed
    await asyncio.to_thread(page.inputs.param.update, separation=1)
    assert (await page.reply())["pieces"] == frame(separation="1", pin="default")


@with_page
async def test_a_page_that_shows_late_gets_the_values_that_python_has(page):
    page.inputs.separation = 3
    await page.board.receive({"query": "separation=2"})
    assert (await page.reply())["pieces"] == frame(separation="3")


@with_page
async def test_what_a_watcher_sets_in_answer_to_a_move_is_in_its_frame(page):
    page.inputs.param.watch(lambda event: page.inputs.param.update(threshold=event.new / 2), "separation")
    assert (await page.ask("separation=3"))["pieces"] == frame(separation="3", threshold="1.5")


@with_page
async def test_a_watcher_that_fails_does_not_stop_the_figure(page):
    page.inputs.param.watch(lambda event: 1 / 0, "separation")
    for separation in "34":
        assert json.loads((await page.ask(f"separation={separation}"))["pieces"]["inputs"])["separation"] == separation


@with_page
async def test_a_refused_move_leaves_the_inputs_alone(page):
    assert "separation" in (await page.ask("separation=many"))["error"]
    assert "anything else" in (await page.ask("separation=0.25"))["error"]
    assert (await page.ask("separation=0.75"))["error"] == BUG
    assert page.inputs.separation == 2


@with_page
async def test_a_conflict_that_python_makes_is_reported_once(page):
    await page.ask("separation=3")
    page.inputs.separation = 0.25
    assert "anything else" in (await page.reply())["error"]
    page.inputs.separation = 1
    assert (await page.reply())["pieces"] == frame(separation="1")


def test_a_misspelt_input_is_named():
    with pytest.raises(ValueError, match="Did you mean separation"):
        dashboard("roc", seperation=2)
