"""A lecture as a folder that runs with no server."""

from pathlib import Path

from tqdm import tqdm

from figurebook.app.export import single_file
from figurebook.app.lessons.lecture import Lecture
from figurebook.app.lessons.slides import lecture_page
from figurebook.app.pages.figure import figure_markup
from figurebook.app.render.frames import to_json


def export_lecture(lecture: Lecture, folder: Path, steps: int) -> Path:
    """Write index.html, the scripts, and a file for each step. Returns the page to open."""
    page = folder / "index.html"
    if page.exists() and 'id="lecture"' not in page.read_text(encoding="utf-8", errors="replace"):
        raise ValueError(f"{page} exists and is not a lecture. Choose another folder.")
    views = [step.view(present="1") for step in lecture.steps]
    grids = [single_file.grid_for(view, single_file.default_vary(view), steps) for view in views]
    for view, grid in zip(views, grids, strict=True):
        single_file.require_within_limits(view, grid)
    tags = single_file.write_assets(folder / "scripts", page)
    progress = tqdm(zip(views, grids, strict=True), total=len(views), desc="Lecture", unit=" steps", delay=1)
    for number, (view, grid) in enumerate(progress, 1):
        # A page opened from a disk may load scripts, but may not fetch anything.
        markup = str(figure_markup(view, "export", "", single_file.store(view, grid)))
        script = f"figurebook.steps[{number}] = {to_json(markup)};\n"
        (folder / "scripts" / f"step-{number}.js").write_text(script, encoding="utf-8")
    page.write_text(lecture_page(lecture, "", tags), encoding="utf-8")
    return page
