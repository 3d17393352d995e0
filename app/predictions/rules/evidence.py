"""What the data itself shows about a column, whatever it is called."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import entr

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column, sampled
from figurebook.core.arrays import Floats, Integers
from figurebook.core.empirical_roc import empirical_roc
from figurebook.core.predictions import Booleans

ENOUGH_ROWS = 20
"""In fewer, a pattern may well be chance."""
ROUNDING = 1e-6
"""A probability may stray this far outside [0, 1], as sums in single precision do."""


def sample(column: Column) -> Floats:
    assert column.values is not None
    return sampled(column.values).astype(np.float64)


def is_graded(column: Column) -> bool:
    """Numbers finer than a flag."""
    return column.values is not None and not (column.is_whole and 0 < len(column.labels) <= 2)


def lies_within(column: Column, low: float, high: float) -> bool:
    return column.span[0] >= low - ROUNDING and column.span[1] <= high + ROUNDING


def holds_probabilities(column: Column) -> bool:
    return lies_within(column, 0, 1)


def mostly_probabilities(column: Column) -> bool:
    return bool((np.abs(sample(column) - 0.5) <= 0.5).mean() >= 0.8)


def numbers_the_rows(column: Column) -> bool:
    """Counts up, or is the shuffled index that pandas writes with no heading."""
    values = column.values
    if values is None or column.number_fault or not column.is_whole or not math.isfinite(sum(column.span)):
        return False
    may_count = len(values) >= ENOUGH_ROWS or (len(values) > 2 and values[0] in (0, 1))
    if may_count and (np.diff(values) == 1).all():
        return True
    # Joined folds or models repeat their indices.
    return (
        not column.named
        and column.name == "column 1"
        and 3 * len(np.unique(sample(column))) > max(len(sample(column)), 6)
    )


def area(marked: Booleans, scores: Floats) -> float:
    """The AUC on sampled rows, or one half where that is undefined."""
    known = ~np.isnan(scores)
    auc = empirical_roc(marked[known], scores[known]).auc if known.any() else math.nan
    return 0.5 if math.isnan(auc) else auc


def favours(score: Column, truth: Column, place: int) -> float:
    """Above one half if the score tends to be higher in the rows of that label."""
    assert score.values is not None
    marked = truth.codes == place
    # Each side is sampled alone, or a rare class could be missed.
    inside, outside = (sampled(score.values[rows]).astype(np.float64) for rows in (marked, ~marked))
    return area(np.arange(len(inside) + len(outside)) < len(inside), np.concatenate([inside, outside]))


def separation(labels: Column, score: Column) -> float:
    """How far from one half the AUC is, for whichever of the commonest labels the score tells apart best."""
    codes, values = sampled(labels.codes), sample(score)
    return max(abs(area(codes == place, values) - 0.5) for place in np.argsort(labels.sizes)[-3:])


def follows(labels: Column, score: Column) -> bool:
    """The separation is more than two and a half standard errors of an AUC that is due to chance."""
    rows = len(sampled(labels.codes))
    share = max(labels.sizes) / len(labels.codes)
    return separation(labels, score) * math.sqrt(12 * rows * share * (1 - share)) > 2.5


def agrees(labels: Column, guess: Column) -> bool:
    """The predictions are right more often than by chance, by two and a half standard errors."""
    places = np.array([-2 if place is None else place for place in words.places(guess.labels, labels.labels)])
    guessed, codes = places[sampled(guess.codes)], sampled(labels.codes)
    chance = sum(float((guessed == place).mean() * (codes == place).mean()) for place in np.unique(places))
    return bool((guessed == codes).mean() - chance > 2.5 * math.sqrt(chance * (1 - chance) / len(codes)))


def is_nearly_cut(labels: Column, score: Column) -> bool:
    """One threshold would divide the two labels, but for a few rows."""
    return len(labels.labels) == 2 and len(labels.codes) >= ENOUGH_ROWS and separation(labels, score) > 0.45


def highest_class(score: Column, truth: Column) -> int:
    """The place of the label in whose rows the score is highest on average."""
    assert score.values is not None
    return int((np.bincount(truth.codes, np.nan_to_num(score.values, posinf=1e9, neginf=-1e9)) / truth.sizes).argmax())


def gap(above: Booleans, scores: Floats) -> float:
    """The room between the marked rows and the others. It is at least 0 if one threshold divides them."""
    if above.all() or not above.any():
        return math.nan
    if len(few := sampled(above)) < len(above) and (room := gap(few, sampled(scores))) < 0:
        return room  # The other rows could only narrow it.
    low = np.fmin.reduce(scores, where=above, initial=np.inf, dtype=np.float64)
    high = np.fmax.reduce(scores, where=~above, initial=-np.inf, dtype=np.float64)
    room = float(low) - float(high)
    # Rounding may leave a few rows of each side on the threshold itself, but not most rows.
    return math.nan if room == 0 and np.count_nonzero(scores == low) > len(scores) / 2 else room


def cut_gap(labels: Column, score: Column) -> float:
    """`gap` in whichever direction is wider, for a column of two labels."""
    if len(labels.labels) != 2 or score.values is None:
        return math.nan
    return float(np.fmax(gap(labels.codes == 0, score.values), gap(labels.codes == 1, score.values)))


def total(columns: Sequence[Column]) -> int | None:
    """1 or 100, if the columns add up to that in each row, as far as their rounding allows."""
    if not all(lies_within(column, 0, 100) for column in columns):
        return None
    sums = np.sum([sample(column) for column in columns], axis=0)
    sums = sums[~np.isnan(sums)]
    return next((whole for whole in (1, 100) if len(sums) and _near(sums / whole, len(columns))), None)


def _near(sums: Floats, terms: int) -> bool:
    return bool(np.abs(sums - 1).max() <= min(0.0051 * terms, 0.06))


def distributions(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """Runs of neighbouring columns of probabilities that add up to 1."""
    usable = [column for column in columns if holds_probabilities(column)]
    heads = np.array([np.nan_to_num(sample(column)[:20]) for column in usable])
    start = 0
    while start < len(usable) - 1:
        sums = np.median(heads[start:].cumsum(axis=0), axis=1)
        run = usable[start : start + 1 + int(np.abs(sums - 1).round(9).argmin())]
        if len(run) > 1 and not run[0].is_whole and abs(sums[len(run) - 1] - 1) < 0.06 and total(run):
            yield run
            start += len(run) - 1
        start += 1


def shares_labels(column: Column, truth: Column) -> bool:
    """Most of the column's labels are among the truth's, or the truth's are all among the column's."""
    if (
        not column.labels
        or not column.is_whole
        or (column.values is not None and len(column.labels) > 3 * len(truth.labels) + 9)
    ):
        return False
    found = words.places(column.labels, truth.labels)
    shared = len(found) - found.count(None)
    return 2 * shared > len(found) or (
        shared == len(truth.labels) and (column.values is None or len(found) <= shared + 1)
    )


def dependence(column: Column, other: Column) -> float:
    """How much two columns of labels say of each other, from 0 to 1, however they are spelt."""
    first, second = (sampled(labels.codes).astype(np.int64) + 1 for labels in (column, other))

    def information(codes: Integers) -> float:
        return float(entr(np.unique(codes, return_counts=True)[1] / len(codes)).sum())

    apart = information(first) + information(second)
    return 2 - 2 * information(first * (second.max() + 1) + second) / apart if apart else 0


def is_likeliest_class(column: Column, probabilities: Sequence[Column]) -> bool:
    top = np.argmax([sample(part) for part in probabilities], axis=0).tolist()
    return len(set(zip(top, sampled(column.codes).tolist(), strict=True))) == len(set(top)) == len(column.labels)


def holds_splits(column: Column) -> bool:
    """Such as `train` and `test`."""
    return bool(column.labels) and all(words.key(label) in words.SPLITS for label in column.labels)
