"""`figurebook build LESSON.md`, on a plain file host."""

from pathlib import Path

from built_sites import file_host, hold_python, wait_for_python
from playwright.sync_api import expect
from workers import require_runtime

from figurebook.app.cli import main

LESSON = Path(__file__).parents[1] / "app" / "lessons" / "version-1" / "screening.md"


def test_a_built_lesson_is_read_before_python_comes_and_is_live_after(tmp_path, page):
    require_runtime()
    assert main(["build", str(LESSON), "-o", str(site := tmp_path / "course")]) == 0
    assert (site / "base-rate").is_dir() and not (site / "roc").exists()
    failed = []
    page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    release = hold_python(page)
    with file_host(tmp_path) as url:
        page.goto(f"{url}/course/")
        page.get_by_role("link", name="Screening for a rare illness", exact=True).click()
        section = page.locator("#a-rare-illness")
        section.get_by_text("make it rarer").click()
        expect(section.locator(".computing")).to_be_attached()
        expect(section.locator("[data-live=ppv] span")).to_be_hidden()  # It would be the old number.
        last = page.locator(".exercise").last
        last.get_by_role("textbox", name="answer").fill("1 in 4")
        last.get_by_role("button", name="Check").click()
        expect(last.locator(".verdict")).to_have_text("Right.")
        release()
        wait_for_python(section)
        expect(section.locator("[data-live=ppv]").get_by_text("0.827%")).to_be_visible()
        assert (len(page.workers), failed) == (1, [])


def test_a_mistake_writes_nothing(tmp_path, capsys):
    (path := tmp_path / "a.md").write_text("{{ ppv }}")
    assert main(["build", str(path), "-o", str(tmp_path / "site")]) == 2
    assert "a.md:1: {{ ppv }}" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()
