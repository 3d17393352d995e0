"""The tables of the ROC figure for a visitor's own predictions."""

import math

from figurebook.core.empirical_roc import PairedTest
from figurebook.figures.composites import answer
from figurebook.figures.digits import number, percent, probability, signed
from figurebook.figures.roc_data.charts import role_of
from figurebook.figures.roc_data.diagrams import confusion_matrix
from figurebook.figures.roc_data.result import Result
from figurebook.figures.scene import Cell, Table
from figurebook.figures.words import shortened, span


def matrix(result: Result) -> Table:
    point = result.chosen.point
    rows = [(point.true_positives, point.false_negatives), (point.false_positives, point.true_negatives)]
    rows.append((point.true_positives + point.false_positives, point.false_negatives + point.true_negatives))
    texts = [[result.amount(value) for value in (flagged, passed, flagged + passed)] for flagged, passed in rows]
    return confusion_matrix(texts, "Sums of weights" if result.weighted else "Rows")


def model_table(result: Result) -> Table:
    rows: list[list[str | Cell]] = [
        [
            Cell(shortened(model.ranking.model, 30), role_of(place), strong=model is result.chosen),
            Cell(probability(model.ranking.auc, 4), detail=span(model.ranking.auc_low, model.ranking.auc_high)),
            *answer(probability(model.ranking.average_precision, 4)),
            percent(model.point.tpr),
            percent(model.point.fpr),
            *answer(percent(model.point.precision), percent(model.reweighted_precision)),
        ]
        for place, model in enumerate(result.models)
    ]
    columns = ["Model", "AUC", "Average precision", "Recall", "False alarms", "Precision", "Re-weighted precision"]
    note = " ".join(result.notes) or "Under each AUC is DeLong's 95% interval. The last four columns use the threshold."
    return Table("models", "Each model", columns, rows, note=note)


def _p_value(test: PairedTest, is_explained: bool) -> Cell:
    if math.isnan(test.se):
        return Cell("undefined", detail="" if is_explained else "needs two rows of each class")
    if test.se == 0:
        return Cell(number(test.p_value), detail="the difference has no variance")
    return Cell(probability(test.p_value) if test.p_value > 1e-300 else "<10⁻³⁰⁰", strong=True)


def comparison_table(result: Result) -> Table:
    rows: list[list[str | Cell]] = [
        [
            f"{shortened(pair.first, 30)} − {shortened(pair.second, 30)}",
            signed(pair.test.difference),
            span(pair.test.low, pair.test.high, signed),
            number(pair.test.z),
            _p_value(pair.test, bool(result.untested)),
        ]
        for pair in result.comparisons
    ]
    note = "DeLong's paired test, two-sided." + (" The p-values are not adjusted for several tests." * (len(rows) > 1))
    columns = ["Models", "Difference in AUC", "95% interval", "z", "p-value"]
    return Table("comparisons", "Do the AUCs differ?", columns, rows, note=result.untested or note)
