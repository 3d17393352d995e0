"""The first step: a file's bytes become columns, from which predictions can be chosen again and again."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from os import PathLike
from pathlib import Path

from figurebook.app.predictions.delimited import read_delimited
from figurebook.app.predictions.errors import FORMATS, DataError, TooLarge, quoted
from figurebook.app.predictions.grid import Grid, Progress
from figurebook.app.predictions.limits import FEWER, MAX_BYTES, check_bytes
from figurebook.app.predictions.records import read_json_lines, read_parquet
from figurebook.app.predictions.sheet import Sheet, read_sheet
from figurebook.app.predictions.workbook import read_workbook

EXAMPLE = "breast-cancer.csv"
EXAMPLE_CREDIT = (
    "Held-out predictions of two models on the Breast Cancer Wisconsin (Diagnostic) data, by William H. Wolberg, "
    "W. Nick Street and Olvi L. Mangasarian, from the UCI Machine Learning Repository by way of scikit-learn."
)

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"\x1f\x8b": "compressed twice",
    b"ARROW1": "in Arrow (Feather) format",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"\xfd7zXZ": "compressed with xz",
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
    filtered: Mapping[str, Sheet | str]
    """Each sheet that hides some rows of data, read again without them, or the reason that this leaves no table."""

    @property
    def nbytes(self) -> int:
        """The memory held."""
        return sum(
            sheet.nbytes for sheet in (*self.sheets.values(), *self.filtered.values()) if isinstance(sheet, Sheet)
        )


def _unwatched(share: float) -> None:
    """Ignores progress."""


def read_table(name: str, data: bytes, progress: Progress = _unwatched) -> Table:
    """Read a file, or raise `DataError`. The content decides the format, and the name is only shown back.

    Call it in a worker thread: other threads keep running. `progress` gets rising shares from 0 to 1, in that thread.
    """
    check_bytes(len(data))
    content = _unzipped(data) if data.startswith(b"\x1f\x8b") else data
    if not content or content.isspace():
        raise DataError("The file is empty.")
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise DataError(f"The file is {kind}, which cannot be read. Save it as {FORMATS}.")
    reached = 0.0
    progress(reached)

    def advance(share: float) -> None:
        nonlocal reached
        if reached + 0.01 <= share < 1:
            progress(reached := share)

    table = Table(name, hashlib.sha256(data).hexdigest(), len(data), {}, {}, {})
    if content.startswith(b"PK\x03\x04"):
        table = _with_worksheets(table, content, advance)
    else:
        table = replace(table, sheets={"": read_sheet(_grid(content, advance))})
    progress(1.0)
    return table


def _unzipped(data: bytes) -> bytes:
    """Polars would unpack it too, but with no limit."""
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise DataError("The compressed file is damaged or incomplete.") from None
    if len(content) > MAX_BYTES:
        raise TooLarge(f"Unpacked, the file is larger than the limit of {MAX_BYTES // 10**6} MB. {FEWER}")
    return content


def _grid(content: bytes, progress: Progress) -> Grid:
    if content.startswith(b"PAR1"):
        return read_parquet(content, progress)
    if not content.isascii():
        from bs4.dammit import UnicodeDammit  # Slow to import.

        # A byte-order mark decides, or else the first of these that fits. Statistical guessing garbles short files.
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
        content = (decoded or "").encode(errors="replace")
        del decoded
    is_json_lines = re.match(rb'\s*\{ *".*\}[ \r]*(\n|$)', content)
    return read_json_lines(content, progress) if is_json_lines else read_delimited(content, progress)


def _with_worksheets(table: Table, content: bytes, progress: Progress) -> Table:
    sheets, unreadable = {}, {}
    filtered: dict[str, Sheet | str] = {}
    for title, grid, hidden in read_workbook(content, progress):
        try:
            sheets[title] = whole = read_sheet(grid)
            if hidden and (visible := read_sheet(grid, hidden)).rows.count < whole.rows.count:
                filtered[title] = visible
        except TooLarge:
            raise
        except DataError as error:
            if title in sheets:
                filtered[title] = str(error)
            else:
                unreadable[title] = f"Sheet {quoted(title)}: {error}"
    if not sheets:
        raise DataError(" ".join(unreadable.values()) or "The workbook is empty.")
    return replace(table, sheets=sheets, unreadable=unreadable, filtered=filtered)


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
