"""`dashboard()` inside an app that Panel's own server runs."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsing import use_tool
from hosting.driving import drag, expect_painted, expect_precision, field, free_port, wait_for_port
from playwright.sync_api import expect


@pytest.fixture
def host():
    port, apps = free_port(), [Path(__file__).with_name(name) for name in ("panel_app.py", "stuck_app.py")]
    options = ["--address", "127.0.0.1", "--port", str(port), "--allow-websocket-origin", f"127.0.0.1:{port}"]
    with subprocess.Popen([sys.executable, "-m", "panel", "serve", *apps, *options]) as process:
        try:
            wait_for_port(port, process)
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


def test_two_dashboards_are_independent_and_bound_both_ways(host, page):
    hosts = set()
    page.on("request", lambda request: request.url.startswith("http") and hosts.add(urlsplit(request.url).netloc))
    page.goto(f"http://{host}/panel_app")
    first, second = page.locator(".figurebook").first, page.locator(".figurebook").nth(1)
    expect_painted(first)
    expect_precision(first, separation=2)

    first.locator("[data-input=threshold] .term").hover()
    expect(first.get_by_role("tooltip")).to_contain_text("Threshold:")

    threshold = drag(page, first, "threshold", 0.3, 0.6)
    expect_precision(first, 2, threshold)
    expect(page.get_by_text(f"Python has {threshold}")).to_be_visible()

    page.get_by_role("button", name="Set from Python").click()
    expect(field(first, "separation")).to_have_value("3")
    expect_precision(first, 3, threshold, 0.25)

    use_tool(first, "Pin")
    expect(first).to_have_class(re.compile("pinned"))
    field(first, "separation").fill("1")
    field(first, "separation").press("Enter")
    expect_precision(first, 1, threshold, 0.25)
    page.get_by_role("button", name="Set from Python").click()
    expect_precision(first, 3, threshold, 0.25)

    expect_painted(second)
    expect_precision(second, prevalence=0.5)
    expect_precision(second, threshold=drag(page, second, "threshold", 0.6, 0.4), prevalence=0.5)
    expect_precision(first, 3, threshold, 0.25)
    assert hosts == {host}


def test_a_move_is_answered_while_panels_write_queue_is_stuck(host, page):
    page.goto(f"http://{host}/stuck_app")
    expect_painted(figure := page.locator(".figurebook"))
    expect_precision(figure, threshold=drag(page, figure, "threshold", 0.3, 0.6))
