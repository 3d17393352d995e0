"""The inputs of the ROC figure for a visitor's own predictions."""

import sys
from collections.abc import Iterable

import param

from figurebook.figures.inputs import Choice, Flag, Number
from figurebook.figures.roc_data.classes import positive_input


def threshold_input(default: float, stops: tuple[float, ...]) -> Number:
    doc = "A row is flagged when its score is at least this."
    largest = sys.float_info.max
    threshold = Number(default, bounds=(-largest, largest), step=stops, label="Threshold", doc=doc)
    threshold.allowed = "a finite number"
    return threshold


def model_input(names: Iterable[str], doc: str = "The model whose counts and readouts are shown.") -> Choice:
    # Options are numbered so that a link never carries a column's name.
    return Choice("1", options={str(place): name for place, name in enumerate(names, 1)}, label="Model", doc=doc)


def log_axis_input() -> Flag:
    return Flag(False, label="Log axis for false positives", doc="Opens up the ROC curve's low false-positive end.")


class Inputs(param.Parameterized):
    """`figure_for` fits `threshold`, `model` and `positive` to the data."""

    threshold = threshold_input(0.5, (0, 1))
    prevalence = Number(
        0.01,
        bounds=(0, 1),
        slider=(1e-4, 0.9),
        step="log",
        percent=True,
        label="Re-weight to prevalence",
        doc="The share of positives where the model will be used. It moves only the re-weighted precision.",
    )
    model = model_input(["score"])
    positive = positive_input()
    log_axis = log_axis_input()
