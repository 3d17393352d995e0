"""Reading a column's text as numbers, a batch at a time."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from figurebook.app.predictions.faults import Fault
from figurebook.core.arrays import Floats

_ADVICE = "Give every row a number, or delete the row."
_MIXED = "whose decimal mark differs from the others'. Use one throughout."
_AMBIGUOUS = "where the mark may be decimal or separate thousands. Save it ungrouped, or with four decimals."


@dataclass
class NumberReader:
    separator: str
    _mark: str = ""
    """The decimal mark, once a batch has shown it."""
    _doubtful: list[pl.Series] = field(default_factory=list)
    """Batches that wait for the mark, because 1,234 could be read either way."""
    _doubles: bytearray = field(default_factory=bytearray)
    _percentages: bool = False
    _unread: Fault = field(default_factory=Fault)
    _bare: Fault = field(default_factory=Fault)

    def add(self, cells: pl.Series) -> None:
        if not self._mark:
            self._mark = self._evident_mark(cells)
        if not self._mark and (self._doubtful or _differences(cells).any()):
            self._doubtful.append(cells)
            return
        for batch in (*self._doubtful, cells):
            self._read(batch)
        self._doubtful = []

    def finish(self) -> tuple[Floats, Fault]:
        """The numbers, with NaN where there is none, and the first fault."""
        doubt = Fault(complaint=_AMBIGUOUS)
        for cells in self._doubtful:
            doubt.note(cells, _differences(cells), self._rows)
            self._read(cells)
        if self._unread:
            other = numbers(pl.Series([self._unread.cell]), "." if self._mark == "," else ",")
            self._unread.complaint = f"which is not a number. {_ADVICE}" if other.has_nulls() else _MIXED
            self._unread.if_empty = _ADVICE
        self._bare.complaint = "with no % sign, among percentages. Write them all one way."
        return np.frombuffer(self._doubles), self._unread or doubt or (self._bare if self._percentages else Fault())

    @property
    def _rows(self) -> int:
        return len(self._doubles) // 8

    def _evident_mark(self, cells: pl.Series) -> str:
        # A semicolon between cells suggests a country where 1.234 is over a thousand.
        if self.separator != ";" and not cells.str.contains(",", literal=True).any():
            return "." if cells.str.contains(".", literal=True).any() else ""
        point, comma = (numbers(cells, mark).null_count() for mark in ".,")
        return "" if point == comma else "." if point < comma else ","

    def _read(self, cells: pl.Series) -> None:
        values = _plain_numbers(cells, mark := self._mark or ".")
        if is_dressed := values.has_nulls() or values.is_nan().any():
            values = numbers(cells, mark)
            self._unread.note(cells, values.is_null(), self._rows)
        doubles = values.to_numpy()
        # Percentages are looked for only among numbers that were not plain, since that costs as much as parsing.
        bare = np.abs(doubles) > 1
        if is_dressed and (percentages := cells.str.ends_with("%")).any():
            self._percentages = True
            bare &= ~percentages.to_numpy()
        if bare.any():
            self._bare.note(cells, pl.Series(bare), self._rows)
        self._doubles += doubles.data


def _differences(cells: pl.Series) -> pl.Series:
    """Marks the cells that the two decimal marks would read differently."""
    marked = cells.str.contains("[.,]")
    return numbers(cells, ".").ne_missing(numbers(cells, ",")) & marked if marked.any() else marked


def numbers(cells: pl.Series, decimal: str) -> pl.Series:
    """Doubles, with null for whatever is not a number when `decimal` is the decimal mark."""
    quick = _plain_numbers(cells, decimal)
    if quick.has_nulls():
        rest = quick.is_null().arg_true()
        quick = quick.scatter(rest, _dressed_numbers(cells.gather(rest), decimal))
    return quick.fill_nan(None)


def _plain_numbers(cells: pl.Series, decimal: str) -> pl.Series:
    pointed = cells if decimal == "." else cells.str.replace_many([",", "."], [".", "!"])
    return pointed.cast(pl.Float64, strict=False)


def _dressed_numbers(cells: pl.Series, decimal: str) -> pl.Series:
    """Percentages, grouped thousands, typeset signs, full-width digits, Weka's stars and printed scalars."""
    cells = cells.str.replace(r"^\*|^(?:tensor|np\.float\d+)\(([^,]*).*\)$", "${1}")
    if cells.str.contains(r"[^\x00-\x7f]").any():
        cells = cells.str.normalize("NFKC").str.replace_many(["−", "∞", "’"], ["-", "inf", "'"])
    group = "[, ']" if decimal == "." else "[. ']"
    grouped = cells.str.contains(f"^[+-]?[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+([{decimal}][0-9]*)? ?%?$")
    if grouped.any():
        cells = cells.str.replace_all(group, "").zip_with(grouped, cells)
    if decimal == ",":
        cells = cells.str.replace_many([",", "."], [".", "!"])
    # As an exponent, so that 35% is exactly the double 0.35.
    return cells.str.replace_many([" %", "%"], ["e-2", "e-2"]).cast(pl.Float64, strict=False)
