"""Noticing that files have been saved."""

from collections.abc import Iterable
from pathlib import Path

Stamps = dict[Path, object]


def _stamp(path: Path) -> object:
    """Found by name each time, since many editors save by renaming a new file over the old."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def stamps(paths: Iterable[Path]) -> Stamps:
    return {path: _stamp(path) for path in paths}


class Saves:
    def __init__(self) -> None:
        self.read: Stamps = {}
        """The files as they were last read."""
        self._looked: Stamps = {}

    def note(self, paths: Iterable[Path], before: Stamps) -> None:
        """`before` were taken before the reading, so that a save during it is not missed."""
        self.read = {path: before.get(path, now) for path, now in stamps(paths).items()}

    def is_stale(self) -> bool:
        """True once a change has lasted from one look to the next, so that a half-written file is not read."""
        before, self._looked = self._looked, stamps(self.read)
        return before == self._looked != self.read
