"""Where a column's first faulty cell is, in the row numbers that a spreadsheet shows."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from figurebook.app.predictions.errors import quoted
from figurebook.app.predictions.grid import UNSAVED_FORMULA
from figurebook.core.arrays import Integers


@dataclass
class RowNumbers:
    """Keeps only where the numbers jump, past a blank or hidden row."""

    count: int = 0
    _starts: list[Integers] = field(default_factory=list)
    _offsets: list[Integers] = field(default_factory=list)

    def add(self, numbers: Integers) -> None:
        offsets = numbers - np.arange(self.count, self.count + len(numbers))
        jumps = np.flatnonzero(np.diff(offsets, prepend=-1))
        self._starts.append(jumps + self.count)
        self._offsets.append(offsets[jumps])
        self.count += len(numbers)

    def __getitem__(self, index: int) -> int:
        jump = np.searchsorted(np.concatenate(self._starts), index, side="right") - 1
        return index + int(np.concatenate(self._offsets)[jump])

    def place(self, index: int, column: str) -> str:
        return f"In row {self[index]:,}, column {quoted(column)}"


@dataclass
class Fault:
    """The cells of a column that fail in one way. It is false until one does."""

    index: int = 0
    cell: str = ""
    count: int = 0
    complaint: str = ""
    if_empty: str = ""

    def __bool__(self) -> bool:
        return self.count > 0

    def note(self, cells: pl.Series, faulty: pl.Series, before: int) -> None:
        """`before` rows came in earlier batches."""
        if (found := int(faulty.sum())) and not self:
            first = int(faulty.arg_max() or 0)
            self.index, self.cell = before + first, cells[first]
        self.count += found

    def message(self, column: str, rows: RowNumbers) -> str:
        if not self:
            return ""
        if self.cell == UNSAVED_FORMULA:
            what = "holds a formula with no saved value. Open the workbook in a spreadsheet, recalculate, and save it."
        else:
            what = f"holds {quoted(self.cell)}, {self.complaint}" if self.cell else f"is empty. {self.if_empty}"
        more = f" The column has {self.count - 1:,} more like it." if self.count > 1 else ""
        return f"{rows.place(self.index, column)} {what}{more}"
