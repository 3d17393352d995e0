"""The control that sets one of several classes against the rest, for both figures of a visitor's own predictions."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from figurebook.core.predictions import TOP_LABEL, Predictions, in_order
from figurebook.figures.inputs import Choice
from figurebook.figures.words import shortened

T = TypeVar("T")

_ONLY = "class-1"


def _places(predictions: Predictions) -> dict[str, int | None]:
    """Options are numbered in the labels' sorted order, so that a link never carries a class's name."""
    if not predictions.classes:
        return {}
    labels = predictions.classes.labels
    order = map(labels.index, in_order(labels))
    return {**{f"class-{rank}": place for rank, place in enumerate(order, 1)}, "top": None}


def positive_input(predictions: Predictions | None = None) -> Choice:
    options, default = {_ONLY: predictions.positive_label if predictions else "1"}, _ONLY
    if predictions and (classes := predictions.classes):
        names = {
            key: TOP_LABEL if place is None else classes.labels[place] for key, place in _places(predictions).items()
        }
        options, default = names, next(key for key in reversed(names) if names[key] == predictions.view)
    doc = (
        "The class that is set against the rest. For the top label, a row is positive if its likeliest class is right."
    )
    return Choice(default, options=options, label="Positive class", doc=doc)


def by_class(predictions: Predictions, prepare: Callable[[Predictions], T]) -> Callable[[str], T]:
    """Prepares the view that an option of `positive_input` names when it is first wanted, and keeps the latest."""
    places, first = _places(predictions), positive_input(predictions).default

    @lru_cache(maxsize=2)
    def view(option: str) -> T:
        return prepare(
            predictions.classes.view(places[option]) if predictions.classes and option != first else predictions
        )

    return view


def introduction(view: str) -> str:
    """Opens a sentence about one view of several classes."""
    if view == TOP_LABEL:
        return "Top label: a row is positive if its likeliest class is right. "
    return f"“{shortened(view)}” against the rest. " if view else ""
