"""Floats read as the decimals that they print as: 0.1 is one tenth, and what cancels on paper cancels here."""

from decimal import Decimal
from fractions import Fraction
from numbers import Rational

import numpy as np


def as_decimal(value: float) -> Decimal:
    """The shortest decimal that denotes a float, at the float's own precision.

    >>> as_decimal(0.1) + as_decimal(0.2)
    Decimal('0.3')
    """
    return Decimal(str(value if isinstance(value, np.floating | Decimal) else float(value)))


def as_written(value: float | Fraction) -> Fraction:
    """`as_decimal` as a fraction. Whole numbers and fractions are exact already, and keep their value.

    >>> as_written(0.1), as_written(2**53 + 1)
    (Fraction(1, 10), Fraction(9007199254740993, 1))
    """
    return Fraction(*as_ratio(value))


def as_ratio(value: float | Fraction) -> tuple[int, int]:
    """The numerator and denominator of `as_written`, without the cost of a `Fraction`."""
    if isinstance(value, int | Rational):
        return int(value.numerator), int(value.denominator)
    return as_decimal(value).as_integer_ratio()
