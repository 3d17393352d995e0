"""Phrases that the Shakespeare evals figure's charts, tables and takeaway share."""

import math

from figurebook.core.rates import Interval, Rate
from figurebook.figures.digits import percent


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def short_name(name: str) -> str:
    """Checkpoints' names differ at the end, so a long one loses its middle."""
    name = " ".join(name.split())
    return name if len(name) <= 28 else f"{name[:14]}…{name[-13:]}"


def model_name(name: str) -> str:
    """Without its provider and publisher."""
    return short_name(name.rstrip("/").rpartition("/")[2])


def share(value: float) -> str:
    return percent(value, 2)


def span(interval: Interval | Rate) -> str:
    return "none" if math.isnan(interval.low) else f"{share(interval.low)} to {share(interval.high)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
