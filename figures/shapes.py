"""Coordinates for common shapes: `Area("Tail", *band(x, 0, density), "positive")`."""

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats

Points = tuple[Floats, Floats]


def columns(*values: ArrayLike) -> tuple[Floats, ...]:
    """Arrays of one length. A single value is repeated."""
    return np.broadcast_arrays(*(np.atleast_1d(np.asarray(value, dtype=float)) for value in values))


def _pieces(*corners: Floats) -> Floats:
    return np.column_stack([*corners, np.full(len(corners[0]), np.nan)]).ravel()[:-1]


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Points:
    """The region between two curves."""
    x, low, high = columns(x, low, high)
    return np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]])


def rectangles(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> Points:
    left, right, bottom, top = columns(left, right, bottom, top)
    return _pieces(left, right, right, left), _pieces(bottom, bottom, top, top)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Points:
    x0, y0, x1, y1 = columns(x0, y0, x1, y1)
    return _pieces(x0, x1), _pieces(y0, y1)


def vertical(x: ArrayLike) -> Points:
    """Rules from the bottom of the chart to its top."""
    return segments(x, -np.inf, x, np.inf)


def horizontal(y: ArrayLike) -> Points:
    """Rules across the whole chart."""
    return segments(-np.inf, y, np.inf, y)


def curves(x: ArrayLike, ys: ArrayLike) -> Points:
    """Each row of `ys` against `x`, as the pieces of one line."""
    x, ys = columns(x, np.atleast_2d(np.asarray(ys)))
    return _pieces(*x.T), _pieces(*ys.T)
