"""One threshold, four views: score densities, the confusion matrix, the ROC curve and the precision-recall curve."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import param

from figurebook.core import binormal
from figurebook.core.binormal import Binormal, Curves, OperatingPoint
from figurebook.figures import roc_data
from figurebook.figures.digits import number, percent, power_of_ten, probability, short
from figurebook.figures.figure import DRAWING_ONLY, INLINE, Figure, OwnData, Preset
from figurebook.figures.inputs import Flag, Number
from figurebook.figures.marks import Area, Dots, Follow, Handle, Label, Line, Mark, Role, Track
from figurebook.figures.roc_data.parts import area_under, chance_line, roc_axes, roc_description
from figurebook.figures.scene import Axis, Cell, Chart, Readout, Scene, Table, blank
from figurebook.figures.shapes import band, horizontal, vertical

SCORES = Axis("Score", -4, 8)
LOWEST_RATE = 1e-6
_STANDARD = np.linspace(-4.2, 4.2, 71)
_DRAG_THRESHOLDS = np.linspace(SCORES.low, SCORES.high, 61)
_COST_THRESHOLDS = np.linspace(SCORES.low, SCORES.high, 121)


class Inputs(param.Parameterized):
    separation = Number(
        1.5,
        bounds=(-10, 10),
        slider=(0, 5),
        step=0.05,
        label="Separation",
        doc="How far the positives' mean score lies above the negatives', in the negatives' standard deviations.",
    )
    threshold = Number(
        1,
        bounds=(-50, 50),
        slider=(SCORES.low, SCORES.high),
        step=0.1,
        label="Threshold",
        doc="A case is flagged when its score is at least this.",
    )
    prevalence = Number(
        0.1,
        bounds=(0, 1),
        slider=(1e-5, 0.9),
        step="log",
        label="Prevalence",
        doc="The share of cases that are positive.",
    )
    spread = Number(
        1,
        bounds=(0.1, 10),
        slider=(0.4, 3),
        step=0.02,
        label="Spread of positives",
        doc="The standard deviation of the positives' scores. The negatives' is 1.",
    )
    miss_cost = Number(
        5,
        bounds=(0, 1e9),
        slider=(0.1, 1000),
        step="log",
        label="Miss cost",
        doc="The cost of a positive that is not flagged.",
        group="Costs of errors",
    )
    false_alarm_cost = Number(
        1,
        bounds=(0, 1e9),
        slider=(0.1, 1000),
        step="log",
        label="False alarm cost",
        doc="The cost of a negative that is flagged.",
        group="Costs of errors",
    )
    log_axis = Flag(False, label="Log axis for false positives", doc="Opens up the ROC curve's low false-positive end.")


@dataclass(frozen=True)
class Result:
    model: Binormal = field(metadata=DRAWING_ONLY)
    auc: float
    average_precision: float
    point: OperatingPoint = field(metadata=INLINE)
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
        expected_cost=float(binormal.expected_cost(model, inputs.threshold, *costs)),
        best_threshold=best.threshold,
        best_expected_cost=best.cost,
        threshold_where_curve_crosses_diagonal=binormal.diagonal_crossing(model),
    )


def _whole_curves(model: Binormal) -> Curves:
    """From the strictest threshold to the loosest, closely spaced on both classes' scales."""
    thresholds = np.union1d(1.25 * _STANDARD + 0.5, model.separation + model.spread * _STANDARD)
    return binormal.curves(model, np.append(thresholds[::-1], -np.inf))


def _score_chart(inputs: Inputs, result: Result) -> Chart:
    model, threshold = result.model, inputs.threshold
    top = 0.52 if model.spread >= 1 else 0.52 / (math.floor(model.spread * 5) / 5 or 0.1)
    marks: list[Mark] = []
    classes: tuple[tuple[str, float, float, Role], ...] = (
        ("Negatives", 0.0, 1.0, "negative"),
        ("Positives", model.separation, model.spread, "positive"),
    )
    for index, (name, mean, sd, role) in enumerate(classes):
        scores = mean + sd * _STANDARD
        cut = min(max(threshold, scores[0]), scores[-1])
        flagged = np.append(cut, scores[scores > cut])
        area = band(flagged, 0, binormal.densities(model, flagged)[index])
        density = binormal.densities(model, scores)[index]
        outward = 1 if (index == 1) == (model.separation >= 0) else -1
        marks += [
            Area(
                ("False positives", "True positives")[index], *area, role, hatched=index == 0, opacity=0.2, keyed=True
            ),
            Line(name, scores, density, role),
            Label(name, mean + outward * 0.6 * sd, 0.86 * density.max(), role, "right" if outward > 0 else "left"),
        ]
    knob = 0.93 * top
    marks += [
        Line("", *vertical(threshold), weight="thin"),
        Label("  flagged →", threshold, knob, "ink", "right", size="small"),
        Handle("Threshold", threshold, knob, (Follow("threshold", "x"),)),
    ]
    description = (
        f"Two bell curves: negatives centred on 0 and positives on {short(model.separation)}. "
        f"Scores from {short(threshold)} upwards are flagged."
    )
    return Chart("scores", "Scores of the two classes", SCORES, blank(0, top), marks, description)


def _matrix(point: OperatingPoint) -> Table:
    def cell(share: float, name: str, role: Role, wrong: bool) -> Cell:
        return Cell(percent(share), role, detail=name, strong=True, shaded=wrong, answer=True)

    flagged, passed = point.true_positive + point.false_positive, point.false_negative + point.true_negative
    rows: list[list[str | Cell]] = [
        [
            "Positive",
            cell(point.true_positive, "true positives", "positive", False),
            cell(point.false_negative, "misses", "positive", True),
            percent(point.true_positive + point.false_negative),
        ],
        [
            "Negative",
            cell(point.false_positive, "false positives", "negative", True),
            cell(point.true_negative, "true negatives", "negative", False),
            percent(point.false_positive + point.true_negative),
        ],
        ["All", Cell(percent(flagged), answer=True), Cell(percent(passed), answer=True), "100%"],
    ]
    note = "Shares of all cases. Errors are shaded."
    return Table("matrix", "Confusion matrix", ["", "Flagged", "Not flagged", "All"], rows, note=note)


def _roc_chart(inputs: Inputs, result: Result, whole: Curves, track: Curves, best: Curves) -> Chart:
    point, edge = result.point, LOWEST_RATE if inputs.log_axis else 0
    fpr, tpr = np.append(0, whole.fpr), np.append(0, whole.tpr)
    marks: list[Mark] = [
        *chance_line(edge),
        Line("ROC curve", fpr, tpr, "truth", weight="bold"),
        Dots("Least cost", best.fpr, best.tpr, "accent", shape="diamond", size=13, keyed=True),
        Handle("Threshold", point.fpr, point.tpr, (Track("threshold", track.threshold, track.fpr, track.tpr),)),
    ]
    if not inputs.log_axis:
        marks += area_under(fpr, tpr, result.auc, "truth")
    description = roc_description(result.auc, point.fpr, point.tpr)
    return Chart("roc", "ROC curve", *roc_axes(edge), marks, description)


def _precision_chart(result: Result, whole: Curves, track: Curves, best: Curves) -> Chart:
    point, prevalence = result.point, result.model.prevalence
    moves = (Track("threshold", track.threshold, track.tpr, track.precision),)
    marks: list[Mark] = [
        Area("", *band(whole.tpr, 0, whole.precision), "truth", opacity=0.08, answer=True),
        Line("Chance", *horizontal(prevalence), "muted", weight="thin", dash="dashed", keyed=True),
        Line("Precision-recall curve", whole.tpr, whole.precision, "truth", weight="bold", answer=True),
        Dots("Least cost", best.tpr, best.precision, "accent", shape="diamond", size=13, keyed=True, answer=True),
        Handle("Threshold", point.tpr, point.precision, moves, answer=True),
    ]
    description = (
        f"Precision against recall, with average precision {probability(result.average_precision)}. "
        f"The threshold gives precision {percent(point.precision)} at recall {percent(point.tpr)}."
    )
    axes = Axis("Recall (true positive rate)", 0, 1), Axis("Precision", 0, 1)
    return Chart("precision", "Precision-recall curve", *axes, marks, description)


def _best_in_words(threshold: float) -> str:
    if math.isnan(threshold):
        return "all cost the same"
    return {math.inf: "flag nothing", -math.inf: "flag everything"}.get(threshold, "least expected cost")


def _cost_chart(inputs: Inputs, result: Result) -> Chart:
    model, costs = result.model, (inputs.miss_cost, inputs.false_alarm_cost)
    misses = binormal.expected_cost(model, _COST_THRESHOLDS, costs[0], 0)
    alarms = binormal.expected_cost(model, _COST_THRESHOLDS, 0, costs[1])
    # The cheaper of flagging nothing and flagging everything bounds the interesting part.
    trivial = min(costs[0] * model.prevalence, costs[1] * (1 - model.prevalence))
    top = 2.0 ** math.ceil(math.log2(2 * trivial)) if trivial > 1e-300 else 1.0
    best = result.best_threshold, result.best_expected_cost
    marks: list[Mark] = [
        Line("Misses", _COST_THRESHOLDS, misses, "positive", weight="thin", dash="dashed", keyed=True),
        Line("False alarms", _COST_THRESHOLDS, alarms, "negative", weight="thin", dash="dotted", keyed=True),
        Line("Both", _COST_THRESHOLDS, misses + alarms, "ink", keyed=True),
        Dots("Least cost", *best, "accent", shape="diamond", size=13, keyed=True),
        Handle("Threshold", inputs.threshold, result.expected_cost, (Follow("threshold", "x"),)),
    ]
    description = (
        f"Expected cost against threshold. It is {number(result.expected_cost)} now, "
        f"and at best {number(best[1])}, at a threshold of {number(best[0])}."
    )
    axes = Axis("Threshold", SCORES.low, SCORES.high), Axis("Expected cost per case", 0, top)
    return Chart("cost", "What the errors cost", *axes, marks, description)


def _rate(rate: float, log_rate: float) -> str:
    """A rate that underflowed is tiny, not zero."""
    return percent(rate) if rate > 0 else f"about 1 in {power_of_ten(round(-log_rate / math.log(10)))}"


def draw(inputs: Inputs, result: Result) -> Scene:
    model, point = result.model, result.point
    whole, track = _whole_curves(model), binormal.curves(model, _DRAG_THRESHOLDS)
    best = binormal.curves(model, result.best_threshold)
    takeaway = (
        f"This threshold flags {_rate(point.tpr, point.log_tpr)} of positives and {_rate(point.fpr, point.log_fpr)} "
        f"of negatives. When {short(100 * model.prevalence)}% of cases are positive, "
        f"{percent(point.precision)} of the flags are right."
    )
    readouts = [
        Readout("Recall", point.tpr, percent, "positive", note="true positive rate", answer=False),
        Readout("False alarms", point.fpr, percent, "negative", note="false positive rate", answer=False),
        Readout("Precision", point.precision, percent, note="flags that are right"),
        Readout("AUC", result.auc, probability, "truth", note="chance is 0.5", answer=False),
        Readout(
            "Average precision",
            result.average_precision,
            probability,
            "truth",
            note=f"chance is {short(model.prevalence)}",
        ),
        Readout(
            "Best threshold",
            result.best_threshold,
            number,
            "accent",
            note=_best_in_words(result.best_threshold),
            answer=False,
        ),
    ]
    panels = (
        _score_chart(inputs, result),
        _matrix(point),
        _roc_chart(inputs, result, whole, track, best),
        _precision_chart(result, whole, track, best),
        _cost_chart(inputs, result),
    )
    return Scene(takeaway, readouts, panels)


def python(inputs: Inputs) -> str:
    return f"""
from figurebook.core.binormal import Binormal, auc, average_precision, best_threshold, operating_point

model = Binormal(separation={inputs.separation}, spread={inputs.spread}, prevalence={inputs.prevalence})
print(operating_point(model, threshold={inputs.threshold}))
print("AUC", auc(model), "average precision", average_precision(model))
print(best_threshold(model, miss_cost={inputs.miss_cost}, false_alarm_cost={inputs.false_alarm_cost}))
"""


FIGURE = Figure(
    slug="roc",
    title="ROC and precision",
    summary="One threshold, four views. Rare positives ruin precision and leave the ROC curve untouched.",
    question="Of the cases that this threshold flags, what share are really positive?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset("balanced", "Balanced classes", "With equal classes, most flags are right.", {"prevalence": 0.5}),
        Preset(
            "rare-positives",
            "Rare positives",
            "The same ROC curve and threshold as with balanced classes, but almost every flag is wrong.",
            {"prevalence": 0.001},
        ),
        Preset(
            "high-auc",
            "High AUC, low precision",
            "An AUC above 0.99 still gives mostly false flags when one case in 10,000 is positive.",
            {"separation": 3.5, "threshold": 2.5, "prevalence": 1e-4, "log_axis": True},
        ),
        Preset(
            "unequal-spread",
            "Unequal spread",
            "With unequal spreads the curve crosses the chance line, though its AUC is above one half.",
            {"separation": 0.8, "spread": 2.5, "threshold": -1.2, "prevalence": 0.3},
        ),
        Preset(
            "costly-misses",
            "Costly misses",
            "When a miss costs fifty false alarms, the best threshold flags most of the negatives too.",
            {"miss_cost": 50, "threshold": -0.4},
        ),
        Preset(
            "no-signal",
            "No signal",
            "With no separation, AUC is one half and precision equals the prevalence at every threshold.",
            {"separation": 0, "prevalence": 0.3},
        ),
    ),
    controls=("separation", "threshold", "prevalence", "spread"),
    vary=("separation", "threshold"),
    layout=(("scores", "matrix"), ("roc", "precision")),
    below=(("cost",),),
    cover="scores",
    own_data=OwnData("predictions", roc_data.figure_for),
    reading="""
A classifier gives each case a **score** and flags those that reach the **threshold**. Each bell curve has area 1,
whatever its class's size. The shaded tails are the two rates.

The **ROC curve** plots those rates against each other as the threshold sweeps from strict to loose. Both are measured
within one class, so prevalence cannot move it. Its area, the **AUC**, is the chance that a random positive outscores a
random negative.

**Precision** asks the user's question: when a case is flagged, is it really positive? That depends on how many
negatives there are to get wrong. A classifier that guesses has precision equal to the prevalence.
""",
    formulas=(
        (
            r"The rates, for separation $d$, spread $s$ and threshold $t$",
            r"\mathrm{TPR} = \Phi\left(\frac{d - t}{s}\right) \qquad \mathrm{FPR} = \Phi(-t)",
        ),
        (
            r"Precision, at prevalence $\pi$",
            r"\mathrm{precision} = \frac{\pi\,\mathrm{TPR}}{\pi\,\mathrm{TPR} + (1 - \pi)\,\mathrm{FPR}}",
        ),
        (
            "The areas under the two curves",
            r"\mathrm{AUC} = \Phi\left(\frac{d}{\sqrt{1 + s^2}}\right) \qquad "
            r"\mathrm{AP} = \int_0^1 \mathrm{precision}\;d\mathrm{TPR}",
        ),
        (
            "The expected cost, which the best threshold makes least",
            r"c_{\text{miss}}\,\pi\,(1 - \mathrm{TPR}) + c_{\text{alarm}}\,(1 - \pi)\,\mathrm{FPR}",
        ),
    ),
    things_to_try=(
        "Drag the prevalence from 0.5 down to 0.001. Which curve moves, and which stays still?",
        "At a prevalence of 0.001, find a threshold at which half the flags are right. What is its recall?",
        "Make the spread 0.5. Why does precision now *fall* at the strictest thresholds?",
    ),
)
