"""What visitors have uploaded: in memory only, under one cap, and dropped soon after they stop looking at it."""

import asyncio
import ctypes
import gc
import sys
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from figurebook.app.state.own_data import Loaded

if TYPE_CHECKING:
    from figurebook.app.predictions import Table

MOST_BYTES = 4 * 10**9
KEPT_SECONDS = 180
"""An open page renews this. A background tab may do so only once a minute."""
BETWEEN_PAGES_SECONDS = 20
"""How long earlier data outlasts the page that showed it, so that a reload or a link still finds it."""
STALLED_SECONDS = 30
"""An upload that sends nothing for this long is given up."""
_OVERHEAD = 200_000
"""Counted for each entry however small its file, so that the cap also bounds their number."""


class Full(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The server has no room for more data just now. Try again in a few minutes, or a smaller file."
        )


@dataclass
class VisitorData:
    """One visitor's data of one kind: the newest, and any earlier data that a tab still shows."""

    loaded: dict[str, Loaded] = field(default_factory=dict)
    """By tag, oldest first."""
    pending: "Table | None" = None
    """A file that waits for the answer to a question."""
    progress: float | None = None
    seen: float = field(default_factory=time.monotonic)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a file joins others."""
    _claims: dict[tuple[str, str], float] = field(default_factory=dict)
    """Until when each tag is wanted by each page."""

    @property
    def nbytes(self) -> int:
        return _OVERHEAD + sum(part.nbytes for part in (*self.loaded.values(), self.pending) if part)

    @property
    def earlier(self) -> list[str]:
        return list(self.loaded)[:-1]

    def find(self, tag: str = "") -> Loaded | None:
        """With no tag, the newest."""
        loaded = self.loaded.get(tag or next(reversed(self.loaded), ""))
        if loaded and tag:
            self.claim(tag, "", BETWEEN_PAGES_SECONDS)
        return loaded

    def claim(self, tag: str, page: str, seconds: float) -> None:
        if tag in self.loaded:
            self._claims[tag, page] = time.monotonic() + seconds

    def unclaimed(self) -> list[str]:
        now = time.monotonic()
        self._claims = {key: until for key, until in self._claims.items() if until > now}
        claimed = {tag for tag, _ in self._claims}
        return [tag for tag in self.earlier if tag not in claimed]


@dataclass
class Uploads:
    most_bytes: int = MOST_BYTES
    kept_seconds: float = KEPT_SECONDS
    stalled_seconds: float = STALLED_SECONDS
    arriving: int = 0
    """Bytes that have come of files not yet read."""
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

    @property
    def _room(self) -> int:
        return self.most_bytes - self.arriving - sum(entry.nbytes for entry in self._entries.values())

    def require_room(self, more: int) -> None:
        if more > self._room:
            raise Full

    def add(self, entry: VisitorData, loaded: Loaded) -> None:
        """Makes this the visitor's newest data. If room is short, their own earlier data gives way."""
        self.require_room(_OVERHEAD + loaded.nbytes - entry.nbytes)
        entry.loaded[loaded.tag], entry.pending = loaded, None
        for tag in entry.earlier:
            if self._room < 0:
                self._drop(entry, tag)

    def set_pending(self, entry: VisitorData, table: "Table | None") -> None:
        self._dropped |= entry.pending not in (None, table)
        entry.pending = None
        if table:
            self.require_room(table.nbytes)
            entry.pending = table

    def remove(self, visitor: str, kind: str) -> None:
        self._dropped |= self._entries.pop((visitor, kind), None) is not None

    def sweep(self) -> None:
        oldest = time.monotonic() - self.kept_seconds
        for key in [key for key, entry in self._entries.items() if entry.seen < oldest]:
            self.remove(*key)
        for entry in self._entries.values():
            for tag in entry.unclaimed():
                self._drop(entry, tag)
        if self._dropped:
            # A figure made for some data has reference cycles, which only a collection frees.
            gc.collect()
            _give_back()
            self._dropped = False

    def _drop(self, entry: VisitorData, tag: str) -> None:
        del entry.loaded[tag]
        self._dropped = True


def _give_back() -> None:
    """glibc keeps freed memory for the process until it is asked to return it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
