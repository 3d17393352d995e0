"""The three ways in which a classifier states its scores, and the score of one class that follows from each.

Classes are numbered from 0. Scores are log odds if `logits`, and otherwise probabilities or any rising measure.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from figurebook.core.arrays import Floats, Integers

Codes = NDArray[np.integer[Any]]
"""Each row's class, by number."""


@dataclass(frozen=True, eq=False)
class OneClass:
    """One score a row, always of the same class."""

    values: Floats
    of: int | None = None
    """That class. None stands for whichever is positive."""

    def take(self, rows: Integers) -> "OneClass":
        return OneClass(self.values[rows], self.of)

    def of_class(self, positive: int, logits: bool) -> Floats:
        """Another class than `of` is taken to be the only other."""
        return self.values if self.of in (None, positive) else _opposite(self.values, logits)


@dataclass(frozen=True, eq=False)
class PredictedClass:
    """A prediction, and the score of whichever class was predicted."""

    values: Floats
    predicted: Codes

    def take(self, rows: Integers) -> "PredictedClass":
        return PredictedClass(self.values[rows], self.predicted[rows])

    def of_class(self, positive: int, logits: bool) -> Floats:
        """Holds for two classes only.

        >>> PredictedClass(np.array([0.8, 0.7]), predicted=np.array([1, 0])).of_class(1, logits=False).tolist()
        [0.8, 0.3]
        """
        return np.where(self.predicted == positive, self.values, _opposite(self.values, logits))

    def top(self, logits: bool) -> "PredictedClass":
        return self


@dataclass(frozen=True, eq=False)
class EveryClass:
    """A column for each class. Logits are those that a softmax takes."""

    columns: tuple[Floats, ...]
    order: tuple[int, ...] = ()
    """The classes as the model lists them, if that is not by number."""

    def take(self, rows: Integers) -> "EveryClass":
        return EveryClass(tuple(column[rows] for column in self.columns), self.order)

    def of_class(self, positive: int, logits: bool) -> Floats:
        """From logits, the log odds of the softmax's probability, which keep their order where it would round to 1.

        >>> EveryClass((np.array([1.0]), np.array([3.5]))).of_class(1, logits=True).tolist()
        [2.5]
        """
        return self._log_odds(self.columns[positive], positive) if logits else self.columns[positive]

    def top(self, logits: bool) -> PredictedClass:
        """The class with the highest score, and in a tie the first that the model lists."""
        highest = reduce(np.maximum, self.columns)
        predicted = np.zeros(len(highest), dtype=np.min_scalar_type(len(self.columns)))
        for index in reversed(self.order or range(len(self.columns))):
            predicted[self.columns[index] == highest] = index
        return PredictedClass(self._log_odds(highest, predicted) if logits else highest, predicted)

    def _log_odds(self, own: Floats, chosen: int | Codes) -> Floats:
        def rivals(index: int) -> Floats:
            return np.where(chosen == index, -np.inf, self.columns[index])

        with np.errstate(invalid="ignore", over="ignore"):
            odds: Floats = own - reduce(np.logaddexp, map(rivals, range(len(self.columns))))
        if np.isnan(odds).any():
            raise ValueError("The logits of a row are infinite alike, so they give no probability.")
        return odds


Scores = OneClass | PredictedClass | EveryClass


def are_probabilities(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)


def from_percent(values: Floats) -> Floats:
    """The doubles nearest to the decimals that were meant: 35.1 gives 0.351, which a bare division misses."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.where((values.round(12) == values) & (abs(values) <= 100), (values / 100).round(14), values / 100)


def _opposite(values: Floats, logits: bool) -> Floats:
    if logits or not are_probabilities(values):
        return 0 - values
    # In doubles 1 − 0.7 is above 0.3, and would land in the next bin.
    return np.where(values.round(15) == values, (1 - values).round(15), 1 - values)
