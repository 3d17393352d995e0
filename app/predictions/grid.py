"""A sheet's cells as text, before anything is known about their meaning."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import polars as pl

Progress = Callable[[float], None]
"""Called with the share of the work that is done. An exception raised in it stops the reading."""

BATCH_CELLS = 200_000
"""Cells are read about this many at a time, so that a large file's text is never all in memory."""
_PYTHON_CELLS = 4_000

UNSAVED_FORMULA = "=(no saved value)"
"""Stands in a workbook's cell whose formula was never calculated."""


@dataclass(frozen=True, eq=False)
class Grid:
    batches: Iterable[pl.DataFrame]
    """Stripped strings, all of one width. Blank rows are kept, so rows have the numbers that a spreadsheet shows."""
    separator: str = ""
    """Empty, except for delimited text."""
    ragged: bool = False
    """One of the first lines has a field fewer than the last of them, as a header above row names has."""
    first_column: int = 1
    names: Sequence[str] | None = None
    """Of the columns, in a format that has no header row."""


def stripped(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.select(pl.all().str.strip_chars().fill_null(""))


def from_rows(rows: Iterable[Sequence[str]], width: int) -> Iterator[pl.DataFrame]:
    """Gathers rows that come through Python, in steps small enough to let other threads run."""
    names = [str(index) for index in range(width)]
    schema, rows = dict.fromkeys(names, pl.String), iter(rows)

    def steps() -> Iterator[pl.DataFrame]:
        while step := list(islice(rows, max(_PYTHON_CELLS // width, 50))):
            columns = dict(zip(names, zip_longest(*step), strict=False))
            yield pl.DataFrame({name: columns.get(name, [None] * len(step)) for name in names}, schema=schema)
            time.sleep(0)

    frames = steps()
    while batch := list(islice(frames, BATCH_CELLS // _PYTHON_CELLS)):
        yield stripped(pl.concat(batch, rechunk=True))
