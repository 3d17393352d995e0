"""examples/mkdocs, built by its README's commands and served from another origin than figurebook's."""

import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import indent
from threading import Thread
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from built_sites import wait_for_python
from hosting.driving import drag, eventually, expect_painted, expect_precision, field
from playwright.sync_api import expect
from serving import Server
from workers import require_runtime

EXAMPLE = Path(__file__).parents[2] / "examples" / "mkdocs"
MODULES = {"figurebook": "figurebook.app", "mkdocs": "mkdocs"}


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def course(server, tmp_path_factory):
    require_runtime()
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("course") / "mkdocs")
    index = folder / "docs" / "index.md"
    index.write_text(index.read_text().replace("http://127.0.0.1:5006", server.url))
    for line in re.search(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)[1].splitlines():
        program, *words = shlex.split(line)
        subprocess.run([sys.executable, "-m", MODULES[program], *words], cwd=folder, check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder / "site")) as files:
        Thread(target=files.serve_forever).start()
        yield f"http://localhost:{files.server_port}"
        files.shutdown()


def open_figure(page, url):
    """The framed figure, and a set that collects the hosts asked."""
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    page.goto(url)
    figure = page.frame_locator("iframe").locator(".figurebook")
    expect_painted(figure)
    eventually(lambda: figure.evaluate("() => document.documentElement.scrollHeight <= innerHeight"))  # It fits.
    return figure, hosts


def test_the_live_embed_works_from_another_origin(course, server, page):
    figure, hosts = open_figure(page, course)
    expect_precision(figure, separation=2)
    expect_precision(figure, separation=2, threshold=drag(page, figure, "threshold", 0.3, 0.6))
    assert hosts == {urlsplit(course).netloc, urlsplit(server.url).netloc}
    assert page.context.cookies() == []


def test_the_export_needs_only_the_course_site(course, page):
    figure, hosts = open_figure(page, f"{course}/exported/")
    prevalence = drag(page, figure, "prevalence", 0.3, 0.8)
    threshold = drag(page, figure, "threshold", 0.3, 0.6)
    assert field(figure, "prevalence").input_value() == f"{100 * prevalence:g}%"
    separation = float(figure.locator(".fixed", has_text="Separation").locator("b").text_content())
    expect_precision(figure, separation, threshold, prevalence)
    assert hosts == {urlsplit(course).netloc}


def test_the_plugins_blocks_need_only_the_course_site(course, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    page.goto(f"{course}/exercises/")
    goal, result = page.locator(".exercise").all()
    wait_for_python(page)
    typed = page.locator("[data-input=threshold] .typed")
    typed.fill("3")
    typed.press("Enter")
    expect(page.locator("figcaption")).to_contain_text("92.9%")  # 0.1 Φ(−1) / (0.1 Φ(−1) + 0.9 Φ(−3))
    expect(goal.locator(".verdict")).to_have_text("Right.")
    result.get_by_role("textbox", name="answer").fill("9/98")
    result.get_by_role("button", name="Check").click()
    expect(result.locator(".verdict")).to_have_text("Right.")
    assert hosts - {""} == {urlsplit(course).netloc}
    assert "Of 1,000 people" not in page.request.get(f"{course}/search/search_index.json").text()


def build(folder, text):
    (folder / "docs").mkdir()
    (folder / "docs" / "index.md").write_text(text)
    (folder / "mkdocs.yml").write_text("site_name: A\nplugins: [figurebook]\n")
    return subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=folder, capture_output=True, text=True)


def test_a_mistake_stops_the_build_and_names_its_line(tmp_path):
    done = build(tmp_path, "---\ntitle: A\n---\n\n{{ not ours }}\n\n```exercise\nask = 'a'\nanswer = true\n```\n")
    assert done.returncode
    assert "index.md:9: answer: it must be" in done.stderr


def test_a_block_may_be_in_a_list_or_only_quoted(tmp_path):
    block = "```exercise\nask = 'Two?'\nanswer = 2\n```\n"
    done = build(tmp_path, f"1.  First\n\n{indent(block, '    ')}\n2.  Second\n\n````\n{block}````\n")
    assert done.returncode == 0, done.stderr
    page = BeautifulSoup((tmp_path / "site" / "index.html").read_text(encoding="utf-8"), "html.parser")
    assert len(page.select(".exercise")) == len(page.select("ol > li:first-child .exercise")) == 1
    assert block in page.select_one("pre").text
    assert (tmp_path / "site" / page.select_one("script[src$='lesson.js']")["src"]).is_file()
