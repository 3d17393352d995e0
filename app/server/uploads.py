"""What visitors have uploaded: in memory only, under one cap, and dropped soon after they stop looking at it."""

import gc
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from figurebook.app.state.own_data import Loaded

if TYPE_CHECKING:
    from figurebook.app.predictions import Table

MOST_BYTES = 4 * 10**9
KEPT_SECONDS = 180
"""An open page renews this. A background tab may do so only once a minute."""
_OVERHEAD = 200_000
"""Counted for each entry however small its file, so that the cap also bounds their number."""


class Full(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The server has no room for more data just now. Try again in a few minutes, or a smaller file."
        )


@dataclass
class VisitorData:
    """One visitor's data of one kind."""

    loaded: Loaded | None = None
    pending: "Table | None" = None
    """A file that waits for the answer to a question. Until then, `loaded` stays."""
    progress: float | None = None
    seen: float = field(default_factory=time.monotonic)

    @property
    def nbytes(self) -> int:
        return _OVERHEAD + sum(part.nbytes for part in (self.loaded, self.pending) if part)


@dataclass
class Uploads:
    most_bytes: int = MOST_BYTES
    kept_seconds: float = KEPT_SECONDS
    arriving: int = 0
    """Bytes of files on their way in."""
    _entries: dict[tuple[str, str], VisitorData] = field(default_factory=dict)
    _dropped: bool = False

    def find(self, visitor: str, kind: str) -> VisitorData | None:
        if entry := self._entries.get((visitor, kind)):
            entry.seen = time.monotonic()
        return entry

    def hold(self, visitor: str, kind: str) -> VisitorData:
        if not self.find(visitor, kind):
            self.require_room(_OVERHEAD)
        return self._entries.setdefault((visitor, kind), VisitorData())

    def require_room(self, more: int) -> None:
        if self.arriving + sum(entry.nbytes for entry in self._entries.values()) + more > self.most_bytes:
            raise Full

    def replace(self, entry: VisitorData, loaded: Loaded | None, pending: "Table | None") -> None:
        self.require_room(VisitorData(loaded, pending).nbytes - entry.nbytes)
        self._dropped |= entry.loaded not in (None, loaded)
        entry.loaded, entry.pending = loaded, pending

    def remove(self, visitor: str, kind: str) -> None:
        self._dropped |= self._entries.pop((visitor, kind), None) is not None

    def sweep(self) -> None:
        oldest = time.monotonic() - self.kept_seconds
        for key in [key for key, entry in self._entries.items() if entry.seen < oldest]:
            self.remove(*key)
        if self._dropped:
            # A figure made for some data has reference cycles, which only a collection frees.
            gc.collect()
            self._dropped = False
