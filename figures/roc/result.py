"""The numbers of the ROC figure."""

from dataclasses import dataclass, field
from functools import lru_cache

from figurebook.core import binormal
from figurebook.core.binormal import Binormal, LogShares, OperatingPoint
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.roc.inputs import Inputs


@dataclass(frozen=True)
class Result:
    model: Binormal = field(metadata=DRAWING_ONLY)
    auc: float
    average_precision: float
    point: OperatingPoint = field(metadata=INLINE)
    logs: LogShares = field(metadata=DRAWING_ONLY)
    expected_cost: float
    best_threshold: float
    best_expected_cost: float
    threshold_where_curve_crosses_diagonal: float


_average_precision = lru_cache(maxsize=256)(binormal.average_precision)


def compute(inputs: Inputs) -> Result:
    model = Binormal(inputs.separation, inputs.spread, inputs.prevalence)
    costs = inputs.miss_cost, inputs.false_alarm_cost
    best = binormal.best_threshold(model, *costs)
    return Result(
        model=model,
        auc=binormal.auc(model),
        average_precision=_average_precision(model),
        point=binormal.operating_point(model, inputs.threshold),
        logs=binormal.log_shares(model, inputs.threshold),
        expected_cost=float(binormal.expected_cost(model, inputs.threshold, *costs)),
        best_threshold=best.threshold,
        best_expected_cost=best.cost,
        threshold_where_curve_crosses_diagonal=binormal.diagonal_crossing(model),
    )
