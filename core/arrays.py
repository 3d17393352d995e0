"""The array types and argument checks that the topics share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Indices = NDArray[np.intp]
"""Positions in an array. In a browser they have 32 bits, as has any integer array whose type is not given."""


def require_probability(**named: float) -> None:
    """Raise `ValueError`, naming the argument, unless each value lies in [0, 1]."""
    for name, value in named.items():
        if not 0 <= value <= 1:
            raise ValueError(f"{name} must be between 0 and 1, not {value!r}")
