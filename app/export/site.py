"""The book as files for a plain host, at the server's addresses. Python runs in the reader's browser."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from figurebook.app.export.output import Folder
from figurebook.app.export.runtime.files import Runtime, runtime_files
from figurebook.app.lessons.lecture import SHIPPED
from figurebook.app.lessons.model import IMAGES, Lesson
from figurebook.app.lessons.page import course_page, lesson_page
from figurebook.app.lessons.shelf import book_lessons, open_all
from figurebook.app.lessons.slides import lesson_slides
from figurebook.app.pages import assets, element
from figurebook.app.pages.controls import Kind
from figurebook.app.pages.figure import figure_page
from figurebook.app.pages.gallery import gallery_page
from figurebook.app.pages.templating import render
from figurebook.app.render.frames import read_frame, to_json
from figurebook.app.state.view import read_view
from figurebook.figures import SLUGS, load
from figurebook.figures.figure import AnyFigure

Files = dict[str, bytes]

_RUNTIME = "runtime/"
_LESSON = "learn/{}/index.html"
_SLIDES = "learn/{}/slides.html"
"""Where a lesson's page sends `?present=1`."""
_PAGES: Mapping[Kind, str] = {"dashboard": "{}/index.html", "embed": "embed/{}/index.html"}


def root_of(page: str) -> str:
    """The site's top level, from a page such as "embed/roc/index.html"."""
    return "../" * page.count("/") or "./"


def page_tags(root: str, *, of_a_figure: bool = False) -> assets.Tags:
    """For any page of a built site. It adds a missing final slash, on which relative links depend."""
    head, tail = (render("built.html", part=part, of_a_figure=of_a_figure) for part in ("head", "tail"))
    return assets.Tags(head + assets.served(root, plots=of_a_figure).head, tail)


def asset_files() -> Files:
    return {assets.folder("") + name: assets.asset(name).encode() for name in assets.NAMES if name != "panel.js"}


@dataclass(frozen=True)
class StaticSite:
    runtime: Runtime

    @property
    def worker(self) -> str:
        """What the markup of each figure names as its source of frames."""
        return _RUNTIME + self.runtime.worker

    @property
    def licences(self) -> str:
        return _RUNTIME + next(name for name in self.runtime.files if name.startswith("licences"))

    def files(self, figures: Iterable[AnyFigure]) -> Files:
        """All but a front page: the scripts, Python, and each figure's pages, element and stored frames."""
        texts = {element.SCRIPT: element.element_script()}
        for figure in figures:
            texts |= self._pages(figure) | _stored_frames(figure)
        python = {_RUNTIME + name: content for name, content in self.runtime.files.items()}
        return asset_files() | {name: text.encode() for name, text in texts.items()} | python

    def _pages(self, figure: AnyFigure) -> dict[str, str]:
        view = read_view(figure, {})
        pages: dict[str, str] = {f"{assets.folder('')}{figure.slug}.html": element.element_markup(figure, self.worker)}
        for kind, pattern in _PAGES.items():
            root = root_of(name := pattern.format(figure.slug))
            tags = page_tags(root, of_a_figure=True)
            pages[name] = figure_page(view, kind, root, tags, complete=True, worker=self.worker)
        return pages


def _stored_frames(figure: AnyFigure) -> dict[str, str]:
    """Where worker-source.js looks for the default and each preset."""
    states = {f"/{preset.name}": {"preset": preset.name} for preset in figure.presets} | {"": dict[str, str]()}
    folder = f"frames/{assets.build()}/{figure.slug}"
    return {f"{folder}{name}.json": to_json(read_frame(figure, texts)[1]) for name, texts in states.items()}


def _slash_script(*, of_a_lesson: bool = False) -> str:
    return render("built.html", part="head", of_a_figure=False, of_a_lesson=of_a_lesson)


def _lesson_files(lesson: Lesson, worker: str, home: str) -> Files:
    root = root_of(_LESSON.format(lesson.name))
    pages = {
        _LESSON: lesson_page(lesson, root, worker=worker, head=_slash_script(of_a_lesson=True), home=home),
        _SLIDES: lesson_slides(lesson, root, assets.served(root, plots=bool(lesson.figures)), worker=worker),
    }
    images = {IMAGES + image: content for image, content in lesson.images.items()}
    return {name.format(lesson.name): page.encode() for name, page in pages.items()} | images


def build_site(path: Path, lessons: Sequence[Lesson] = ()) -> Files:
    """Writes these lessons and their figures, or with none the whole book. Returns what it wrote."""
    is_book, folder = not lessons, Folder(path, "site")
    lessons = lessons or open_all(book_lessons())
    figures = {*(map(load, SLUGS) if is_book else ()), *(block.figure for each in lessons for block in each.figures)}
    pages = [pattern.format(figure.slug) for pattern in _PAGES.values() for figure in figures]
    folder.require_free(["index.html", element.SCRIPT, *pages, *(_LESSON.format(each.name) for each in lessons)])
    site = StaticSite(runtime_files()) if figures else None
    files = site.files(figures) if site else asset_files()
    for lesson in lessons:
        files |= _lesson_files(lesson, site.worker if site else "", "figurebook" if is_book else "Lessons")
    for name in ("index.html", "learn/index.html") if lessons else ():
        licences = root_of(name) + site.licences if site else ""
        files[name] = course_page(lessons, root_of(name), head=_slash_script(), licences=licences).encode()
    if site and is_book:
        files["index.html"] = gallery_page(
            [each for each in lessons if each.name in SHIPPED], page_tags("./"), licences=site.licences
        ).encode()
    folder.write(files)
    return files
