"""Where values fall on an axis, and which of them get a tick."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats
from figurebook.figures.digits import power_of_ten, short
from figurebook.figures.scene import Axis

_FAR = 20.0
"""How many chart widths away a finite point may lie. Canvases slow down on longer dashed lines."""


def place(axis: Axis, values: ArrayLike) -> Floats:
    """Positions from 0 at `low` to 1 at `high`. Infinities land just past the ends, and NaN stays NaN."""
    positions: Floats = np.array(values, dtype=float, ndmin=1)
    low, high = axis.low, axis.high
    if axis.log:
        with np.errstate(divide="ignore"):
            positions = np.log(np.maximum(positions, 0))
        low, high = math.log(low), math.log(high)
    infinite = np.isinf(positions)
    with np.errstate(over="ignore"):
        positions = np.minimum(np.maximum((positions - low) / (high - low), -_FAR), _FAR)
    if infinite.any():
        positions[infinite] = np.where(positions[infinite] > 0, 1.02, -0.02)
    return positions


def place_one(axis: Axis, value: float) -> float:
    if axis.log:
        return math.log(value / axis.low) / math.log(axis.high / axis.low) if value > 0 else -math.inf
    return (float(value) - axis.low) / (axis.high - axis.low)


@lru_cache(maxsize=512)
def _round_values(low: float, high: float, log: bool) -> tuple[float, ...]:
    if log:
        decades = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
        if len(decades) > 2:
            return tuple(float(f"1e{decade}") for decade in decades[:: -math.ceil(len(decades) / 5)])[::-1]
        steps = (float(f"{lead}e{power}") for power in range(decades.start - 1, decades.stop) for lead in (1, 2, 5))
        return tuple(value for value in steps if low <= value <= high)
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * lead for lead in (1, 2, 5, 10) if (high - low) / (unit * lead) < 6.5)
    return tuple(index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1))


def _tick_text(axis: Axis, value: float) -> str:
    if axis.percent:
        return short(100 * value) + "%"
    if axis.log and not 0.001 <= value <= 10_000 and math.log10(value).is_integer():
        return power_of_ten(round(math.log10(value)))
    return short(value, 6)


def ticks(axis: Axis) -> list[tuple[float, str]]:
    """The position and words of each tick."""
    if isinstance(axis.ticks, Mapping):
        named = list(axis.ticks.items())
    else:
        ends = sorted((axis.low, axis.high))
        values = _round_values(ends[0], ends[1], axis.log) if axis.ticks is None else axis.ticks
        named = [(value, _tick_text(axis, value)) for value in values]
    placed = ((place_one(axis, value), text) for value, text in named)
    return [(position, text) for position, text in placed if -0.001 <= position <= 1.001]
