"""A lecture as a folder that runs with no server."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup
from tqdm import tqdm

from figurebook.app.export import single_file
from figurebook.app.export.output import Folder
from figurebook.app.lessons.model import FigureBlock, Lesson, Section, rooted
from figurebook.app.lessons.slide_layout import on_slide
from figurebook.app.lessons.slides import block_html, slides_of, slides_page
from figurebook.app.pages import assets
from figurebook.app.pages.figure import figure_markup
from figurebook.app.pages.templating import script_json
from figurebook.app.render.frames import to_json
from figurebook.app.state.inputs import read_state
from figurebook.app.state.view import View

_MOST_CHAINED = 8
"""Settings of one figure, past which a link is stored only as it acts on the block's own values."""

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


def _link_settings(section: Section, block: FigureBlock) -> list[dict[str, str]]:
    """What each link on the slide sets in this figure."""
    words, figures = on_slide(section)
    parts = [section.heading, *map(block_html, words), *(each.caption for each in figures)]
    found = re.findall(f'data-figure="{block.number}" data-sets="([^"]*)"', "".join(parts))
    return [json.loads(html.unescape(text)) for text in found]


@dataclass(frozen=True)
class _Plan:
    grid: single_file.Grid
    linked: Sequence[dict[str, str]]
    """The settings of other inputs that links can reach, each of which needs the whole grid again."""


def _plan(section: Section, block: FigureBlock, steps: int) -> _Plan:
    view, links = block.view(), _link_settings(section, block)
    grid = dict(single_file.grid_for(view, single_file.default_vary(view), steps))
    for name, stops in grid.items():
        if more := {link[name] for link in links if name in link} - {*stops}:
            grid[name] = sorted({*stops, *more}, key=float)
    single_file.require_within_limits(view, grid)
    reached = [{name: text for name, text in view.state.texts().items() if name not in grid}]
    for number, before in enumerate(reached):  # It grows, by one link after another.
        for link in links:
            after = {name: link.get(name, text) for name, text in before.items()}
            if after not in reached and (not number or len(reached) < _MOST_CHAINED):
                reached.append(after)
    return _Plan(grid, reached[1:])


def _stored_figure(block: FigureBlock, view: View, plan: _Plan) -> Markup:
    live = ",".join(block.live)
    linked = []
    for sets in plan.linked:
        other = replace(view, state=read_state(block.figure, view.state.texts() | sets))
        if not other.state.problems:
            linked.append({"sets": sets, "frames": single_file.store(other, plan.grid, live=live).frames})
    markup = figure_markup(view, "export", "", single_file.store(view, plan.grid, live=live))
    return markup + Markup('<script type="application/json" class="linked">{}</script>').format(script_json(linked))


def export_lecture(lesson: Lesson, path: Path, steps: int) -> Path:
    """Write index.html, the scripts, and a file for each figure. Returns the page to open."""
    folder = Folder(path, "lecture", _unrecorded_files(path))
    folder.require_free(["index.html"])
    plans = {block.number: _plan(each, block, steps) for each in lesson.sections for block in on_slide(each)[1]}
    # Apart from where `export --scripts` would put them, since the next export removes these.
    scripts = f"scripts/lecture-{assets.build()}"
    shared, tags = single_file.shared_assets(scripts)
    files = {f"{scripts}/{name}": content for name, content in {**shared, **lesson.images}.items()}

    with tqdm(total=len(plans), desc="Lecture", unit=" figures", delay=1) as progress:

        def make(block: FigureBlock, view: View) -> Markup:
            # A page opened from a disk may load scripts, but may not fetch anything.
            name, markup = f"scripts/step-{block.number}.js", _stored_figure(block, view, plans[block.number])
            files[name] = f"figurebook.steps[{block.number}] = {to_json(str(markup))};\n".encode()
            progress.update()
            return Markup('<div data-script="{}" data-number="{}"></div>').format(name, block.number)

        page = slides_page(lesson.title, slides_of(lesson, make), "", tags)
    folder.write(files | {"index.html": rooted(page, "", lambda image: f"{scripts}/{image}").encode()})
    return path / "index.html"
