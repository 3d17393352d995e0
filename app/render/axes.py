"""Where values fall on an axis, and which of them get a tick."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from figurebook.app.render.keeping import kept_if_short
from figurebook.core.arrays import Floats
from figurebook.figures.digits import power_of_ten, short
from figurebook.figures.scene import Axis, Chart, Layer

_FAR = 20.0
"""How many chart widths away a finite point may lie. Canvases slow down on longer dashed lines."""
_NAMED_PLACES = {"left": 0, "bottom": 0, "centre": 0.5, "right": 1, "top": 1}


class Tick(NamedTuple):
    position: float
    text: str
    ruled: bool


class Scale(NamedTuple):
    """An axis, laid over a part of the chart's width or height, which runs from 0 to 1."""

    axis: Axis
    start: float = 0
    end: float = 1

    def place(self, values: ArrayLike) -> Floats:
        """Infinities land just past the chart's edges, and NaN stays NaN. The result is read-only."""
        axis, content = self.axis, np.asarray(values, dtype=float).tobytes()
        return _placed(content, axis.low, axis.high, axis.log, self.start, self.end)

    def place_one(self, value: float | str) -> float:
        axis = self.axis
        if isinstance(value, str):
            share = _NAMED_PLACES[value]
        elif not axis.log:
            share = (float(value) - axis.low) / (axis.high - axis.low)
        elif value <= 0:
            share = -math.inf
        else:
            share = (math.log(value) - math.log(axis.low)) / (math.log(axis.high) - math.log(axis.low))
        return self.start + (self.end - self.start) * share

    def ticks(self) -> tuple[Tick, ...]:
        return _ticks(self)


def _shares(values: Floats, low: float, high: float, log: bool, beyond: tuple[float, float]) -> Floats:
    # Most marks lie near the chart. That spares several array calls, which cost more than the arithmetic.
    if values.size and not log and np.fmax.reduce(np.abs(values)) <= _FAR * abs(float(high - low)) - abs(low):
        return (values - low) / (high - low)
    with np.errstate(divide="ignore", over="ignore"):
        if log:
            values, low, high = np.log(np.maximum(values, 0)), math.log(low), math.log(high)
        shares = np.minimum(np.maximum((values - low) / (high - low), -_FAR), _FAR)
    return np.where(np.isinf(values), np.where(shares > 0, beyond[1], beyond[0]), shares)


@kept_if_short
def _placed(values: bytes, low: float, high: float, log: bool, start: float, end: float) -> Floats:
    shares = _shares(np.frombuffer(values), low, high, log, (-0.02 * (not start), 1 + 0.02 * (end == 1)))
    positions = shares if end - start == 1 else start + (end - start) * shares
    positions.flags.writeable = False
    return positions


@lru_cache(maxsize=512)
def _ticks(scale: Scale) -> tuple[Tick, ...]:
    axis = scale.axis
    if isinstance(axis.ticks, Mapping):
        named = list(axis.ticks.items())
    else:
        ends = sorted((axis.low, axis.high))
        values = _round_values(ends[0], ends[1], axis.log) if axis.ticks is None else axis.ticks
        named = [(value, _tick_text(axis, value)) for value in values]
    placed = (Tick(scale.place_one(value), text, axis.grid) for value, text in named)
    return tuple(tick for tick in placed if scale.start - 0.001 <= tick.position <= scale.end + 0.001)


def upright(layer: Layer) -> Scale:
    return Scale(layer.y, layer.bottom, layer.top)


def y_ticks(chart: Chart) -> tuple[Tick, ...]:
    """A strip with no ticks shows its label as one."""
    own, *strips = map(upright, chart.layers)
    below = (strip.ticks() or [Tick(strip.place_one("centre"), strip.axis.label, False)] for strip in strips)
    return (*own.ticks(), *(tick for ticks in below for tick in ticks if tick.text))


def _round_values(low: float, high: float, log: bool) -> tuple[float, ...]:
    if log:
        decades = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
        if len(decades) > 2:
            stride = next(stride for stride in (1, 2, 5, 10, 20, 50, 100, 200) if len(decades) <= 6 * stride)
            return tuple(float(f"1e{decade}") for decade in decades if decade % stride == 0)
        steps = (float(f"{lead}e{power}") for power in range(decades.start - 1, decades.stop) for lead in (1, 2, 5))
        return tuple(value for value in steps if low <= value <= high)
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * lead for lead in (1, 2, 5, 10) if (high - low) / (unit * lead) < 6.5)
    return tuple(index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1))


def _tick_text(axis: Axis, value: float) -> str:
    if axis.percent:
        return short(100 * value) + "%"
    if axis.log and not 0.001 <= value <= 10_000 and f"{value:.6e}".startswith("1.000000"):
        return power_of_ten(round(math.log10(value)))
    # Ticks that lie close together, far from zero, need more digits to differ.
    size = 1 if axis.log else max(abs(value) / abs(axis.high - axis.low), 1)
    return short(value, min(15, 6 + int(math.log10(size))))
