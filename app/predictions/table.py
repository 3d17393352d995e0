"""The first step: a file's bytes become columns, from which predictions can be chosen again and again."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike
from pathlib import Path

from figurebook.app.predictions.delimited import read_delimited
from figurebook.app.predictions.errors import DataError, TooLarge, quoted
from figurebook.app.predictions.grid import Progress
from figurebook.app.predictions.limits import MAX_BYTES, check_bytes
from figurebook.app.predictions.sheet import Sheet, read_sheet
from figurebook.app.predictions.workbook import read_workbook

EXAMPLE = "breast-cancer.csv"
EXAMPLE_CREDIT = (
    "Held-out predictions of two models on the Breast Cancer Wisconsin (Diagnostic) data, by William H. Wolberg, "
    "W. Nick Street and Olvi L. Mangasarian, from the UCI Machine Learning Repository by way of scikit-learn."
)

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "in Parquet format",
    b"\x93NUMPY": "a NumPy array",
}


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns, parsed. Its bytes and its text are not kept."""

    name: str
    sha256: str
    size: int
    """Of the file, in bytes."""
    sheets: Mapping[str, Sheet]
    """A text file has one, named ""."""
    unreadable: Mapping[str, str]
    """A workbook's other sheets, each with the reason that it holds no table."""

    @property
    def nbytes(self) -> int:
        """The memory held."""
        return sum(column.nbytes for sheet in self.sheets.values() for column in sheet.columns.values())


def _unwatched(share: float) -> None:
    """Ignores progress."""


def read_table(name: str, data: bytes, progress: Progress = _unwatched) -> Table:
    """Read CSV, TSV or XLSX, or raise `DataError`. The content decides the format, and the name is only shown back.

    Call it in a worker thread: other threads keep running. `progress` gets rising shares from 0 to 1, in that thread.
    """
    check_bytes(len(data))
    if not data or data.isspace():
        raise DataError("The file is empty.")
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise DataError(f"The file is {kind}, which cannot be read. Save it as plain CSV, TSV or XLSX.")
    reached = 0.0
    progress(reached)

    def advance(share: float) -> None:
        nonlocal reached
        if share >= reached + 0.01:
            progress(reached := share)

    sheets, unreadable = {}, {}
    if data.startswith(b"PK\x03\x04"):
        for title, grid in read_workbook(data, lambda share: advance(0.9 * share)):
            try:
                sheets[title] = read_sheet(grid, _unwatched)
            except TooLarge:
                raise
            except DataError as error:
                unreadable[title] = f"Sheet {quoted(title)}: {error}"
        if not sheets:
            raise DataError(" ".join(unreadable.values()) or "The workbook is empty.")
    else:
        grid = read_delimited(data, lambda share: advance(0.5 * share))
        sheets[""] = read_sheet(grid, lambda share: advance(0.5 + 0.5 * share))
    table = Table(name, hashlib.sha256(data).hexdigest(), len(data), sheets, unreadable)
    progress(1.0)
    return table


def read_pasted(text: str, progress: Progress = _unwatched) -> Table:
    return read_table("pasted text", text.encode(errors="replace"), progress)


def read_file(path: str | PathLike[str], progress: Progress = _unwatched) -> Table:
    """As `read_table`, refusing a file that is too large before reading it."""
    path = Path(path)
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    return read_table(path.name, data, progress)


def read_example() -> Table:
    """The example that comes with figurebook. Show `EXAMPLE_CREDIT` with it."""
    return read_table(EXAMPLE, (files("figurebook.app.predictions") / "data" / EXAMPLE).read_bytes())
