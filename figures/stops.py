"""The values at which a slider stops."""

import math
from functools import lru_cache
from typing import TypeVar

from figurebook.figures.digits import multiples, round_step

N = TypeVar("N", int, float)

MOST_STOPS = 100_000


def slider_ends(bounds: tuple[N, N], slider: tuple[N, N] | None, step: object) -> tuple[N, N]:
    """The ends of a slider, if it can be made."""
    low, high = slider or bounds
    if not -math.inf < low <= high < math.inf:
        raise ValueError(f"A slider cannot run from {low} to {high}. Give finite ends, the lower one first.")
    if isinstance(step, str) and (step != "log" or low <= 0):
        raise ValueError('step must be a size, or "log" for a slider that starts above zero.')
    if isinstance(step, int | float) and not (step > 0 and (high - low) / step <= MOST_STOPS):
        raise ValueError(f"step={step} must give the slider 1 to {MOST_STOPS:,} stops. Change it, or give slider=.")
    return low, high


@lru_cache(maxsize=64)
def linear_stops(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + step * index, 10) + 0.0 for index in range(round((high - low) / step) + 1))


@lru_cache(maxsize=64)
def log_stops(low: float, high: float) -> tuple[float, ...]:
    """About 25 round values a decade, from `low` to `high`."""
    leading = (10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 27, 30, 33, 36, 40, 45, 50, 55, 60, 65, 70, 75, 80, 90)
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    values = (float(f"{digits}e{decade - 1}") for decade in decades for digits in leading)
    return (low, *(value for value in values if low < value < high), high)


def stops_beyond(end: float, value: float, bounds: tuple[float, float], by_ratios: bool) -> set[float]:
    """Round values from the end of a slider to a little past a value that lies beyond it."""
    if by_ratios and value <= 0:
        return {value}
    if by_ratios:
        stops = log_stops(*sorted((end, max(value / 2, 5e-324) if value < end else value * 2)))
        near = sorted(stops, key=lambda stop: abs(stop - value))[:14]
        stops = (*stops[:: math.ceil(len(stops) / 75)], *near)
    else:
        distance = max(min(value - end, 1e300), -1e300)
        far = end + 1.25 * distance
        stops = multiples(min(end, far), max(end, far), round_step(max(abs(distance) / 60, 1e-300)))
    return {value, *(stop for stop in stops if bounds[0] <= stop <= bounds[1])}
