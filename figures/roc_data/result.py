"""The numbers of the ROC figure for a visitor's own predictions."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

from figurebook.core.empirical_roc import (
    EmpiricalRoc,
    OperatingPoint,
    PairedTest,
    average_precision_at_prevalence,
    delong_interval,
    empirical_roc,
    operating_point,
    paired_delong_tests,
    precision_at_prevalence,
)
from figurebook.core.predictions import Predictions
from figurebook.figures.digits import count, short
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.roc_data.curves import Drawing, prepare_drawing
from figurebook.figures.roc_data.inputs import Inputs
from figurebook.figures.words import counted, shortened


@dataclass(frozen=True)
class Ranking:
    """What no input changes."""

    model: str
    distinct_scores: int
    auc: float
    auc_low: float
    auc_high: float
    delong_variance: float
    delong_se: float
    average_precision: float
    drawing: Drawing = field(metadata=DRAWING_ONLY)


@dataclass(frozen=True)
class Model:
    ranking: Ranking = field(metadata=INLINE)
    point: OperatingPoint = field(metadata=INLINE)
    reweighted_precision: float


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    test: PairedTest = field(metadata=INLINE)


@dataclass(frozen=True)
class Result:
    """The top level describes the chosen model, and `models` describes them all."""

    chosen: Model = field(metadata=INLINE)
    reweighted_average_precision: float
    positives: float
    negatives: float
    positive_label: str
    negative_label: str
    notes: tuple[str, ...]
    """Why a value is undefined, and whether the classes may be swapped."""
    models: tuple[Model, ...]
    comparisons: tuple[Comparison, ...]
    weighted: bool
    """Every count is then a sum of weights."""
    view: str = field(metadata=DRAWING_ONLY)
    untested: str = field(metadata=DRAWING_ONLY)
    """Why no pair of models has a paired test, if that is so."""
    roc: EmpiricalRoc = field(metadata=DRAWING_ONLY)

    @property
    def place(self) -> int:
        """Of the chosen model among them all."""
        return next(place for place, model in enumerate(self.models) if model is self.chosen)

    def amount(self, value: float) -> str:
        """A count of rows, or a sum of their weights."""
        return short(value) if self.weighted and value < 1000 else count(value)

    def of_class(self, value: float, noun: str) -> str:
        return f"weight {self.amount(value)}" if self.weighted else counted(value, noun)

    @property
    def share_positive(self) -> float:
        return self.positives / (self.positives + self.negatives)


_WEIGHTED = "DeLong's intervals and tests are undefined, because they hold only for rows that count equally."
_UNPAIRED = "DeLong's paired test is undefined, because no column of ids shows that the models scored the same cases."


class Curves:
    """One class against the rest, sorted. Its cache is freed with it."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        samples, weighted = predictions.samples, predictions.weights is not None
        self.rocs = rocs = [empirical_roc(rows.outcomes, rows.scores, rows.weights) for rows in samples.values()]
        points = 300 if len(rocs) <= 2 else 120
        self._rankings = [_ranking(name, roc, points) for name, roc in zip(samples, rocs, strict=True)]
        self._untested = _WEIGHTED if weighted else "" if predictions.paired else _UNPAIRED
        if self._untested:
            tests = {
                (first.model, second.model): PairedTest(first.auc - second.auc, *[math.nan] * 5)
                for first, second in combinations(self._rankings, 2)
            }
        else:
            tests = paired_delong_tests(predictions.outcomes, predictions.scores)
        self._comparisons = tuple(Comparison(*names, test) for names, test in tests.items())

        @lru_cache(maxsize=512)
        def reweighted_area(place: int, prevalence: float) -> float:
            return average_precision_at_prevalence(rocs[place], prevalence)

        self._reweighted_area = reweighted_area

    def result(self, inputs: Inputs) -> Result:
        place, prevalence, models = int(inputs.model) - 1, inputs.prevalence, []
        for ranking, roc in zip(self._rankings, self.rocs, strict=True):
            point = operating_point(roc, inputs.threshold)
            models.append(Model(ranking, point, float(precision_at_prevalence(point.tpr, point.fpr, prevalence))))
        roc, predictions = self.rocs[place], self.predictions
        labels = predictions.positive_label, predictions.negative_label
        return Result(
            models[place],
            self._reweighted_area(place, prevalence),
            roc.positives,
            roc.negatives,
            *labels,
            notes=_notes(models[place], roc, self._untested, *(shortened(label, 20) for label in labels)),
            models=tuple(models),
            comparisons=self._comparisons,
            weighted=roc.weighted,
            view=predictions.view,
            untested=self._untested,
            roc=roc,
        )


def _ranking(name: str, roc: EmpiricalRoc, points: int) -> Ranking:
    interval = delong_interval(roc)
    return Ranking(
        model=name,
        distinct_scores=len(roc.thresholds),
        auc=roc.auc,
        auc_low=interval.low,
        auc_high=interval.high,
        delong_variance=interval.variance,
        delong_se=interval.se,
        average_precision=roc.average_precision,
        drawing=prepare_drawing(roc, points),
    )


def _notes(model: Model, roc: EmpiricalRoc, untested: str, positive: str, negative: str) -> tuple[str, ...]:
    """The most important comes first."""
    notes, positives, negatives = [], roc.positives, roc.negatives
    if not positives:
        notes.append(f"No row is positive (“{positive}”), so recall, AUC and average precision are undefined.")
    elif not negatives:
        notes.append(f"No row is negative (“{negative}”), so the false positive rate and AUC are undefined.")
    else:
        if model.ranking.auc < 0.5:
            notes.append(
                f"The classes may be swapped: check that higher scores mean “{positive}”. Nothing has been flipped."
            )
        if min(positives, negatives) < 2 and not roc.weighted:
            notes.append("The AUC's interval is undefined, because it needs two rows of each class.")
        elif model.ranking.delong_se == 0:
            notes.append("DeLong's variance is 0 for these rows, so the interval understates the uncertainty.")
    notes += [untested] if untested else []
    if not model.point.true_positives + model.point.false_positives:
        notes.append("No row reaches the threshold, so precision is undefined.")
    return tuple(notes)
