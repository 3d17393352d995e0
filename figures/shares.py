"""Lists of weights that are scaled to add up to 1: their input, and the track of a knob that drags one of them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import numpy as np

from figurebook.core.weights import whole_weights
from figurebook.figures.inputs import Numbers
from figurebook.figures.marks import Track
from figurebook.figures.stops import linear_stops

_STOPS = (*linear_stops(0, 0.024, 0.001), *(float(f"{stop:.3g}") for stop in np.geomspace(0.025, 100, 200)))
_DRAGGED = np.array(
    [0, 0.06, 0.13, 0.2, 0.27, 0.35, 0.43, 0.5, 0.58, 0.66, 0.73, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98, 0.99]
)
_ODDS = _DRAGGED / (1 - _DRAGGED)


class Weights(Numbers):
    """Weights at any scale, up to `most` (100 or more). Give their shares as the scene's `in_use`."""

    __slots__ = ()

    def __init__(
        self, default: Sequence[float], *, most: float, longest: int, label: str, doc: str, group: str = ""
    ) -> None:
        super().__init__(default, bounds=(0, most), lengths=(1, longest), step=most, label=label, doc=doc, group=group)
        self.stops = _STOPS

    def read(self, text: str) -> tuple[float, ...]:
        return self._exact(super().read(text)) if "/" in text else super().read(text)

    def read_typed(self, text: str) -> tuple[float, ...]:
        return self._exact(super().read_typed(text)) if "/" in text else super().read_typed(text)

    def _exact(self, weights: tuple[float, ...]) -> tuple[float, ...]:
        """Fractions with no short decimal, such as 1/3, become whole numbers in the same proportions."""
        fractions = [Fraction(weight).limit_denominator() for weight in weights]
        if all(10**9 % each.denominator == 0 for each in fractions) or tuple(map(float, fractions)) != weights:
            return weights
        whole = whole_weights(fractions)
        return tuple(map(float, whole)) if max(whole) <= self.bounds[1] else weights


def share_tracks(
    name: str, shares: Sequence[float], index: int, axis: Literal["x", "y"] = "y", length: float = 1
) -> tuple[Track, ...]:
    """For a knob at `length` times one of the `shares` in use. The others make room, in proportion.

    A share that is the whole gives way to the next. One that stands alone has no track.
    """
    share, rest = shares[index], math.fsum([*shares[:index], *shares[index + 1 :]])
    weights, reached = rest * _ODDS, _DRAGGED
    if not rest:
        weights, reached, index = _ODDS, 1 - _DRAGGED, (index + 1) % len(shares)
    elif share > reached[-1]:
        weights, reached = np.append(weights, share), np.append(reached, share)
    return (Track(name, weights, index=index, **{axis: length * reached}),) if len(shares) > 1 else ()
