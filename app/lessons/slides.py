"""The page that steps through a lecture."""

from figurebook.app.lessons.lecture import Lecture
from figurebook.app.pages import assets
from figurebook.app.pages.templating import render


def lecture_page(lecture: Lecture | None, root: str, tags: assets.Tags) -> str:
    """With no lecture, the page plays the steps collected in the browser. With no `root`, it is an exported one."""
    title = (lecture and lecture.title) or "Lecture"
    spec = {"root": root, "lecture": lecture}
    return render("lecture.html", title=f"{title} · figurebook", spec=spec, remember_theme=True, assets=tags)
