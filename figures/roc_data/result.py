"""The numbers of the ROC figure for a visitor's own predictions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from figurebook.core.empirical_roc import (
    EmpiricalRoc,
    OperatingPoint,
    PairedTest,
    average_precision_at_prevalence,
    delong_interval,
    operating_point,
    paired_delong_tests,
    precision_at_prevalence,
)
from figurebook.core.predictions import Predictions
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.roc_data.curves import Drawing, prepare_drawing
from figurebook.figures.roc_data.inputs import Inputs
from figurebook.figures.words import shortened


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

    @property
    def place(self) -> int:
        """Of the chosen model among them all."""
        return next(place for place, model in enumerate(self.models) if model is self.chosen)

    @property
    def share_positive(self) -> float:
        return self.positives / (self.positives + self.negatives)


def prepare(predictions: Predictions, rocs: list[EmpiricalRoc]) -> Callable[[Inputs], Result]:
    """Returns the figure's `compute`. Its cache is freed with it."""
    points = 300 if len(rocs) <= 2 else 120
    rankings = [_ranking(name, roc, points) for name, roc in zip(predictions.scores, rocs, strict=True)]
    tests = paired_delong_tests(predictions.outcomes, predictions.scores)
    comparisons = tuple(Comparison(*names, test) for names, test in tests.items())
    labels = predictions.positive_label, predictions.negative_label

    @lru_cache(maxsize=512)
    def reweighted_area(place: int, prevalence: float) -> float:
        return average_precision_at_prevalence(rocs[place], prevalence)

    def compute(inputs: Inputs) -> Result:
        place, prevalence, models = int(inputs.model) - 1, inputs.prevalence, []
        for ranking, roc in zip(rankings, rocs, strict=True):
            point = operating_point(roc, inputs.threshold)
            models.append(Model(ranking, point, float(precision_at_prevalence(point.tpr, point.fpr, prevalence))))
        sizes = rocs[place].positives, rocs[place].negatives
        notes = _notes(models[place], *sizes, *(shortened(label, 20) for label in labels))
        area = reweighted_area(place, prevalence)
        return Result(models[place], area, *sizes, *labels, notes, tuple(models), comparisons)

    return compute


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


def _notes(model: Model, positives: float, negatives: float, positive: str, negative: str) -> tuple[str, ...]:
    """The most important comes first."""
    notes = []
    if not positives:
        notes.append(f"No row is positive (“{positive}”), so recall, AUC and average precision are undefined.")
    elif not negatives:
        notes.append(f"No row is negative (“{negative}”), so the false positive rate and AUC are undefined.")
    else:
        if model.ranking.auc < 0.5:
            notes.append(
                f"The classes may be swapped: check that higher scores mean “{positive}”. Nothing has been flipped."
            )
        if min(positives, negatives) < 2:
            notes.append("The AUC's interval is undefined, because it needs two rows of each class.")
        elif model.ranking.delong_se == 0:
            notes.append("DeLong's variance is 0 for these rows, so the interval understates the uncertainty.")
    if not model.point.true_positives + model.point.false_positives:
        notes.append("No row reaches the threshold, so precision is undefined.")
    return tuple(notes)
