"""Every use of Panel's private names. Check this module, and bokeh-adapter.js, when Panel is upgraded."""

from typing import Any

from bokeh.document import Document
from panel.custom import JSComponent
from panel.io.state import set_curdoc

HANDOVER = "export function render(detail) { dispatchEvent(new CustomEvent('figurebook-session', { detail })) }"
"""The script of a component that shows nothing, and only gives its connection to bokeh-adapter.js."""

_NO_SESSION = Document()


class Channel(JSComponent):
    """A component that trades messages with its script. They skip the 50 ms that Panel's widgets wait."""

    _esm = HANDOVER

    def __init__(self, script: str, **params: Any) -> None:
        """`script` is an ES module that exports `render`."""
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self._script = script

    def send(self, message: dict[str, Any]) -> None:
        # Panel writes to the current session through a queue that can strand its last message (`_dispatch_msgs`).
        # To any other session, it writes through Bokeh, under the document's lock.
        with set_curdoc(_NO_SESSION):
            self._send_msg(message)

    async def receive(self, message: dict[str, Any]) -> None:
        raise NotImplementedError

    async def _handle_msg(self, data: Any) -> None:  # type: ignore[override]
        await self.receive(data)

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        # Panel's own style sheets are not needed, and outside its server they would come from a CDN.
        return super()._get_properties(doc) | {"esm": self._script, "stylesheets": []}
