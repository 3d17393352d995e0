"""Binned reliability of a sample of probability forecasts.

`rank` sorts the cases once. Binning them afterwards takes about the same time for a thousand cases as for millions.

Under weights, every mean and share is weighted, and `count` still counts rows.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit, ndtri

from figurebook.core.arrays import Floats, Integers
from figurebook.core.predictions import checked_weights

MOST_RUNS = 2000
_Z_95 = float(ndtri(0.975))


@dataclass(frozen=True, eq=False)
class Runs:
    """Neighbouring cases taken together. Run i holds the ranks from `bounds[i]` up to `bounds[i + 1]`."""

    bounds: Integers
    mean_forecast: Floats
    weight: NDArray[Any]
    """The same as `count`, unless the cases are weighted."""
    events: NDArray[Any]

    @property
    def count(self) -> Integers:
        return self.bounds[1:] - self.bounds[:-1]


@dataclass(frozen=True, eq=False)
class Cases:
    """Forecasts and their outcomes, in rising order of forecast. Made by `rank`."""

    scores: Floats
    """As given: probabilities, or log odds if `are_logits`."""
    outcomes: NDArray[np.bool_]
    are_logits: bool
    rows: NDArray[np.unsignedinteger]
    """Where each case stood before sorting."""
    weights: Floats | None = None
    """Positive, and scaled by a power of two so that their sums and products stay in range."""

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def forecasts(self) -> Floats:
        return expit(self.scores) if self.are_logits else self.scores

    def logits(self) -> Floats:
        return self.scores if self.are_logits else logit(self.scores)

    def select(self, chosen: NDArray[np.bool_]) -> "Cases":
        """The cases whose original rows are marked in `chosen`, with no new sort."""
        kept = chosen[self.rows]
        weights = None if self.weights is None else self.weights[kept]
        return Cases(self.scores[kept], self.outcomes[kept], self.are_logits, self.rows[kept], weights)

    def mean(self, values: Floats | NDArray[np.bool_]) -> float:
        return float(np.average(values, weights=self.weights))

    def totals(self, bounds: Integers) -> tuple[NDArray[Any], NDArray[Any]]:
        """The cases and the events between rising `bounds`, as whole numbers or as sums of weights."""
        if self.weights is None:
            return np.diff(bounds), np.add.reduceat(self.outcomes, bounds[:-1], dtype=np.int64)
        return np.add.reduceat(self.weights, bounds[:-1]), np.add.reduceat(self.weights * self.outcomes, bounds[:-1])

    def tie_bounds(self) -> Integers:
        """The rank at which each distinct forecast starts, then the number of cases."""
        return np.flatnonzero(np.concatenate([[True], self.scores[1:] != self.scores[:-1], [True]]))

    @cached_property
    def runs(self) -> Runs:
        """One run for each distinct forecast, up to `MOST_RUNS` of them.

        Past that, a run spans at most 0.002 of forecast and, ties apart, a 500th of the cases.
        """
        bounds = self.tie_bounds()
        if len(bounds) - 1 > MOST_RUNS:
            bounds = np.unique(np.concatenate([_width_bounds(self, 500), _count_bounds(self, 500)]))
        weight, events = self.totals(bounds)
        weighted = self.forecasts if self.weights is None else self.forecasts * self.weights
        return Runs(
            bounds, _between_ends(np.add.reduceat(weighted, bounds[:-1]) / weight, self, bounds), weight, events
        )

    def runs_cut_at(self, ranks: Integers) -> Runs:
        """`runs`, split further so that none straddles one of `ranks`. Only the split runs are summed again."""
        whole = self.runs
        if len(whole.events) == len(self):
            return whole
        bounds = np.union1d(whole.bounds, ranks)
        parent = np.searchsorted(whole.bounds, bounds[:-1], side="right") - 1
        means, weight, events = whole.mean_forecast[parent], whole.weight[parent], whole.events[parent]
        for index in np.flatnonzero(np.diff(bounds) != whole.count[parent]):
            run = slice(bounds[index], bounds[index + 1])
            if self.weights is None:
                weight[index], events[index] = run.stop - run.start, np.count_nonzero(self.outcomes[run])
                means[index] = self.forecasts[run].sum() / weight[index]
            else:
                weight[index], events[index] = self.weights[run].sum(), (self.weights[run] * self.outcomes[run]).sum()
                means[index] = self.weights[run] @ self.forecasts[run] / weight[index]
        return Runs(bounds, means, weight, events)


@dataclass(frozen=True, eq=False)
class Bins:
    """One entry a bin, but for the edges. An empty bin's mean, frequency and interval are undefined."""

    n: int
    ece: float
    """The mean over cases of their bin's gap, |frequency − mean forecast|."""
    mce: float
    """The largest gap of a bin that holds a case."""
    bin_edges: Floats
    bin_count: Integers
    bin_mass: Floats
    bin_mean_forecast: Floats
    bin_frequency: Floats
    bin_frequency_low: Floats
    """Wilson's 95% interval (1927, JASA 22, 209–212). It needs equal trials, so it is undefined under weights."""
    bin_frequency_high: Floats

    @property
    def weighted(self) -> bool:
        return bool(np.isnan(self.bin_frequency_low).all())


def rank(forecasts: ArrayLike, outcomes: ArrayLike, *, logits: bool = False, weights: ArrayLike | None = None) -> Cases:
    """Check and sort forecasts of outcomes that are 0 or 1. With `logits`, the forecasts are log odds."""
    scores, observed = np.asarray(forecasts, dtype=float), np.asarray(outcomes)
    if scores.ndim != 1 or scores.shape != observed.shape or not scores.size:
        shapes = f"{scores.shape} and {observed.shape}"
        raise ValueError(f"forecasts and outcomes must be lists of one length, at least 1, not of shapes {shapes}")
    if observed.dtype != bool and not np.isin(observed, (0, 1)).all():
        raise ValueError("each outcome must be 0 or 1")
    rows = np.argsort(scores)
    scores = scores[rows]
    if np.isnan(scores[-1]):
        raise ValueError("a forecast is not a number")
    if not logits and (scores[0] < 0 or scores[-1] > 1):
        span = f"{scores[0]} to {scores[-1]}"
        raise ValueError(f"forecasts must be between 0 and 1, not {span}; pass logits=True if they are log odds")
    scaled = None
    if weights is not None:
        scaled = checked_weights(weights, len(rows))[rows]
        scaled = np.ldexp(scaled, -np.frexp(scaled.max())[1])
        scores, rows, scaled = scores[scaled > 0], rows[scaled > 0], scaled[scaled > 0]
    places = rows.astype(np.min_scalar_type(len(observed)))
    return Cases(scores, observed[rows].astype(bool, copy=False), logits, places, scaled)


def require_binning(bins: int, binning: str) -> None:
    if not (bins >= 1 and float(bins).is_integer()):
        raise ValueError(f"bins must be a whole number, at least 1, not {bins!r}")
    if binning not in ("width", "count"):
        raise ValueError(f"binning must be 'width' or 'count', not {binning!r}")


def equal_width_edges(bins: int) -> Floats:
    """The doubles nearest to k/bins. `linspace` misses some, and would misplace a forecast that sits on an edge."""
    return np.arange(bins + 1) / bins


def binned(cases: Cases, bins: int = 10, binning: str = "width") -> Bins:
    """Compare the mean forecast with the frequency of the event, in bins (a, b] with 0 in the first.

    `binning` is "width" for the edges k/bins, or "count" for the forecasts' quantiles. Equal forecasts always share a
    bin, so ties leave equal-count bins uneven or empty. The ECE and MCE are those of Naeini, Cooper and Hauskrecht
    (2015), "Obtaining well calibrated probabilities using Bayesian binning", AAAI.

    >>> result = binned(rank([0.1, 0.4, 0.6, 0.8], [0, 0, 1, 1]), bins=2)
    >>> result.bin_mean_forecast.tolist(), result.bin_frequency.tolist(), round(result.ece, 3)
    ([0.25, 0.7], [0.0, 1.0], 0.275)
    """
    require_binning(bins, binning)
    if binning == "width":
        edges, bounds = equal_width_edges(bins), _width_bounds(cases, bins)
    else:
        edges, bounds = _quantiles(cases.forecasts, bins), _count_bounds(cases, bins)
    runs, count = cases.runs_cut_at(bounds), np.diff(bounds)
    bin_of_run = np.searchsorted(bounds, runs.bounds[:-1], side="right") - 1
    weight = np.bincount(bin_of_run, runs.weight, bins)
    trials = np.where(count > 0, weight, np.nan)
    mean = _between_ends(np.bincount(bin_of_run, runs.mean_forecast * runs.weight, bins) / trials, cases, bounds)
    frequency = np.bincount(bin_of_run, runs.events, bins) / trials
    gap, mass = np.abs(frequency - mean)[count > 0], weight / weight.sum()
    if cases.weights is not None:
        trials = np.full(bins, np.nan)
    low, high = _wilson_low(frequency, trials), 1 - _wilson_low(1 - frequency, trials)
    return Bins(
        len(cases), float(mass[count > 0] @ gap), float(gap.max()), edges, count, mass, mean, frequency, low, high
    )


def _width_bounds(cases: Cases, bins: int) -> Integers:
    bounds = np.searchsorted(cases.forecasts, equal_width_edges(bins), side="right")
    bounds[0] = 0
    return bounds


def _count_bounds(cases: Cases, bins: int) -> Integers:
    last = np.arange(bins + 1) * (len(cases) - 1) // bins
    bounds = np.searchsorted(cases.scores, cases.scores[last], side="right")
    bounds[0] = 0
    return bounds


def _quantiles(rising: Floats, bins: int) -> Floats:
    below, part = np.divmod(np.arange(bins + 1) * (len(rising) - 1), bins)
    low, high = rising[below], rising[below + (part > 0)]
    return np.asarray(low + (high - low) * part / bins)


def _between_ends(means: Floats, cases: Cases, bounds: Integers) -> Floats:
    """Undoes the rounding of a sum, so that the mean of equal forecasts is that forecast."""
    first, last = cases.forecasts.take(bounds[:-1], mode="clip"), cases.forecasts[bounds[1:] - 1]
    return np.clip(means, first, last)


def _wilson_low(frequency: Floats, trials: Floats) -> Floats:
    """The lower root of Wilson's quadratic, in the form that is exactly 0 when no event happened."""
    half = _Z_95**2 / (2 * trials)
    return frequency**2 / (frequency + half + np.sqrt(2 * half * frequency * (1 - frequency) + half**2))
