"""The ROC figure for a visitor's own predictions."""

import math
import sys

import numpy as np
import param

from figurebook.core.arrays import Floats
from figurebook.core.empirical_roc import EmpiricalRoc, empirical_roc
from figurebook.core.predictions import Predictions
from figurebook.figures.digits import count, percent, probability, short
from figurebook.figures.figure import AnyFigure, Figure, Preset
from figurebook.figures.inputs import Choice, Flag, Number
from figurebook.figures.roc_data import charts
from figurebook.figures.roc_data.curves import threshold_stops
from figurebook.figures.roc_data.result import Result, prepare
from figurebook.figures.scene import Chart, Readout, Scene, Table


def _threshold_input(default: float, stops: tuple[float, ...]) -> Number:
    doc = "A row is flagged when its score is at least this."
    largest = sys.float_info.max
    threshold = Number(default, bounds=(-largest, largest), step=stops, label="Threshold", doc=doc)
    threshold.allowed = "a finite number"
    return threshold


def _model_input(names: list[str]) -> Choice:
    # Options are numbered so that a link never carries a column's name.
    options = {str(place): name for place, name in enumerate(names, 1)}
    return Choice("1", options=options, label="Model", doc="The score column whose counts and readouts are shown.")


class Inputs(param.Parameterized):
    """`figure_for` fits `threshold` and `model` to the data."""

    threshold = _threshold_input(0.5, (0, 1))
    prevalence = Number(
        0.01,
        bounds=(0, 1),
        slider=(1e-4, 0.9),
        step="log",
        label="Re-weight to prevalence",
        doc="The share of positives where the model will be used. It moves only the re-weighted precision.",
    )
    model = _model_input(["score"])
    log_axis = Flag(False, label="Log axis for false positives", doc="Opens up the ROC curve's low false-positive end.")


def figure_for(predictions: Predictions) -> AnyFigure:
    """Does the sorting, so that moving the threshold afterwards takes the same time at any size."""
    rocs = [empirical_roc(predictions.outcomes, scores) for scores in predictions.scores.values()]
    stops, logits, several = threshold_stops(rocs), predictions.logits, len(rocs) > 1
    result, stop_array = prepare(predictions, rocs, stops), np.array(stops)

    class OwnInputs(Inputs):
        threshold = _threshold_input(_first_threshold(rocs[0], stops, logits), stops)
        model = _model_input(list(predictions.scores))

    def compute(inputs: Inputs) -> Result:
        return result(int(inputs.model) - 1, inputs.threshold, inputs.prevalence)

    return Figure(
        slug="roc",
        title="ROC and precision",
        summary="How well your own scores tell the two classes apart.",
        question="Of the rows that this threshold flags, what share are really positive?",
        inputs=OwnInputs,
        compute=compute,
        draw=lambda inputs, result: _draw(inputs, result, stop_array, logits),
        python=_python,
        presets=_presets(rocs[0], stops),
        controls=("threshold", "prevalence", "model", "log_axis"),
        vary=("threshold",),
        layout=(("scores", "matrix"), ("roc", "precision")),
        below=(("models",), ("comparisons",)) if several else (("models",),),
        cover="roc",
        reading=_READING,
        formulas=_FORMULAS,
        things_to_try=(
            "Find the strictest threshold that catches nine positives in ten. How many false alarms does it raise?",
            "Set the prevalence to what you expect in use. How much of the precision survives?",
        ),
    )


def _first_threshold(roc: EmpiricalRoc, stops: tuple[float, ...], logits: bool) -> float:
    """Even odds, if that divides the scores, or else a stop near their middle."""
    high, low = roc.thresholds[0], roc.thresholds[-1]
    even = 0.5 if low >= 0 and high <= 1 and not logits else 0.0
    if low < even <= high and even in stops:
        return even
    return _stop_below(stops, roc.thresholds[(len(roc.thresholds) - 1) // 2])


def _stop_below(stops: tuple[float, ...], score: float) -> float:
    return max((stop for stop in stops if stop <= score), default=stops[0])


def _presets(roc: EmpiricalRoc, stops: tuple[float, ...]) -> tuple[Preset, ...]:
    def catching(share: float) -> dict[str, float]:
        point = np.searchsorted(roc.true_positives, math.ceil(share * roc.positives))
        return {"threshold": _stop_below(stops, roc.thresholds[point])}

    return (
        Preset("strict", "Catch half", "A strict threshold raises fewer false alarms, and misses more.", catching(0.5)),
        Preset("loose", "Catch nearly all", "The last few positives cost the most false alarms.", catching(0.99)),
        Preset(
            "rare-positives",
            "Rare positives",
            "At one positive in 1,000, the low end of the false positive rate decides the precision.",
            {"prevalence": 0.001, "log_axis": True},
        ),
        Preset(
            "balanced",
            "Balanced classes",
            "A balanced test set flatters the precision of a model for rare events.",
            {"prevalence": 0.5},
        ),
    )


def _takeaway(result: Result, prevalence: float) -> str:
    ranking, point = result.chosen.ranking, result.chosen.point
    flagged = point.true_positives + point.false_positives
    if math.isnan(ranking.auc):
        return result.notes[0]
    if ranking.auc < 0.5:
        return f"The AUC is {probability(ranking.auc)}, below chance. {result.notes[0]}"
    if not flagged:
        return f"{result.notes[-1]} The AUC, which needs no threshold, is {probability(ranking.auc)}."
    if not point.false_positives:
        return (
            f"This threshold flags {percent(point.tpr)} of positives and none of the negatives here. "
            "A larger sample might show false alarms, so a precision of 100% may not last."
        )
    reweighted = result.chosen.reweighted_precision
    return (
        f"This threshold flags {percent(point.tpr)} of positives and {percent(point.fpr)} of negatives, so "
        f"{percent(point.precision)} of its flags are right. If {short(100 * prevalence)}% of cases were positive, "
        + ("it would flag none." if math.isnan(reweighted) else f"{percent(reweighted)} would be.")
    )


def _readouts(result: Result, prevalence: float) -> list[Readout]:
    ranking, point, role = result.chosen.ranking, result.chosen.point, charts.chosen_role(result)
    flagged = point.true_positives + point.false_positives
    absent = "no positive rows" if not result.positives else "no negative rows" if not result.negatives else ""
    unflagged = "" if flagged else "nothing is flagged"
    spread = "too few for an interval" if math.isnan(ranking.delong_se) else f"95%: {charts.interval(ranking)}"
    chance = f"chance is {probability(result.positives / (result.positives + result.negatives))}"
    area_note = chance if result.positives else absent

    def of(part: int, whole: int, reason: str) -> str:
        return f"{count(part)} of {count(whole)}" if whole else reason

    recall_note = of(point.true_positives, result.positives, "no positive rows")
    alarm_note = of(point.false_positives, result.negatives, "no negative rows")
    reweighted_note = absent or unflagged or f"precision at {short(100 * prevalence)}%"
    return [
        Readout("Recall", point.tpr, percent, "positive", note=recall_note, answer=False),
        Readout("False alarms", point.fpr, percent, "negative", note=alarm_note, answer=False),
        Readout("Precision", point.precision, percent, note=of(point.true_positives, flagged, unflagged)),
        Readout("Re-weighted", result.chosen.reweighted_precision, percent, note=reweighted_note),
        Readout("AUC", ranking.auc, probability, role, note=absent or spread, answer=False),
        Readout("Average precision", ranking.average_precision, probability, role, note=area_note),
    ]


def _draw(inputs: Inputs, result: Result, stops: Floats, logits: bool) -> Scene:
    panels: list[Chart | Table] = [
        charts.score_chart(result, logits),
        charts.matrix(result),
        charts.roc_chart(result, stops, inputs.log_axis),
        charts.precision_chart(result, stops, inputs.prevalence),
        charts.model_table(result),
    ]
    if result.comparisons:
        panels.append(charts.comparison_table(result))
    unused = () if result.comparisons else ("model",)
    return Scene(_takeaway(result, inputs.prevalence), _readouts(result, inputs.prevalence), panels, unused)


def _python(inputs: Inputs) -> str:
    return f"""\
from figurebook.core.empirical_roc import delong_interval, empirical_roc, operating_point, precision_at_prevalence


def report(outcomes, scores):
    roc = empirical_roc(outcomes, scores)
    point = operating_point(roc, threshold={inputs.threshold!r})
    print("AUC", roc.auc, delong_interval(roc), "average precision", roc.average_precision)
    print(point)
    print("Re-weighted precision", precision_at_prevalence(point.tpr, point.fpr, prevalence={inputs.prevalence!r}))


# Call report with your outcomes (1 for positive, 0 for negative) and one column of scores.
"""


_READING = """\
A row is **flagged** when its score reaches the **threshold**. The first chart shows each class's scores, positives
above the line and negatives below.

The **ROC curve** has a point for each distinct score. Equal scores in both classes make a diagonal. Its area, the
**AUC**, is the chance that a random positive row outscores a random negative one, a tie counting half. Your rows are a
sample, so the AUC comes with **DeLong's 95% interval**. It assumes independent rows, and is too narrow when a class is
small or the AUC is close to 1. Two models are compared on the same rows, so use the paired test, and not the overlap of
their intervals.

**Precision** is the share of flagged rows that are positive, and the **average precision** is the area under its
steps. Both depend on how common positives are. The **re-weighted** curve shows the precision at another prevalence, if
each class's scores stayed as they are here. Where only a few negatives are flagged, it rests on those few.

Long curves are thinned for drawing. Every number uses every row.
"""

_FORMULAS = (
    (
        "The AUC, over $m$ positive scores $x_i$ and $n$ negative scores $y_j$",
        r"\mathrm{AUC} = \frac{1}{mn} \sum_{i,j} \psi_{ij}",
    ),
    ("Each pair earns 1 for a win and a half for a tie", r"\psi_{ij} = [x_i > y_j] + \frac{1}{2} [x_i = y_j]"),
    (
        r"DeLong's variance, from the sample variances of the means of $\psi$ for each positive and for each negative",
        r"\mathrm{Var}(\mathrm{AUC}) = \frac{s_{+}^2}{m} + \frac{s_{-}^2}{n}",
    ),
    (
        "Average precision, over the distinct scores from the highest down",
        r"\mathrm{AP} = \sum_k \mathrm{precision}_k \, (\mathrm{TPR}_k - \mathrm{TPR}_{k-1})",
    ),
    (
        r"Precision, re-weighted to prevalence $\pi$",
        r"\frac{\pi\,\mathrm{TPR}}{\pi\,\mathrm{TPR} + (1 - \pi)\,\mathrm{FPR}}",
    ),
)
