"""The array types and small helpers that the topics share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Indices = NDArray[np.intp]
"""Positions in an array. In a browser they have 32 bits, as has any integer array whose type is not given."""


def require_probability(**named: float) -> None:
    """Raise `ValueError`, naming the argument, unless each value lies in [0, 1]."""
    for name, value in named.items():
        if not 0 <= value <= 1:
            raise ValueError(f"{name} must be between 0 and 1, not {value!r}")


def exp_where_held(logs: ArrayLike) -> Floats:
    """eˣ, or NaN where a double cannot hold it, so that 0 and infinity come only from infinite logs.

    >>> exp_where_held([0, -800, 800, -np.inf, np.inf]).tolist()
    [1.0, nan, nan, 0.0, inf]
    """
    logs = np.asarray(logs, dtype=float)
    return np.asarray(np.exp(np.where((np.abs(logs) < 708) | np.isinf(logs), logs, np.nan)))
