"""What chance alone does to a sample's calibration.

Both results keep the sample's forecasts and suppose them perfect: each event happens with just the probability stated.
Both work on `Cases.runs`, which bounds their cost. Past 2,000 distinct forecasts, close neighbours share their mean.
Both treat the cases as equal, independent trials, so both are undefined under weights.

The band is the consistency resampling of Bröcker and Smith (2007), "Increasing the reliability of reliability
diagrams", Weather and Forecasting 22(3), 651–661, applied to the isotonic curve.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from figurebook.core.arrays import Floats, Integers, require_probability
from figurebook.core.calibration import Bins, Cases

_TERMS = 20


@dataclass(frozen=True, eq=False)
class Band:
    forecast: Floats
    low: Floats
    high: Floats


def perfect_ece(cases: Cases, bins: Bins) -> float:
    """The expected ECE, in the same bins, if these forecasts were perfectly calibrated. No simulation is involved.

    >>> from figurebook.core.calibration import binned, rank
    >>> coin = rank([0.5] * 4, [0, 1, 1, 0])
    >>> round(perfect_ece(coin, binned(coin)), 12)
    0.1875
    """
    if cases.weights is not None:
        return math.nan
    bounds = np.concatenate([[0], np.cumsum(bins.bin_count[bins.bin_count > 0])])
    runs = cases.runs_cut_at(bounds)
    deviations = _mean_absolute_deviations(runs.mean_forecast, runs.count, np.searchsorted(runs.bounds, bounds))
    return float(deviations.sum()) / len(cases)


def consistency_band(cases: Cases, *, level: float = 0.95, repeats: int = 400, seed: int = 1) -> Band:
    """Where the isotonic curve of perfect forecasts would lie, point by point, over `repeats` redrawn outcomes."""
    require_probability(level=level)
    runs = cases.runs
    count = runs.count
    if cases.weights is not None:
        return Band(runs.mean_forecast, np.full(len(count), np.nan), np.full(len(count), np.nan))
    events = np.random.default_rng(seed).binomial(count, runs.mean_forecast, size=(repeats, len(count)))
    curves = np.array([isotonic_regression(frequency, weights=count).x for frequency in events / count])
    low, high = np.quantile(curves, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return Band(runs.mean_forecast, low, high)


def _mean_absolute_deviations(chance: Floats, trials: Integers, bounds: Integers) -> Floats:
    """E|S − E S| for each stretch between `bounds`, where S adds up independent binomial counts.

    For a whole number |x| ≤ 2M,  |x| = M − Σ cos(x t) / (M (1 − cos t))  over t = π(j + ½)/M, j < M. Taking means turns
    the cosine into S's characteristic function. With 2M beyond eight sd, that has died out after `_TERMS` terms.
    """
    starts, group = bounds[:-1], np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))

    def total(values: Floats) -> Floats:
        return np.add.reduceat(values * trials, starts, axis=-1)

    # Counting the rarer outcome leaves the deviation as it is, and keeps the mean small.
    chance = np.where((total(chance - 0.5) > 0)[group], 1 - chance, chance)
    mean, variance = total(chance), chance * (1 - chance)
    nodes = np.maximum(np.ceil(4 * np.sqrt(total(variance)) + 6), _TERMS)
    t = np.pi * (np.arange(_TERMS)[:, None] + 0.5) / nodes
    versine = 2 * np.sin(t / 2) ** 2
    fall = versine.take(group, axis=1) * chance
    with np.errstate(divide="ignore"):
        size = np.exp(total(np.log1p(fall * (2 * chance - 2))) / 2)
        no_event = np.exp(total(np.log1p(-chance)))
    angle = total(np.arctan2(np.sin(t).take(group, axis=1) * chance, 1 - fall))
    # S is whole, so |S − mean| is a weighted mean of its distances from the whole numbers on either side.
    below, part = np.divmod(mean, 1)
    cosine = (1 - part) * np.cos(angle - below * t) + part * np.cos(angle - (below + 1) * t)
    return np.where(mean <= 1, 2 * mean * no_event, nodes - (size * cosine / versine).sum(axis=0) / nodes)
