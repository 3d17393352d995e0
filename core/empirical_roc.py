"""ROC and precision-recall curves of a sample, and DeLong's inference about their areas.

A row is predicted positive when its score is at least the threshold. Only exactly equal scores are tied, and infinite
scores rank like any other. Outcomes are booleans, or 0 and 1; `Predictions.from_arrays` converts other labels.

Weights act as scikit-learn's `sample_weight` does: every count becomes a sum of weights.

DeLong, DeLong and Clarke-Pearson (1988), "Comparing the areas under two or more correlated receiver operating
characteristic curves: a nonparametric approach", Biometrics 44(3), 837–845.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from figurebook.core.arrays import Floats, Integers, require_probability
from figurebook.core.predictions import Booleans, checked_scores, checked_weights

Counts = NDArray[Any]
"""Whole numbers of rows, or sums of their weights."""

_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class EmpiricalRoc:
    """One point for each distinct score, from the highest down. The origin is left out."""

    thresholds: Floats
    true_positives: Counts
    false_positives: Counts
    auc: float
    """The chance that a random positive outscores a random negative, a tie counting half. Needs both classes."""
    average_precision: float
    """Σ precision × the rise in recall: a sum of steps, not of trapezoids. Undefined without positives."""

    @property
    def weighted(self) -> bool:
        return self.true_positives.dtype == np.float64

    @property
    def positives(self) -> float:
        """An `int`, unless the rows are weighted. So are the other counts."""
        total: float = self.true_positives[-1].item()
        return total

    @property
    def negatives(self) -> float:
        total: float = self.false_positives[-1].item()
        return total

    @property
    def tpr(self) -> Floats:
        """Also the recall. Undefined without positives."""
        return _share(self.true_positives, self.positives)

    @property
    def fpr(self) -> Floats:
        """Undefined without negatives."""
        return _share(self.false_positives, self.negatives)

    @property
    def precision(self) -> Floats:
        return _share(self.true_positives, self.true_positives + self.false_positives)

    def reached(self, thresholds: ArrayLike) -> Integers:
        """How many of the distinct scores are at least each threshold, found by binary search."""
        return np.asarray(len(self.thresholds) - np.searchsorted(self.thresholds[::-1], np.asarray(thresholds)))

    def counts(self, reached: Integers) -> tuple[Counts, Counts]:
        """The positives and negatives among the `reached` highest distinct scores. Reaching 0 is the origin."""
        return self.true_positives[reached - 1] * (reached > 0), self.false_positives[reached - 1] * (reached > 0)

    def rates(self, reached: Integers) -> "Rates":
        hits, alarms = self.counts(reached)
        return Rates(_share(hits, self.positives), _share(alarms, self.negatives), _share(hits, hits + alarms))

    @cached_property
    def _recall_steps(self) -> tuple[Floats, Floats]:
        """Wherever recall rises: the positives gained, and fpr/tpr."""
        at = np.flatnonzero(np.append(self.true_positives[0] > 0, self.true_positives[1:] > self.true_positives[:-1]))
        hits = self.true_positives[at].astype(np.float64)
        ratio = self.false_positives[at] / hits
        ratio *= self.positives / self.negatives
        return _steps(hits), ratio


@dataclass(frozen=True, eq=False)
class Rates:
    tpr: Floats
    fpr: Floats
    precision: Floats


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    positives: Floats
    negatives: Floats
    """Shares of each class. The end bins also hold whatever lies beyond them."""
    beyond: float


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float
    tpr: float
    fpr: float
    precision: float
    """Undefined when no row reaches the threshold."""


@dataclass(frozen=True)
class AucInterval:
    variance: float
    se: float
    low: float
    high: float


@dataclass(frozen=True)
class PairedTest:
    difference: float
    """The first model's AUC minus the second's."""
    se: float
    low: float
    high: float
    z: float
    p_value: float
    """Two-sided."""


def empirical_roc(outcomes: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> EmpiricalRoc:
    """The curves and their areas. An AUC below one half is never flipped.

    >>> roc = empirical_roc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])
    >>> roc.fpr.tolist(), roc.tpr.tolist(), roc.auc
    ([0.0, 0.5, 1.0], [0.5, 1.0, 1.0], 0.875)
    """
    is_positive = _checked_outcomes(outcomes)
    column = checked_scores(scores, len(is_positive))
    hits: Counts
    alarms: Counts
    if weights is None:
        thresholds, hits, alarms = _counts(is_positive, column)
    else:
        thresholds, hits, alarms = _weighted_counts(is_positive, column, checked_weights(weights, len(column)))
    positives, negatives = hits[-1].item(), alarms[-1].item()
    won, lost, areas = 0, 0, []
    for (hit, hit_before), (alarm, alarm_before) in zip(_blocks(hits), _blocks(alarms), strict=True):
        # Counts stay whole until the last division, so the AUC is correctly rounded. Weights might overflow unscaled.
        gained = hit - hit_before if weights is None else (hit - hit_before) / (positives or 1) / 2
        won += (gained * (negatives - alarm) + gained * (negatives - alarm_before)).sum().item()
        lost += (gained * alarm + gained * alarm_before).sum().item()
        areas.append((hit / (hit + alarm) * (hit - hit_before)).sum())
    average_precision = min(_quotient(math.fsum(areas), positives), 1.0)
    return EmpiricalRoc(thresholds, hits, alarms, _quotient(won, won + lost), average_precision)


def operating_point(roc: EmpiricalRoc, threshold: float) -> OperatingPoint:
    """The confusion matrix at any threshold.

    >>> point = operating_point(empirical_roc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1]), 0.5)
    >>> point.true_positives, point.false_positives, point.tpr
    (2, 1, 1.0)
    """
    if math.isnan(threshold):
        raise ValueError("threshold must be a number, not nan")
    hits, alarms = (count.item() for count in roc.counts(roc.reached(threshold)))
    return OperatingPoint(
        threshold=threshold,
        true_positives=hits,
        false_positives=alarms,
        false_negatives=roc.positives - hits,
        true_negatives=roc.negatives - alarms,
        tpr=_quotient(hits, roc.positives),
        fpr=_quotient(alarms, roc.negatives),
        precision=_quotient(hits, hits + alarms),
    )


def score_histogram(roc: EmpiricalRoc, edges: Floats) -> Histogram:
    """Each class's share in each bin. A bin holds its lower edge, and the last one its upper edge too.

    >>> score_histogram(empirical_roc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1]), np.array([0, 0.6, 1])).negatives.tolist()
    [0.5, 0.5]
    """
    hits, alarms = roc.counts(roc.reached(np.append(edges, np.nextafter(edges[-1], np.inf))))
    beyond = ((roc.positives - hits[0]) + (roc.negatives - alarms[0]) + hits[-1] + alarms[-1]).item()
    positives, negatives = (
        -np.diff([size, *counts[1:-2], 0]) / (size or 1)
        for counts, size in ((hits, roc.positives), (alarms, roc.negatives))
    )
    return Histogram(edges, positives, negatives, beyond)


def precision_at_prevalence(tpr: ArrayLike, fpr: ArrayLike, prevalence: float) -> Floats:
    """π·tpr / (π·tpr + (1−π)·fpr): the precision if a share π were positive and each class kept its scores.

    Undefined where either rate is, and where nothing would be predicted positive.

    >>> float(precision_at_prevalence(0.75, 0.25, prevalence=0.25))
    0.5
    """
    require_probability(prevalence=prevalence)
    hits = prevalence * np.asarray(tpr, dtype=np.float64)
    return _share(hits, hits + (1 - prevalence) * np.asarray(fpr, dtype=np.float64))


def average_precision_at_prevalence(roc: EmpiricalRoc, prevalence: float) -> float:
    """Average precision with each precision re-weighted. Undefined without both classes, or at prevalence 0."""
    require_probability(prevalence=prevalence)
    if not (roc.positives and roc.negatives and prevalence):
        return math.nan
    gained, ratio = roc._recall_steps
    with np.errstate(over="ignore"):
        terms = ratio * (1 - prevalence) / prevalence
    terms += 1
    return float(np.divide(gained, terms, out=terms).sum()) / roc.positives


def delong_interval(roc: EmpiricalRoc, level: float = 0.95) -> AucInterval:
    """DeLong's variance of the AUC, and the part of AUC ± z·se that lies in [0, 1].

    A row's placement is the share of the other class that outscores it, ties counting half. The variance is the sum,
    over both classes, of the placements' sample variance divided by the class's size. It is undefined without two rows
    of each class, and 0 when the classes are perfectly separated or every score is tied. It treats the rows as
    equal, independent draws, so it is undefined under weights.

    >>> round(delong_interval(empirical_roc([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])).variance, 12)
    0.03125
    """
    hits, alarms = roc.true_positives, roc.false_positives
    variance = math.nan if roc.weighted else _placement_variance(hits, alarms) + _placement_variance(alarms, hits)
    se = math.sqrt(variance)
    return AucInterval(variance, se, *_normal_interval(roc.auc, se, level, lowest=0))


def paired_delong_test(outcomes: ArrayLike, first: ArrayLike, second: ArrayLike, level: float = 0.95) -> PairedTest:
    """DeLong's test that two models, scored on the same rows, have the same AUC.

    The variance is that of `delong_interval`, taken over each row's difference in placement. Where it is 0, z and the
    p-value are undefined for equal AUCs (0/0); otherwise z is infinite and the p-value is 0.

    >>> test = paired_delong_test([1, 1, 1, 0, 0, 0], [6, 5, 3, 4, 2, 1], [6, 3, 2, 5, 4, 1])
    >>> round(test.difference, 4), round(test.p_value, 4)
    (0.3333, 0.2207)
    """
    return paired_delong_tests(outcomes, {"first": first, "second": second}, level)["first", "second"]


def paired_delong_tests(
    outcomes: ArrayLike, scores: Mapping[str, ArrayLike], level: float = 0.95
) -> dict[tuple[str, str], PairedTest]:
    """`paired_delong_test` for every pair of models, ranking each once. The p-values are not adjusted."""
    is_positive = _checked_outcomes(outcomes)
    if len(scores) < 2:
        return {}
    placements = {
        name: _doubled_placements(is_positive, checked_scores(column, len(is_positive), name))
        for name, column in scores.items()
    }
    return {
        (first, second): _test_of_gaps(is_positive, placements[first] - placements[second], level)
        for first, second in combinations(scores, 2)
    }


def _test_of_gaps(is_positive: Booleans, gaps: Integers, level: float) -> PairedTest:
    of_positives, of_negatives = gaps[is_positive], gaps[~is_positive]
    positives, negatives = len(of_positives), len(of_negatives)
    difference = _quotient(int(of_negatives.sum()), 2 * positives * negatives)
    variance = math.nan
    if min(positives, negatives) > 1:
        variance = float(of_positives.var(ddof=1)) / (4 * negatives**2 * positives)
        variance += float(of_negatives.var(ddof=1)) / (4 * positives**2 * negatives)
    se = math.sqrt(variance)
    with np.errstate(divide="ignore", invalid="ignore"):
        z = float(np.divide(difference, se))
    low, high = _normal_interval(difference, se, level, lowest=-1)
    return PairedTest(difference, se, low, high, z, math.erfc(abs(z) / math.sqrt(2)))


def _checked_outcomes(outcomes: ArrayLike) -> Booleans:
    labels = np.asarray(outcomes)
    if labels.ndim != 1 or not len(labels):
        raise ValueError(f"outcomes must be one column with at least one row, not shape {labels.shape}")
    if labels.dtype == np.bool_:
        return labels
    is_positive: Booleans = labels == 1
    if not (valid := is_positive | (labels == 0)).all():
        raise ValueError(f"outcomes must be 0 or 1, not {labels.item(valid.argmin())!r} at index {valid.argmin()}")
    return is_positive


def _counts(is_positive: Booleans, scores: Floats) -> tuple[Floats, Integers, Integers]:
    """The distinct scores from the highest down, with the positives and negatives that reach each."""
    # Sorting values is several times quicker than sorting indices. So each class is sorted alone, and the stable sort,
    # which finds the two runs, has only to merge them.
    positives = np.count_nonzero(is_positive)
    runs = np.concatenate([scores.compress(is_positive), scores.compress(~is_positive)])
    runs[:positives].sort()
    runs[positives:].sort()
    ranked_positive = (runs.argsort(kind="stable") < positives)[::-1]
    runs.sort(kind="stable")
    ranked = runs[::-1]
    is_last = np.append(ranked[1:] != ranked[:-1], True)
    tied = not is_last.all()
    thresholds = ranked[is_last] if tied else ranked
    del runs, ranked

    def running(marked: Booleans) -> Integers:
        totals = marked.astype(np.int64)
        totals.cumsum(out=totals)
        return totals[is_last] if tied else totals

    return thresholds, running(ranked_positive), running(~ranked_positive)


def _weighted_counts(is_positive: Booleans, scores: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    order = scores.argsort()[::-1]
    order = order[weights[order] > 0]
    ranked, weights, is_positive = scores[order], weights[order], is_positive[order]
    last_of_tie = _last_of_each_tie(ranked)
    hits, alarms = (np.cumsum(weights * marked)[last_of_tie] for marked in (is_positive, ~is_positive))
    return ranked[last_of_tie], hits, alarms


def _last_of_each_tie(ranked: Floats) -> Integers:
    return np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True)).astype(np.int64, copy=False)


def _doubled_placements(is_positive: Booleans, scores: Floats) -> Integers:
    """For each row, twice the number of the other class that outscore it, plus the number that tie with it."""
    order = scores.argsort()[::-1]
    ranked_positive = is_positive[order]
    last_of_tie = _last_of_each_tie(scores[order])
    hits = np.cumsum(ranked_positive, dtype=np.int64)[last_of_tie]
    sizes = _steps(last_of_tie + 1)
    placements = np.empty(len(scores), dtype=np.int64)
    placements[order] = np.where(
        ranked_positive,
        _doubled_midpoints(last_of_tie + 1 - hits).repeat(sizes),
        _doubled_midpoints(hits).repeat(sizes),
    )
    return placements


def _blocks(totals: Counts) -> Iterator[tuple[Counts, Counts]]:
    """Running totals beside those before them, a block at a time, so that sums over millions need little memory."""
    for start in range(0, len(totals), _BLOCK):
        block = totals[start : start + _BLOCK]
        yield block, np.append(totals[start - 1] if start else 0, block[:-1])


def _steps(totals: Counts) -> Counts:
    steps = totals.copy()
    steps[1:] -= totals[:-1]
    return steps


def _doubled_midpoints(totals: Integers) -> Integers:
    """Each running total plus the one before it."""
    sums = totals.copy()
    sums[1:] += totals[:-1]
    return sums


def _placement_variance(own: Integers, others: Integers) -> float:
    """The variance of one class's mean placement, from both classes' running counts."""
    rows, rivals = int(own[-1]), int(others[-1])
    if rows < 2 or not rivals:
        return math.nan

    def doubled_placements() -> Iterator[tuple[Integers, Integers]]:
        for (mine, mine_before), (theirs, theirs_before) in zip(_blocks(own), _blocks(others), strict=True):
            yield theirs + theirs_before, mine - mine_before

    mean = sum(int(placements @ repeats) for placements, repeats in doubled_placements()) / rows
    squares = math.fsum((repeats * (placements - mean) ** 2).sum() for placements, repeats in doubled_placements())
    return squares / (4 * rivals**2 * rows * (rows - 1))


def _normal_interval(centre: float, se: float, level: float, lowest: float) -> tuple[float, float]:
    if not 0 < level < 1:
        raise ValueError(f"level must be strictly between 0 and 1, not {level!r}")
    reach = -float(ndtri((1 - level) / 2)) * se
    return float(np.maximum(centre - reach, lowest)), float(np.minimum(centre + reach, 1))


def _quotient(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _share(part: Counts, whole: Counts | float) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(part / whole, dtype=np.float64)
