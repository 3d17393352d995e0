"""Reading a column of text both ways: as numbers, and as labels. A way that fails keeps its reason."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from figurebook.app.predictions import words
from figurebook.app.predictions.errors import DataError, quoted
from figurebook.app.predictions.faults import Fault, RowNumbers
from figurebook.app.predictions.grid import BATCH_CELLS
from figurebook.app.predictions.limits import MAX_CLASSES
from figurebook.app.predictions.numbers import NumberReader, numbers
from figurebook.core.arrays import Floats
from figurebook.core.class_scores import Codes

_SAMPLE = 5_000
_MOST_FRACTIONS = 20
_ADVICE = "Give every row a label, or delete the row."


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool
    """False if the header gave it no name."""
    values: NDArray[Any] | None
    """None unless most cells are numbers. A faulty cell is NaN, so its column can be chosen, and the fault reported."""
    number_fault: str
    labels: tuple[str, ...]
    """In order of appearance, as first spelt. Empty if there are too many."""
    codes: Codes
    """Each row's place among the labels, or −1 where it has none."""
    label_fault: str
    hashes: NDArray[np.uint64] | None
    """Of the text in a column of ids."""

    def numbers(self) -> Floats:
        if self.number_fault or self.values is None:
            raise DataError(self.number_fault)
        return self.values.astype(np.float64, copy=False)

    def classes(self) -> Codes:
        if self.label_fault:
            raise DataError(self.label_fault)
        return self.codes

    @property
    def is_empty(self) -> bool:
        """Every cell is blank or an error."""
        return len(self.codes) > 0 and not self.labels

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and greatest numbers, or NaN."""
        values = np.array([np.nan]) if self.values is None else self.values
        return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The rows that have each label."""
        return tuple(pl.Series(self.codes).filter(self.codes >= 0).unique_counts())

    @cached_property
    def is_whole(self) -> bool:
        """No number has a fractional part. So too where there are no numbers."""
        if self.values is None or self.values.dtype != np.float64:
            return True
        # A column of fractions shows itself in its sample, which spares a look at the rest.
        return not any((part > np.floor(part)).any() for part in (sampled(self.values), self.values))

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.values, self.codes, self.hashes) if part is not None)


def sampled(column: NDArray[Any]) -> NDArray[Any]:
    """The same few thousand rows of any column, for the rules that need only a look."""
    if len(column) <= _SAMPLE:
        return column
    # Steps of the golden ratio fall in with no period that the rows may have.
    return column[np.sort(np.arange(_SAMPLE) * 0.6180339887498949 % 1 * len(column)).astype(np.int64)]


@dataclass
class ColumnReader:
    """Takes batches of stripped cells, with "" for an empty one."""

    heading: str
    separator: str
    is_used: bool = False
    _rows: int = 0
    _numbers: NumberReader | None = field(init=False)
    _word: Fault = field(
        default_factory=lambda: Fault(complaint="which is not a number.", if_empty="It needs a number.")
    )
    _spellings: list[str] | None = field(default_factory=list)
    _codes: bytearray = field(default_factory=bytearray)
    _hashes: bytearray = field(default_factory=bytearray)

    def __post_init__(self) -> None:
        self._numbers = NumberReader(self.separator)

    def add(self, cells: pl.Series) -> None:
        if not self.is_used:
            if not (cells != "").any():  # Most often the spare column past the table's edge.
                self._rows += len(cells)
                return
            self.is_used, blanks, self._rows = True, self._rows, 0
            self._judge(cells, blanks)
            if blanks:
                self.add(pl.repeat("", blanks, eager=True))
        if self._spellings is not None and not self._add_labels(cells, self._spellings):
            self._read_spelt_numbers()
            self._spellings, self._codes = None, bytearray()
        if self._numbers and self._spellings is None:
            self._numbers.add(cells)
        elif not self._numbers and words.names_id(self.heading):
            self._hashes += cells.hash().to_numpy().tobytes()
        self._rows += len(cells)

    def _judge(self, cells: pl.Series, before: int) -> None:
        """A column of words shows itself in its first batch, which spares parsing the rest."""
        if not cells.head(1000).cast(pl.Float64, strict=False).fill_nan(None).has_nulls():
            return
        sample = cells.filter(cells != "").gather_every(max(len(cells) // 1000, 1))
        filled = sample.filter(~sample.str.to_lowercase().is_in(words.MISSING))
        found = max(numbers(filled, mark).count() for mark in ".,")
        if not found or 2 * found < len(filled):
            self._numbers = None
            self._word.note(cells, numbers(cells, ".").is_null() & numbers(cells, ",").is_null(), before)
            self._word.count = 1

    def _add_labels(self, cells: pl.Series, spellings: list[str]) -> bool:
        """False if the column turns out to hold too many different values."""
        codes = cells.cast(pl.Enum(spellings), strict=False)
        if codes.has_nulls():
            new = cells.filter(codes.is_null()).unique(maintain_order=True).head(MAX_CLASSES + 1)
            fractions = new.str.contains(r"^[-+*]?\d*[.,]\d*[1-9]").sum()
            if len(spellings) + len(new) > MAX_CLASSES or fractions > _MOST_FRACTIONS:
                return False
            spellings.extend(new)
            codes = cells.cast(pl.Enum(spellings))
        self._codes += codes.to_physical().cast(pl.Int16).to_numpy().tobytes()
        return True

    def _read_spelt_numbers(self) -> None:
        """Reads as numbers the rows that have so far been kept only as labels."""
        spellings, spelt = pl.Series(self._spellings, dtype=pl.String), np.frombuffer(self._codes, np.int16)
        if self._numbers:
            for start in range(0, len(spelt), BATCH_CELLS):
                self._numbers.add(spellings.gather(spelt[start : start + BATCH_CELLS]))

    def _values(self, reader: NumberReader) -> tuple[NDArray[Any], Fault]:
        if self._spellings is not None:  # Each spelling is read once, unless a fault must be placed.
            distinct = NumberReader(self.separator)
            distinct.add(pl.Series(self._spellings))
            values, fault = distinct.finish()
            if not fault:
                return _narrowed(values)[np.frombuffer(self._codes, np.int16)], fault
            self._read_spelt_numbers()
        values, fault = reader.finish()
        return _narrowed(values), fault

    def finish(self, name: str, rows: RowNumbers) -> Column:
        values, number_fault = None, self._word
        if not self.is_used:
            number_fault = Fault(count=self._rows, if_empty="Give every row a value, or delete the column.")
            empty = number_fault.message(name, rows)
            return Column(
                name, bool(self.heading), None, empty, (), np.broadcast_to(np.int8(-1), self._rows), empty, None
            )
        if self._numbers:
            values, number_fault = self._values(self._numbers)
            values.flags.writeable = False
        labels, codes, missing = self._labels()
        label_fault = missing.message(name, rows)
        if self._spellings is None:
            label_fault = f"Column {quoted(name)} holds too many different values to be labels."
        hashes = np.frombuffer(self._hashes, np.uint64) if self._hashes else None
        faulty_number = number_fault.message(name, rows)
        return Column(name, bool(self.heading), values, faulty_number, labels, codes, label_fault, hashes)

    def _labels(self) -> tuple[tuple[str, ...], Codes, Fault]:
        """Spellings of one label are joined."""
        spellings, spelt = self._spellings or [], np.frombuffer(self._codes, np.int16)
        labels: dict[str, str] = {}
        keys = [words.key(spelling) for spelling in spellings]
        for key, spelling in zip(keys, spellings, strict=True):
            if key not in words.MISSING:
                labels.setdefault(key, key if words.is_number(key) else spelling)
        places = {key: place for place, key in enumerate(labels)}
        table = np.array([places.get(key, -1) for key in keys], dtype=np.int16)
        codes: Codes = (table.astype(np.int8) if len(keys) < 128 else table)[spelt]
        codes.flags.writeable = False
        missing = Fault(count=int(np.count_nonzero(codes < 0)), complaint=f"which is no label. {_ADVICE}")
        if missing:
            missing.index = int(codes.argmin())
            missing.cell, missing.if_empty = spellings[spelt[missing.index]], _ADVICE
        return tuple(labels.values()), codes, missing


def _narrowed(values: Floats) -> NDArray[Any]:
    """A byte a row, if that loses nothing."""
    with np.errstate(invalid="ignore"):
        small = values.astype(np.int8)
    return small if np.array_equal(small, values) else values
