"""A lecture as a folder that runs with no server."""

import re
from pathlib import Path

from tqdm import tqdm

from figurebook.app.export import single_file
from figurebook.app.export.output import Folder
from figurebook.app.lessons.lecture import Lecture
from figurebook.app.lessons.slides import lecture_page
from figurebook.app.pages import assets
from figurebook.app.pages.figure import figure_markup
from figurebook.app.render.frames import to_json

_UNRECORDED = {
    "index.html": rb'<!doctype html>\s+<html lang="en" data-theme="auto" data-remember="1">.* figurebook</title>'
    rb'.*<script defer src="scripts/[0-9a-f]{12}/figurebook\.js"></script>\s+</head>\s+<body>\s+<main id="lecture">'
    rb".*</main>\s+</body>\s+</html>\s*",
    "scripts/step-*.js": rb'figurebook\.steps\[\d+\] = ".*',
}
"""How to know a lecture that was exported without a record of its files. Other pages may share its other scripts."""


def _unrecorded_files(folder: Path) -> list[str]:
    return [
        path.relative_to(folder).as_posix()
        for names, content in _UNRECORDED.items()
        for path in folder.glob(names)
        if path.is_file() and re.fullmatch(content, path.read_bytes(), re.DOTALL)
    ]


def export_lecture(lecture: Lecture, path: Path, steps: int) -> Path:
    """Write index.html, the scripts, and a file for each step. Returns the page to open."""
    folder = Folder(path, "lecture", _unrecorded_files(path))
    folder.require_free(["index.html"])
    views = [step.view(present="1") for step in lecture.steps]
    grids = [single_file.grid_for(view, single_file.default_vary(view), steps) for view in views]
    for view, grid in zip(views, grids, strict=True):
        single_file.require_within_limits(view, grid)
    # Apart from where `export --scripts` would put them, since the next export removes these.
    scripts = f"scripts/lecture-{assets.build()}"
    shared, tags = single_file.shared_assets(scripts)
    files = {f"{scripts}/{name}": content for name, content in shared.items()}
    progress = tqdm(zip(views, grids, strict=True), total=len(views), desc="Lecture", unit=" steps", delay=1)
    for number, (view, grid) in enumerate(progress, 1):
        # A page opened from a disk may load scripts, but may not fetch anything.
        markup = str(figure_markup(view, "export", "", single_file.store(view, grid)))
        files[f"scripts/step-{number}.js"] = f"figurebook.steps[{number}] = {to_json(markup)};\n".encode()
    folder.write(files | {"index.html": lecture_page(lecture, "", tags).encode()})
    return path / "index.html"
