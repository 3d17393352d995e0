"""The routes that play, open and save lectures."""

import orjson

from figurebook.app.lessons.lecture import Lecture, Step, read_lecture, shipped_lectures, write_lecture
from figurebook.app.lessons.slides import lecture_page
from figurebook.app.pages import assets
from figurebook.app.render.frames import to_json
from figurebook.app.server import work
from figurebook.app.server.handler import HTML, JSON, Handler, Refused
from figurebook.app.server.routes import PageHandler


class LecturePage(PageHandler):
    async def get(self) -> None:
        name = self.texts().get("lecture", "")
        lectures = {"": self.site.lecture, "draft": None, **await work.in_thread(shipped_lectures)}
        if name not in lectures:
            raise Refused(404, f"There is no lecture {name[:60]!r}. The lectures are {', '.join(list(lectures)[1:])}.")
        self.send(lecture_page(lectures[name], self.root, assets.served(self.root)), HTML)


class OpenLecture(Handler):
    """From a lecture file to the steps that a page keeps."""

    async def post(self) -> None:
        try:
            lecture = await self.site.reading.run(len(self.request.body), read_lecture, self.request.body, "The file")
        except ValueError as error:
            raise Refused(400, str(error)) from None
        self.send(to_json(lecture), JSON)


def _file_for(body: bytes) -> str:
    try:
        draft = orjson.loads(body)
        steps = tuple(Step(*(str(step[name]) for name in ("figure", "caption", "query"))) for step in draft["steps"])
        title = str(draft["title"])
    except (ValueError, KeyError, TypeError):
        raise ValueError("This is not a list of lecture steps.") from None
    return write_lecture(Lecture(title, steps))


class SaveLecture(Handler):
    """From the steps that a page keeps to a lecture file."""

    async def post(self) -> None:
        try:
            self.send(
                await self.site.reading.run(len(self.request.body), _file_for, self.request.body), "application/toml"
            )
        except ValueError as error:
            raise Refused(400, str(error)) from None
