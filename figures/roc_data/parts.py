"""What the ROC chart of the model and that of a visitor's own predictions share."""

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.figures.digits import percent, probability
from figurebook.figures.marks import Area, Label, Line, Mark, Role
from figurebook.figures.scene import Axis


def roc_axes(edge: float) -> tuple[Axis, Axis]:
    """`edge` is the least false positive rate shown. Above 0, that axis is a log axis."""
    return Axis("False positive rate", edge, 1, log=edge > 0), Axis("True positive rate", 0, 1)


def chance_rates(edge: float) -> Floats:
    """Enough points to draw the diagonal, which a log axis bends."""
    return np.geomspace(edge, 1, 60) if edge else np.array([0.0, 1.0])


def chance_line(edge: float) -> list[Mark]:
    rates, at = chance_rates(edge), 0.3 if edge else 0.62
    return [
        Line("Chance", rates, rates, "muted", weight="thin", dash="dashed"),
        Label("chance", at, at, "muted", "below-right", size="small"),
    ]


def area_under(fpr: Floats, tpr: Floats, auc: float, role: Role) -> list[Mark]:
    return [
        Area("", np.append(fpr, 1), np.append(tpr, 0), role, opacity=0.08),
        Label(f"AUC {probability(auc)}", 0.99, 0.04, role, "above-left", strong=True),
    ]


def roc_description(auc: float, fpr: float, tpr: float) -> str:
    return (
        f"The ROC curve has area {probability(auc)}. The threshold gives a true positive rate of "
        f"{percent(tpr)} at a false positive rate of {percent(fpr)}."
    )
