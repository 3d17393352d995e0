"""From a grid of text to named columns. Every row that is left out is either blank or mentioned in a note."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column, ColumnReader
from figurebook.app.predictions.errors import DataError, quoted
from figurebook.app.predictions.faults import RowNumbers
from figurebook.app.predictions.grid import Grid
from figurebook.app.predictions.header import find_layout
from figurebook.app.predictions.limits import HEAD_ROWS, check_shape
from figurebook.app.predictions.vectors import Vectors

_LONGEST_NAME = 200
_ROW = "row"
"""The column of row numbers, which follows a batch's cells."""


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: Mapping[str, Column]
    rows: RowNumbers
    notes: tuple[str, ...]

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns.values())


def read_sheet(grid: Grid, hidden: Sequence[int] = ()) -> Sheet:
    """Leaves out the `hidden` rows of data, by their numbers."""
    batches = _filled(grid.batches)
    first = _at_least(HEAD_ROWS + 3, batches)
    notes: list[str] = []
    header, first = (list(grid.names), first) if grid.names else _without_header(first, grid, notes)
    if first.is_empty():
        raise DataError("There is a header, but no rows of data.")
    width = _stated_width(first.drop(_ROW), header) if grid.separator == "," else len(header)
    vectors = Vectors.among(first.drop(_ROW), header)
    readers = [ColumnReader(heading, grid.separator) for heading in vectors.headings(header)]
    rows, left_out = RowNumbers(), 0
    for whole in _without_total(chain([first], batches), notes):
        batch = whole.filter(~pl.col(_ROW).is_in(hidden)) if hidden else whole
        left_out += len(whole) - len(batch)
        _refuse_overrun(batch, width)
        rows.add(batch[_ROW].to_numpy().astype(np.int64))
        for reader, cells in zip(readers, vectors.spread(batch.get_columns()[:-1]), strict=True):
            reader.add(cells)
        check_shape(rows.count, sum(reader.is_used for reader in readers))
    if not rows.count:
        raise DataError("Every row of data is hidden.")
    if left_out:
        notes.append(f"{_rows_are(left_out, 'hidden')} left out.")
    elif blank := rows[rows.count - 1] - rows[0] + 1 - rows.count:
        notes.append(f"{_rows_are(blank, 'blank')} left out.")

    columns: dict[str, Column] = {}
    for place, reader in enumerate(readers, grid.first_column):
        if reader.is_used or reader.heading:
            name = " ".join(reader.heading.split()) or f"column {place}"
            while name in columns:
                name += f" (column {place})"
            columns[name] = reader.finish(name, rows)
    if len(columns) < 2:
        raise DataError("There is only one column. A column of labels and a column of scores are both needed.")
    return Sheet(columns, rows, tuple(notes))


def _rows_are(count: int, kind: str) -> str:
    return f"{count:,} {kind} {'row is' if count == 1 else 'rows are'}"


def _filled(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The rows that are not blank, numbered."""
    done = 0
    for cells in batches:
        if not (filled := cells.to_series(0) != "").all():
            filled = cells.select(pl.any_horizontal(pl.all() != "")).to_series()
        cells = cells.with_columns(pl.int_range(done + 1, done + 1 + len(cells), eager=True).alias(_ROW))
        done += len(cells)
        if filled.any():
            yield cells if filled.all() else cells.filter(filled)


def _at_least(rows: int, batches: Iterator[pl.DataFrame]) -> pl.DataFrame:
    taken: list[pl.DataFrame] = []
    while sum(map(len, taken)) < rows and (batch := next(batches, None)) is not None:
        taken.append(batch)
    if not taken:
        raise DataError("The file is empty.")
    return pl.concat(taken)


def _without_header(first: pl.DataFrame, grid: Grid, notes: list[str]) -> tuple[list[str], pl.DataFrame]:
    """Each column's heading, or "", and the rows of data."""
    head = first.drop(_ROW).head(HEAD_ROWS).select(pl.all().str.slice(0, _LONGEST_NAME)).rows()
    layout = find_layout(head)
    notes += _notes_on_top(first[_ROW], layout.header, layout.first_data)
    header = [""] * len(head[0]) if layout.header is None else list(head[layout.header])
    header[0] = header[0].removeprefix("# ")
    data = first.slice(layout.first_data)
    width = max((index + 1 for index, column in enumerate(data.drop(_ROW)) if (column != "").any()), default=0)
    if header[0] == "inst#" and "distribution" in header:
        # Weka heads only the first of its classes' columns.
        start = header.index("distribution")
        stop = next((index for index in range(start + 1, width) if header[index]), width)
        header[start:stop] = [f"distribution {index + 1}" for index in range(stop - start)]
    elif grid.ragged and width > 1 and header[width - 2] and not header[width - 1] and _names_rows(data, grid):
        header = ["", *header[:-1]]
    return header, data


def _names_rows(data: pl.DataFrame, grid: Grid) -> bool:
    """R and pandas write row names first, with no heading above them."""
    names = data.to_series(0)
    numeric = names.cast(pl.Float64, strict=False).is_not_null().all()
    if names.n_unique() < len(names) or (numeric and (len(names) < 3 or _whole(names).has_nulls())):
        return False
    # With no decimal point in sight, the extra field may be the far side of a decimal comma.
    return grid.separator != "," or any(cells.str.contains(r"^-?\d*\.\d").any() for cells in data.drop(_ROW))


def _without_total(batches: Iterator[pl.DataFrame], notes: list[str]) -> Iterator[pl.DataFrame]:
    """The last two batches come as one, so that the last row is judged among many."""
    held: list[pl.DataFrame] = []
    for batch in batches:
        held.append(batch)
        if len(held) > 2:
            yield held.pop(0)
    last = pl.concat(held)
    if total := _total(last.drop(_ROW)):
        notes.append(f"Row {last[_ROW][-1]:,} ({quoted(total)}) is a summary, and is left out.")
    yield last.head(-1) if total else last


def _notes_on_top(rows: pl.Series, header: int | None, first_data: int) -> list[str]:
    notes = []
    if header is None:
        notes.append(f"There is no header: the data starts in row {rows[first_data]:,}.")
    elif header:
        notes.append(f"The header is row {rows[header]:,}, and what stands above it is left out.")
    if header is not None and first_data > header + 1:
        notes.append(f"Row {rows[header + 1]:,} holds units or a rule, and is left out.")
    return notes


def _total(cells: pl.DataFrame) -> str:
    """The word that marks the last row as a sum of the others, if there is one."""
    if cells.height < 3:
        return ""
    column = next(column for column in cells if column[-1])
    word: str = column[-1]
    return word if words.key(word).removesuffix(":") in words.TOTALS and (column == word).sum() == 1 else ""


def _stated_width(cells: pl.DataFrame, header: Sequence[str]) -> int:
    width = max(2, *(index + 1 for index, cell in enumerate(header if any(header) else cells.row(0)) if cell))
    # Row numbers may follow, with no heading.
    return width + (width < cells.width and _counts_up(cells.to_series(width)))


def _refuse_overrun(batch: pl.DataFrame, width: int) -> None:
    """An unquoted comma splits a cell in two, and would turn a score of 0,9 into 0."""
    if any((batch[name] != "").any() for name in batch.columns[width:-1]):
        *cells, row = batch.filter(pl.any_horizontal(pl.col(batch.columns[width:-1]) != "")).row(0)
        column, cell = next((index, cell) for index, cell in enumerate(cells) if index >= width and cell)
        raise DataError(
            f"In row {row:,}, column {column + 1} holds {quoted(cell)}, but the table has {width} columns. "
            "Give that column a heading, or put quotes round any cell that holds a comma."
        )


def _whole(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.Int64, strict=False)


def _counts_up(cells: pl.Series) -> bool:
    return len(cells) > 2 and any(
        _whole(cells).equals(pl.int_range(len(cells), eager=True) + first) for first in (0, 1)
    )
