"""Cells that list a number for each class, such as Spark's `[0.2,0.8]` and numpy's `[0.2 0.8]`, become columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from figurebook.app.predictions.limits import MAX_VECTOR

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[-+]?inf|nan"
_WRAPPERS = r"\b(?:np\.float\d+|tensor|array|DenseVector)\("
_VECTOR = rf"^\[+\s*(?:(?:{_NUMBER})[\s,;]*)+\]+$"


@dataclass(frozen=True)
class Vectors:
    sizes: Mapping[int, int]
    """The length of the vectors in each column that has them, by its place."""

    @staticmethod
    def among(first: pl.DataFrame, header: Sequence[str]) -> "Vectors":
        sizes = {}
        for place, cells in enumerate(first.head(20)):
            if header[place] and cells.str.contains("[", literal=True).any():
                lengths = _listed(cells).list.len().drop_nulls()
                if 2 * len(lengths) > len(cells) and (size := lengths.mode().sort()[-1]) <= MAX_VECTOR:
                    sizes[place] = size
        return Vectors(sizes)

    def headings(self, header: Sequence[str]) -> Iterator[str]:
        for place, heading in enumerate(header):
            size = self.sizes.get(place, 1)
            yield from (f"{heading}[{index}]" for index in range(size)) if size > 1 else [heading]

    def spread(self, batch: Sequence[pl.Series]) -> Iterator[pl.Series]:
        """A cell that is not a vector of the right length stays as it is in each column, and is a fault there."""
        for place, cells in enumerate(batch):
            if place not in self.sizes:
                yield cells
                continue
            listed = _listed(cells)
            fits = (listed.list.len() == self.sizes[place]).fill_null(False)
            for index in range(self.sizes[place]):
                yield listed.list.get(index, null_on_oob=True).zip_with(fits, cells)


def _listed(cells: pl.Series) -> pl.Series:
    bare = cells.str.replace_all(_WRAPPERS + r"|\)", "")
    return pl.select(pl.when(bare.str.contains(_VECTOR)).then(bare.str.extract_all(_NUMBER))).to_series()
