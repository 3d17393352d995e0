"""The Panel side of a dashboard: one visitor's inputs, as a `param` object bound to the page's controls."""

import logging
from collections import deque
from typing import Any

import param
from panel.custom import JSComponent

from figurebook.app.pages import assets
from figurebook.app.pages.figure import figure_markup
from figurebook.app.pages.templating import script_json
from figurebook.app.render.frames import Frame, difference, read_frame
from figurebook.app.server import work
from figurebook.app.state.inputs import State, StateError, input_texts, split_query, write_values
from figurebook.app.state.view import read_view
from figurebook.figures import load
from figurebook.figures.figure import AnyFigure
from figurebook.figures.inputs import declared

log = logging.getLogger(__name__)


class Session(JSComponent):
    """Answers a page's moves with the pieces that differ.

    Moves come as messages, which skip the 50 ms that Panel's widgets wait.
    """

    _esm = "export function render(detail) { dispatchEvent(new CustomEvent('figurebook-session', { detail })) }"

    def __init__(self, figure: AnyFigure, inputs: param.Parameterized, **params: Any) -> None:
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self.figure, self.inputs = figure, inputs
        self._sent: tuple[str | None, Frame] = (None, {})
        self._asked: str | None = None
        self._from_page: dict[str, str] | None = None
        self._from_python: deque[dict[str, str]] = deque(maxlen=256)
        inputs.param.watch(self._send_values, list(declared(figure.inputs)))

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        # Panel's own style sheets are not needed, and outside its server they would come from a CDN.
        return super()._get_properties(doc) | {"stylesheets": []}

    def _send_values(self, *_: object) -> None:
        if (texts := input_texts(self.inputs)) != self._from_page:
            self._from_python.append(texts)
            self._send_msg({"values": texts})

    def _follow_page(self, state: State) -> None:
        """Take the page's values, unless they only echo Python's, which may have moved on since."""
        texts = state.texts()
        while self._from_python:
            if self._from_python.popleft() == texts:
                return
        self._from_page = texts
        try:
            self.inputs.param.update({name: getattr(state.inputs, name) for name in texts})
        finally:
            self._from_page = None

    async def _handle_msg(self, data: Any) -> None:  # type: ignore[override]
        if "hello" in data:
            return self._send_values()
        self._asked = data["id"]
        try:
            state, frame = await work.frames.run(
                work.Priority.MOVE, read_frame, self.figure, split_query(data["query"])
            )
        except StateError as error:
            return self._send_msg({"id": data["id"], "error": str(error)})
        except Exception:
            log.exception("A frame of %s failed", self.figure.slug)
            return self._send_msg({"id": data["id"], "error": work.BUG})
        base, before = self._sent if data["base"] == self._sent[0] else (None, {})
        self._sent = data["id"], frame
        self._send_msg({"id": data["id"], "base": base, "pieces": difference(before, frame)})
        if self._asked == data["id"]:
            self._follow_page(state)


class Dashboard(Session):
    """A whole dashboard as one Panel object. Set or watch `inputs` to move it from Python, or to follow it."""

    markup = param.String(doc="HTML as JSON, since a notebook carries it inside a script element.")

    _esm = f"export const {{ render }} = {assets.script('notebook.js')};"


def dashboard(figure: str | AnyFigure, /, **values: object) -> Dashboard:
    """A figure's live dashboard, for Jupyter or for your own Panel app.

    `values` are what a link may hold: inputs, `preset`, `controls`, `charts` and `theme`.
    """
    figure = load(figure) if isinstance(figure, str) else figure
    view = read_view(figure, write_values(values), ignore_unknown=False).checked()
    theme = view.options.get("theme", "light")
    style, body = assets.asset("figurebook.css"), figure_markup(view, "notebook")
    markup = f'<style>{style}</style><div data-theme="{theme}">{body}</div>'
    return Dashboard(figure, view.state.inputs, markup=str(script_json(markup)), sizing_mode="stretch_width")
