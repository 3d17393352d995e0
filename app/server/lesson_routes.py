"""The routes of lessons: their pages, their images, and news of a save."""

import asyncio
import ipaddress
import time
from pathlib import PurePath
from urllib.parse import urlsplit

from figurebook.app.lessons import images
from figurebook.app.lessons.page import course_page, lesson_page
from figurebook.app.lessons.shelf import Edition, Held, Shelf
from figurebook.app.render.frames import to_json
from figurebook.app.server import work
from figurebook.app.server.handler import FOR_GOOD, HTML, JSON, Handler, Refused
from figurebook.app.server.routes import PageHandler

LOOK_SECONDS = 0.05
WAIT_SECONDS = 20


async def reload_on_save(shelf: Shelf) -> None:
    while True:
        await asyncio.sleep(LOOK_SECONDS if shelf.own else 5 * LOOK_SECONDS)
        for held in shelf.all.values():
            if held.is_stale():
                await work.in_thread(held.reread)


def _is_this_computer(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class LessonPage(PageHandler):
    gone = False

    def on_connection_close(self) -> None:
        self.gone = True

    @property
    def is_author(self) -> bool:
        """The browser is on this computer, with no proxy between."""
        request = self.request
        proxied = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
        hosts = (request.remote_ip or "", urlsplit(f"//{request.host}").hostname or "")
        return not proxied and all(map(_is_this_computer, hosts))

    async def get(self, name: str) -> None:
        if not (held := self.site.shelf.all.get(name)):
            known = ", ".join(self.site.shelf.all)
            raise Refused(404, f"There is no lesson {name[:60]!r}." + f" The lessons are {known}." * bool(known))
        if not held.edition.seen:
            await work.in_thread(held.opened)
        if (seen := self.texts().get("seen")) is not None:
            return await self.send_news(held, seen)
        edition, root = held.edition, self.root
        if not (lesson := edition.lesson):
            raise Refused(500, "\n".join(map(str, edition.mistakes)) if self.is_author else "This lesson has mistakes.")

        def make() -> bytes:
            return work.zipped(lesson_page(lesson, root, version=edition.version))

        body = await self.site.answers.get(f"lesson {name} {edition.version} {root}", lambda: work.in_thread(make))
        self.send_zipped(body, HTML, "no-cache")

    async def send_news(self, held: Held, seen: str) -> None:
        """Only the author's request waits for a change, and only the author is told of mistakes."""
        self.clear_header("Access-Control-Allow-Origin")
        until = time.monotonic() + WAIT_SECONDS * self.is_author
        while held.edition.seen == seen and time.monotonic() < until and not self.gone:
            await asyncio.sleep(LOOK_SECONDS / 2)
        self.send(to_json(_news(held.edition, self.is_author)), JSON)


class Course(PageHandler):
    async def get(self) -> None:
        shelf, root = self.site.shelf, self.root

        def make() -> bytes:
            lessons = (held.opened().lesson for held in (shelf.own or shelf.all).values())
            return work.zipped(course_page(list(filter(None, lessons)), root))

        self.send_zipped(await work.in_thread(make), HTML, "no-cache")


def _news(edition: Edition, author: bool) -> dict[str, object]:
    mistakes = [str(mistake).encode(errors="replace").decode() for mistake in edition.mistakes if author]
    return {"version": edition.version, "seen": edition.seen, "author": author, "mistakes": mistakes, "warnings": []}


class LessonImage(Handler):
    def get(self, name: str) -> None:
        if (content := self.site.shelf.image(name)) is None:
            raise Refused(404, "There is no such image.")
        self.set_header("Content-Security-Policy", "sandbox; default-src 'none'; img-src data:")
        self.send(content, images.TYPES[PurePath(name).suffix], FOR_GOOD)
