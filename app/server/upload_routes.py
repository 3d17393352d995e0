"""The routes by which a visitor loads, changes, renews and removes their own data."""

import secrets
from collections.abc import Callable
from typing import Any

import orjson
from tornado.web import stream_request_body

from figurebook.app import predictions
from figurebook.app.pages.report import report_page
from figurebook.app.predictions.limits import check_bytes
from figurebook.app.predictions.table import EXAMPLE_CREDIT
from figurebook.app.render.frames import to_json
from figurebook.app.server.handler import GONE, HTML, JSON, VISITOR, Handler, Refused
from figurebook.app.server.uploads import VisitorData
from figurebook.app.state import own_data
from figurebook.figures.figure import FileKind

_NO_COOKIE = "This browser did not send figurebook's cookie, which keeps your data apart from others'. Allow cookies."


def _options(table: predictions.Table, chosen: dict[str, Any]) -> dict[str, object]:
    """What the page offers for each part of the choice."""
    sheet = table.sheets.get(chosen.get("sheet") or "", next(iter(table.sheets.values())))
    labels = [chosen[name] for name in ("positive", "negative") if chosen.get(name)]
    return {
        "sheet": list(table.sheets),
        "label": sheet.label_options,
        "scores": [name for name in sheet.score_options if name != chosen.get("label")],
        "positive": labels,
    }


class DataHandler(Handler):
    @property
    def kind(self) -> FileKind:
        """The kind of file that the address names."""
        for figure in own_data.figures_taking(self.path_args[0]):
            if kind := own_data.kind_of(figure):
                return kind
        raise Refused(404, "No figure takes this kind of data.")

    def require_own_page(self) -> str:
        """The visitor's id, for a request from one of this server's own pages."""
        origin = self.request.headers.get("Origin")
        if origin and origin.partition("://")[2] != self.request.host:
            raise Refused(403, "Data can be loaded only from this server's own pages.")
        if not self.visitor:
            raise Refused(400, _NO_COOKIE)
        return self.visitor

    def send_status(self, entry: VisitorData | None, **more: object) -> None:
        status: dict[str, object] = {"progress": entry and entry.progress}
        if entry and (loaded := entry.loaded):
            status |= {"tag": loaded.tag, "description": loaded.description, "notes": loaded.notes}
            if loaded.selection:
                status |= {"chosen": loaded.summary, "options": _options(loaded.selection.table, dict(loaded.summary))}
        self.send(to_json(status | more), JSON)

    async def choose(self, entry: VisitorData, table: predictions.Table, choice: dict[str, Any]) -> None:
        """Take a choice of columns. Until one succeeds, the previous data stays."""
        try:
            selection = await self.site.reading.run(lambda: predictions.choose(table, **choice))
        except predictions.DataError as error:
            current = entry.loaded and entry.loaded.selection
            self.site.uploads.replace(entry, entry.loaded, None if current and current.table is table else table)
            options = _options(table, choice)
            if isinstance(error, predictions.Question):
                asked = {"question": error.question, "options": options | {error.setting: error.options}}
                return self.send_status(entry, chosen=choice, **asked)
            return self.send_status(entry, chosen=choice, options=options, problem=str(error))
        self.site.uploads.replace(entry, own_data.from_selection(selection), None)
        self.send_status(entry)

    async def refusing(self, attempt: Callable[[], Any]) -> None:
        try:
            await attempt()
        except ValueError as error:
            raise Refused(400, str(error)) from None


class Data(DataHandler):
    def get(self, kind: str) -> None:
        if not self.visitor:
            path, secure = f"{self.settings['prefix']}/", self.request.headers.get("X-Forwarded-Proto") == "https"
            self.set_cookie(VISITOR, secrets.token_urlsafe(24), path=path, httponly=True, samesite="Lax", secure=secure)
        entry = self.site.uploads.find(self.visitor, self.kind.name)
        self.send_status(entry, example=EXAMPLE_CREDIT)

    def delete(self, kind: str) -> None:
        self.site.uploads.remove(self.require_own_page(), self.kind.name)
        self.send_status(None)

    async def put(self, kind: str) -> None:
        """Change the choice of columns, of the file that waits if `pending` is given."""
        entry = self.site.uploads.find(self.require_own_page(), self.kind.name)
        selection = entry and entry.loaded and entry.loaded.selection
        table = entry and (entry.pending if "pending" in self.texts() else selection and selection.table)
        if not entry or not table:
            raise Refused(410, GONE)
        try:
            given = orjson.loads(self.request.body)
            choice: dict[str, Any] = {
                name: str(given[name]) for name in ("sheet", "label", "positive") if given.get(name)
            }
            choice |= {"scores": [str(name) for name in given.get("scores", ())], "logits": bool(given.get("logits"))}
        except (ValueError, AttributeError, TypeError):
            raise Refused(400, "This is not a choice of columns.") from None
        await self.refusing(lambda: self.choose(entry, table, choice))


@stream_request_body
class Upload(DataHandler):
    _reserved = 0

    def prepare(self) -> None:
        """Refuse a file that is too large before any of it arrives."""
        self.require_own_page()
        length = self.request.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdigit()):
            raise Refused(411, "An upload must state its size.")
        try:
            if self.kind.name == own_data.PREDICTIONS:
                check_bytes(int(length))
            own_data.check_size(self.kind, self.texts().get("name", "The file")[:200], int(length))
            self.site.uploads.require_room(int(length))
        except ValueError as error:
            raise Refused(413, str(error)) from None
        self._chunks: list[bytes] = []
        self._reserved = int(length)
        self.site.uploads.arriving += self._reserved
        self.request.connection.set_max_body_size(self._reserved)  # type: ignore[union-attr]

    def data_received(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def on_finish(self) -> None:
        self.site.uploads.arriving -= self._reserved
        self._reserved, self._chunks = 0, []

    def on_connection_close(self) -> None:
        self.on_finish()
        super().on_connection_close()

    async def post(self, kind: str) -> None:
        await self.refusing(self._predictions if self.kind.name == own_data.PREDICTIONS else self._own_kind)

    def _file(self) -> tuple[str, bytes]:
        content, self._chunks = b"".join(self._chunks), []
        return self.texts().get("name", "upload")[:200], content

    async def _predictions(self) -> None:
        entry = self.site.uploads.hold(self.visitor, "predictions")

        def report(share: float) -> None:
            entry.progress = share

        try:
            if "example" in self.texts():
                table = await self.site.reading.run(predictions.read_example)
            else:
                table = await self.site.reading.run(predictions.read_table, *self._file(), report)
        finally:
            entry.progress = None
        await self.choose(entry, table, {})

    async def _own_kind(self) -> None:
        entry = self.site.uploads.hold(self.visitor, self.kind.name)
        name, content = self._file()

        def join() -> own_data.Loaded:
            loaded = own_data.with_file(self.kind, entry.loaded, name, content)
            for figure in own_data.figures_taking(self.kind.name):
                loaded.shown_by(figure)
            return loaded

        # The next file's turn comes only after this one is held, so files sent together all join.
        self.site.uploads.replace(entry, await self.site.reading.run(join), None)
        self.send_status(entry)


class Report(DataHandler):
    async def get(self) -> None:
        entry = self.site.uploads.find(self.visitor, "predictions")
        if not entry or not (loaded := entry.loaded):
            raise Refused(410, GONE)

        async def attempt() -> None:
            page = await self.site.files.run(report_page, loaded, self.texts())
            self.set_header("Content-Disposition", 'attachment; filename="report.html"')
            self.send(page, HTML)

        await self.refusing(attempt)
