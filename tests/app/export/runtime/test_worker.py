"""The packed runtime in Chromium, against the server and the reference cases."""

import gzip
import json
import math
import re
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from scenes import preset_links, random_links
from serving import chromium_path
from workers import Worker, plain_host, require_runtime

from figurebook.app.export.runtime.inside import answers
from figurebook.app.render.frames import BUG
from figurebook.app.state.inputs import join_query
from figurebook.figures import SLUGS, load
from figurebook.figures.inputs import Integer, declared

TESTS = Path(__file__).parents[3]
CASES = json.loads((TESTS / "data" / "cases.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def runtime():
    checks = {f"reference_answers/{path.name}": path.read_bytes() for path in TESTS.glob("reference_answers/*.py")}
    return require_runtime(checks | {"cases.json": json.dumps(CASES).encode()})


@pytest.fixture(scope="module")
def browser():
    path = chromium_path()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@contextmanager
def started(browser, files, name):
    with plain_host(files) as (url, asked), browser.new_context() as context:
        requested = []
        context.on("request", lambda request: requested.append(request.url))
        worker = Worker(context.new_page(), url, name)
        worker.asked = asked
        yield worker
        assert all(address.removeprefix("blob:").startswith(url.removesuffix("course/")) for address in requested)


@pytest.fixture(scope="module")
def worker(runtime, browser):
    with started(browser, runtime.files, runtime.worker) as worker:
        assert worker.outcome() == {"type": "ready"}
        yield worker


def named(runtime, start):
    return next(name for name in runtime.files if name.startswith(start))


def differences(ours, theirs, path="", slack=0):
    """Numbers may differ in their last digits, since the two platforms round some functions differently."""
    if isinstance(theirs, dict) and isinstance(ours, dict) and list(ours) == list(theirs):
        for key in theirs.keys() - ({"x", "y"} if slack and same_points(ours, theirs) else set()):
            yield from differences(ours[key], theirs[key], f"{path}/{key}", slack)
    elif isinstance(theirs, list) and isinstance(ours, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{path}[{index}]", slack)
    elif {type(ours), type(theirs)} == {int}:
        if abs(ours - theirs) > slack:
            yield f"{path} is {ours}, not {theirs}"
    elif {type(ours), type(theirs)} <= {int, float}:
        if not math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-12):
            yield f"{path} is {ours}, not {theirs}"
    elif ours != theirs:
        yield f"{path} is {str(ours)[:2000]}, not {str(theirs)[:2000]}"


def same_points(*marks):
    """Tied cases may be sorted in any order, and a contour may keep a corner that hardly turns. Neither shows."""
    if not all(isinstance(mark.get(axis), list) for mark in marks for axis in "xy") or marks[0] == marks[1]:
        return False
    ours, theirs = (np.nan_to_num(np.array([mark["x"], mark["y"]], float).T, nan=1e9) @ [1, 1j] for mark in marks)
    joined = "size" not in marks[0]
    return max(farthest(ours, theirs, joined), farthest(theirs, ours, joined)) < 2


def farthest(points, others, joined):
    """How far any of the points, given as complex numbers, is from the others or from the path that joins them."""
    offsets, strides = points[:, None] - others, np.diff(others, append=others[-1]) * joined
    along = (offsets * strides.conj()).real / np.maximum(np.abs(strides) ** 2, 1)
    return np.abs(offsets - np.clip(along, 0, 1) * strides).min(axis=1).max()


def largest(figure):
    """Every count and seed at its limit, where 32-bit integers would overflow."""
    return {name: str(kind.bounds[1]) for name, kind in declared(figure.inputs).items() if isinstance(kind, Integer)}


def steady(figure, texts):
    """Long, fast runs of REINFORCE are chaotic: they magnify a last digit until it shows. These states stop short."""
    inputs = figure.inputs.param
    if "learning_rate" not in inputs:
        return texts
    rate, steps = (float(texts.get(name, inputs[name].default)) for name in ("learning_rate", "steps"))
    return texts | {"learning_rate": f"{min(rate, 20 / max(steps, 1)):.3f}"}


def opened(frame):
    return {name: json.loads(piece) if re.match(r'\[[\["{\]]|{"', piece) else piece for name, piece in frame.items()}


@pytest.mark.parametrize(
    ("ours", "theirs"), [(1.0, 1 + 1e-8), (1, 2), ([1], [1, 1]), ({"a": 1}, {}), (None, 0.0), ("0.5", "0.6"), (True, 2)]
)
def test_the_comparison_notices(ours, theirs):
    assert list(differences(ours, theirs))


def test_the_comparison_notices_a_moved_point():
    assert list(differences({"x": [1, 5], "y": [1, 5]}, {"x": [1, 5], "y": [5, 1]}, slack=1))


@pytest.mark.parametrize("slug", SLUGS)
def test_results_and_frames_are_the_servers(slug, worker, visitor):
    figure, faults = load(slug), []
    for texts in [
        *preset_links(figure),
        *(steady(figure, texts) for texts in [*random_links(figure, 8), largest(figure)]),
    ]:
        query = join_query(texts)
        status, body = worker.ask(slug, query, route="api")
        reply = visitor.get(f"/api/{slug}?{query}")
        assert status == reply.status, (query, body)
        faults += differences(json.loads(body), reply.json, f"api?{query}: ")
        status, body = worker.ask(slug, f"{query}&pin=default&present=1")
        reply = visitor.get(f"/frames/any/{slug}?{query}&pin=default&present=1")
        assert status == reply.status, (query, body)
        # A position, in ten-thousandths of a chart, may be rounded the other way.
        faults += differences(opened(json.loads(body)), opened(reply.json), f"frames?{query}: ", slack=1)
    assert faults == []
    assert not any(name.startswith("spares") for name in worker.asked)


@pytest.mark.parametrize("slug", CASES)
def test_the_reference_cases(slug, worker):
    found = worker.run(f"""
import json, pathlib, reference_answers
from reference_answers.checking import faults
folder = pathlib.Path(reference_answers.__file__).parents[1]
json.dumps([faults({slug!r}, case, folder) for case in json.loads((folder / "cases.json").read_bytes())[{slug!r}]])
""")
    assert found == json.dumps([[]] * len(CASES[slug]))


@pytest.mark.parametrize(
    ("slug", "query"),
    [("rock", ""), ("roc", "prevalence=2"), ("roc", "treshold=é<b>"), ("roc", "pin=spread%3D-1"), ("roc", "preset=")],
)
def test_errors_are_the_servers(slug, query, worker, visitor):
    status, body = worker.ask(slug, query)
    reply = visitor.get(f"/frames/any/{slug}?{query.replace('é', '%C3%A9')}")
    assert (status, json.loads(body)) == (reply.status, reply.json)
    assert status >= 400


def test_a_link_for_own_data_does_not_show_the_models_numbers(worker):
    status, body = worker.ask("roc", "data=own")
    assert (status, list(json.loads(body))) == (410, ["error"])


def test_a_fault_in_a_figure_is_answered_as_on_the_server(monkeypatch, capsys):
    monkeypatch.setattr(answers, "read_frame", lambda *_: 1 / 0)
    status, body = answers.answer("frames", "roc", "")
    assert (status, json.loads(body)) == (500, {"error": BUG})
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_loading_reports_progress_keeps_early_requests_and_is_small(runtime, browser):
    with started(browser, runtime.files, runtime.worker) as worker:
        assert worker.ask("roc", "threshold=2")[0] == 200
        *progress, ready, answer = worker.heard()
        assert (ready["type"], answer["type"]) == ("ready", "answer")
        loaded = [message["loaded"] for message in progress]
        assert loaded == sorted(loaded)
        assert (loaded[0], loaded[-1]) == (0, progress[0]["total"])
        fetched = [runtime.files[name] for name in worker.asked if name]
        assert len(fetched) == len(set(fetched))
        assert sum(len(gzip.compress(content, 1)) for content in fetched) < 9_500_000

        # What no figure needs is there all the same, compiled modules included.
        spares = named(runtime, "spares")
        assert worker.run("import colorsys, numpy; float(numpy.fft.fft([1, 2])[0].real)") == 3
        assert "ModuleNotFoundError" in worker.run("import pandas")
        assert worker.asked.count(spares) == 1


@pytest.mark.parametrize(
    ("part", "content", "reason"),
    [
        ("python-", None, "status 404"),
        ("libraries-", None, "status 404"),
        ("pyodide-glue-", None, "pyodide-glue-"),
        ("figurebook-", b"<!doctype html>Log in to continue", "figurebook-"),
        ("python-", gzip.compress(b"not for this browser"), "WebAssembly"),
    ],
    ids=["no-python", "no-libraries", "no-script", "damaged", "cannot-compile"],
)
def test_a_failure_to_load_is_reported_once_with_its_reason(part, content, reason, runtime, browser):
    with started(browser, {**runtime.files, named(runtime, part): content}, runtime.worker) as worker:
        outcome = worker.outcome()
        assert outcome["type"] == "failed"
        assert reason in outcome["reason"]
        assert worker.heard()[-1] == outcome
