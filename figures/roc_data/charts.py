"""The charts and tables of the ROC figure for a visitor's own predictions."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.core.empirical_roc import PairedTest, precision_at_prevalence
from figurebook.figures.digits import count, number, percent, probability, short, signed
from figurebook.figures.marks import Area, Dash, Dots, Follow, Handle, Label, Line, Mark, Role, Track
from figurebook.figures.roc_data.curves import staircase
from figurebook.figures.roc_data.parts import area_under, chance_line, chance_rates, roc_axes, roc_description
from figurebook.figures.roc_data.result import Model, Ranking, Result, shortened
from figurebook.figures.scene import Axis, Cell, Chart, Table, blank
from figurebook.figures.shapes import horizontal, rectangles, vertical

_ROLES: tuple[Role, ...] = ("model", "accent", "truth", "ink")
_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted")


def _styled(result: Result) -> Iterator[tuple[Model, Role, Dash]]:
    for place, model in enumerate(result.models):
        yield model, _ROLES[place % len(_ROLES)], _DASHES[place % len(_DASHES)]


def chosen_role(result: Result) -> Role:
    return next(role for model, role, _ in _styled(result) if model is result.chosen)


def interval(ranking: Ranking) -> str:
    if math.isnan(ranking.delong_se):
        return "undefined"
    return f"{probability(ranking.auc_low)} to {probability(ranking.auc_high)}"


def score_chart(result: Result, logits: bool) -> Chart:
    ranking, threshold = result.chosen.ranking, result.chosen.point.threshold
    histogram = ranking.drawing.histogram
    edges = histogram.edges
    low, high = float(edges[0]), float(edges[-1])
    tallest = max(histogram.positives.max(), histogram.negatives.max())
    knob, reach = min(max(threshold, low), high), 1.4 * tallest
    marks: list[Mark] = [Area("", *rectangles(knob, high, -reach, reach), "muted", opacity=0.1)]
    classes: tuple[tuple[str, str, int, Floats, Role, int], ...] = (
        ("Positives", result.positive_label, result.positives, histogram.positives, "positive", 1),
        ("Negatives", result.negative_label, result.negatives, histogram.negatives, "negative", -1),
    )
    for name, label, size, shares, role, sign in classes:
        at = np.flatnonzero(shares)
        if size:
            bars = rectangles(edges[at], edges[at + 1], 0, sign * shares[at])
            tips = [f"{count(share * size)} of {count(size)} {name.lower()}" for share in shares[at].tolist()]
            marks.append(Area(name, *bars, role, opacity=0.45, outline=role, hatched=sign < 0, tips=tips))
        marks.append(Label(f"{name} (“{shortened(label)}”)", low, sign * 1.2 * tallest, role, "right"))
    marks += [
        Line("", *horizontal(0), "muted", weight="hair"),
        Line("", *vertical(knob), weight="thin"),
        Handle("Threshold", knob, 0, (Follow("threshold", "x"),)),
    ]
    note = "Rows in the shaded part are flagged."
    if histogram.beyond:
        note = f"The end bars include {count(histogram.beyond)} beyond the axis."
    description = f"A histogram of each class's scores. Scores from {short(threshold)} upwards are flagged."
    axis = Axis(f"{'Logits' if logits else 'Scores'} in “{shortened(ranking.model, 30)}”", low, high, grid=False)
    return Chart("scores", "Scores, as shares of each class", axis, blank(-reach, reach), marks, description, note=note)


def matrix(result: Result) -> Table:
    def cell(rows: int, name: str, role: Role, wrong: bool) -> Cell:
        return Cell(count(rows), role, detail=name, strong=True, shaded=wrong, answer=True)

    point, total = result.chosen.point, result.positives + result.negatives
    flagged = point.true_positives + point.false_positives
    rows: list[list[str | Cell]] = [
        [
            "Positive",
            cell(point.true_positives, "true positives", "positive", False),
            cell(point.false_negatives, "misses", "positive", True),
            count(result.positives),
        ],
        [
            "Negative",
            cell(point.false_positives, "false positives", "negative", True),
            cell(point.true_negatives, "true negatives", "negative", False),
            count(result.negatives),
        ],
        ["All", Cell(count(flagged), answer=True), Cell(count(total - flagged), answer=True), count(total)],
    ]
    note = "Counts of rows. Errors are shaded."
    return Table("matrix", "Confusion matrix", ["", "Flagged", "Not flagged", "All"], rows, note=note)


def _handle(stops: Floats, xs: Floats, ys: Floats, x: float, y: float, *, answer: bool = False) -> list[Mark]:
    defined = ~np.isnan(ys)
    if math.isnan(y) or not defined.any():
        return []
    track = Track("threshold", stops[defined], xs[defined], ys[defined])
    return [Handle("Threshold", x, y, (track,), answer=answer)]


def _undefined(name: str, title: str, axes: Sequence[Axis], reason: str) -> Chart:
    middle = math.sqrt(axes[0].low) if axes[0].log else 0.5
    label = Label(f"Undefined: {reason}", middle, 0.5, "muted")
    return Chart(name, title, axes[0], axes[1], [label], f"The curve is undefined: {reason}.")


def roc_chart(result: Result, stops: Floats, log: bool) -> Chart:
    # On a log axis, a rate of 0 is drawn at the left edge, below the least rate that the rows can show.
    edge = 10.0 ** -len(str(result.negatives)) if log else 0
    axes = roc_axes(edge)
    if not (result.positives and result.negatives):
        return _undefined("roc", "ROC curve", axes, f"no {'negative' if result.positives else 'positive'} rows")
    marks = chance_line(edge)
    for model, role, dash in _styled(result):
        drawing, name, chosen = model.ranking.drawing, shortened(model.ranking.model), model is result.chosen
        fpr, tpr = drawing.roc.fpr, drawing.roc.tpr
        if log:
            fpr, tpr = _bent(fpr, tpr, chance_rates(edge))
        marks.append(
            Line(name, np.maximum(fpr, edge), tpr, role, weight="bold" if chosen else "thin", dash=dash, keyed=True)
        )
        x, y = max(model.point.fpr, edge), model.point.tpr
        if not chosen:
            marks.append(Dots("", x, y, role, hollow=True))
            continue
        marks += _handle(stops, np.maximum(drawing.at_stops.fpr, edge), drawing.at_stops.tpr, x, y)
        if not log:
            marks += area_under(fpr, tpr, model.ranking.auc, role)
    description = roc_description(result.chosen.ranking.auc, result.chosen.point.fpr, result.chosen.point.tpr)
    return Chart("roc", "ROC curve", *axes, marks, description)


def _bent(fpr: Floats, tpr: Floats, extra: Floats) -> tuple[Floats, Floats]:
    """With more points, because a tie's straight diagonal is a curve on a log axis."""
    extra = np.setdiff1d(extra, fpr)
    at = np.searchsorted(fpr, extra)
    return np.insert(fpr, at, extra), np.insert(tpr, at, np.interp(extra, fpr, tpr))


def precision_chart(result: Result, stops: Floats, prevalence: float) -> Chart:
    title, axes = "Precision-recall curve", (Axis("Recall (true positive rate)", 0, 1), Axis("Precision", 0, 1))
    if not result.positives:
        return _undefined("precision", title, axes, "no positive rows")
    share = result.positives / (result.positives + result.negatives)
    marks: list[Mark] = [
        Line("Chance", *horizontal(share), "muted", weight="thin", dash="dashed"),
        Label("chance", 0.01, share, "muted", "above-right" if share < 0.15 else "below-right", size="small"),
    ]
    for model, role, dash in _styled(result):
        drawing, name, chosen = model.ranking.drawing, shortened(model.ranking.model), model is result.chosen
        recall, precision = staircase(drawing, drawing.steps.precision)
        marks.append(Line(name, recall, precision, role, weight="bold" if chosen else "thin", dash=dash, answer=True))
        x, y = model.point.tpr, model.point.precision
        if chosen:
            marks.append(
                Area("", np.append(recall, [1, 0]), np.append(precision, [0, 0]), role, opacity=0.08, answer=True)
            )
            marks += _handle(stops, drawing.at_stops.tpr, drawing.at_stops.precision, x, y, answer=True)
        else:
            marks.append(Dots("", x, y, role, hollow=True, answer=True))
    point, drawing = result.chosen.point, result.chosen.ranking.drawing
    if result.negatives:
        name = f"If {short(100 * prevalence)}% were positive"
        curve = staircase(drawing, precision_at_prevalence(drawing.steps.tpr, drawing.steps.fpr, prevalence))
        marks += [
            Line(name, *curve, "positive", weight="thin", keyed=True, answer=True),
            Dots("", point.tpr, result.chosen.reweighted_precision, "positive", shape="diamond", size=11, answer=True),
        ]
    description = (
        f"Precision against recall, with average precision {probability(result.chosen.ranking.average_precision)}. "
        f"The threshold gives precision {percent(point.precision)} at recall {percent(point.tpr)}."
    )
    return Chart("precision", title, *axes, marks, description)


def model_table(result: Result) -> Table:
    rows = [
        [
            Cell(shortened(model.ranking.model, 30), role, strong=model is result.chosen),
            Cell(probability(model.ranking.auc, 4), detail=interval(model.ranking)),
            Cell(probability(model.ranking.average_precision, 4), answer=True),
            Cell(percent(model.point.tpr)),
            Cell(percent(model.point.fpr)),
            Cell(percent(model.point.precision), answer=True),
            Cell(percent(model.reweighted_precision), answer=True),
        ]
        for model, role, _ in _styled(result)
    ]
    columns = ["Model", "AUC", "Average precision", "Recall", "False alarms", "Precision", "Re-weighted precision"]
    note = " ".join(result.notes) or "Under each AUC is DeLong's 95% interval. The last four columns use the threshold."
    return Table("models", "Each model", columns, rows, note=note)


def _p_value(test: PairedTest) -> Cell:
    if math.isnan(test.se):
        return Cell("undefined", detail="needs two rows of each class")
    if test.se == 0:
        return Cell(number(test.p_value), detail="the difference has no variance")
    return Cell(probability(test.p_value) if test.p_value > 1e-300 else "<10⁻³⁰⁰", strong=True)


def comparison_table(result: Result) -> Table:
    rows: list[list[str | Cell]] = [
        [
            f"{shortened(pair.first, 30)} − {shortened(pair.second, 30)}",
            signed(pair.test.difference),
            "undefined" if math.isnan(pair.test.se) else f"{signed(pair.test.low)} to {signed(pair.test.high)}",
            number(pair.test.z),
            _p_value(pair.test),
        ]
        for pair in result.comparisons
    ]
    note = "DeLong's paired test, two-sided." + (" The p-values are not adjusted for several tests." * (len(rows) > 1))
    columns = ["Models", "Difference in AUC", "95% interval", "z", "p-value"]
    return Table("comparisons", "Do the AUCs differ?", columns, rows, note=note)
