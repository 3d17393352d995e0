"""The moments of a finite joint distribution, in exact rational arithmetic.

Each float is read as the shortest decimal that denotes it, so 0.1 is one tenth, and each result is rounded once. A mean
that is zero on paper is therefore exactly 0, and large offsets cost no digits.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction

from figurebook.core.decimals import as_written as as_written

Values = Iterable[float | Fraction]


@dataclass(frozen=True)
class JointMoments:
    probabilities: tuple[float, ...]
    """Scaled to sum to 1."""
    mean_x: float
    mean_y: float
    variance_x: float
    variance_y: float
    covariance: float
    """E[(X − EX)(Y − EY)]."""
    correlation: float
    """Undefined when X or Y is constant."""
    mean_xy: float
    product_of_means: float
    """E[X]·E[Y], the gap between E[XY] and the covariance."""
    covariance_equals_mean_xy: bool
    """Decided before rounding."""
    mean_of_expanded_product: float
    """E[X(Y − EY) − (EX)(Y − EY)]."""
    mean_x_times_centred_y: float
    """E[X(Y − EY)]."""
    mean_centred_y: float
    """E[Y − EY]."""
    mean_xy_less_product_of_means: float
    """E[XY] − E[X]·E[Y], subtracted before rounding."""
    covariance_terms: tuple[float, ...]
    """Each outcome's p(x − EX)(y − EY)."""
    mean_xy_terms: tuple[float, ...]
    """Each outcome's pxy."""
    x_times_centred_y_terms: tuple[float, ...]
    """Each outcome's px(y − EY)."""


def joint_moments(probabilities: Values, x: Values, y: Values) -> JointMoments:
    """Means, covariance and correlation when (X, Y) is (x[i], y[i]) with chance proportional to probabilities[i].

    Every form of the covariance is summed from its own definition. The correlation is undefined (`nan`) when X or Y is
    constant. Values that are not finite, and probabilities that are negative or all zero, raise `ValueError`. A result
    too large for a double raises `OverflowError`.

    >>> moments = joint_moments([0.56, 0.14, 0.09, 0.21], [1, 1, -1, -1], [0.35, -0.65, 0.35, -0.65])
    >>> moments.mean_x, moments.mean_y, moments.covariance, moments.mean_xy
    (0.4, 0.0, 0.21, 0.21)
    """
    # Whole numbers over a common denominator are many times quicker than fractions.
    weights, total = _weights(probabilities)
    xs, x_unit = _whole_numbers("x", x, len(weights))
    ys, y_unit = _whole_numbers("y", y, len(weights))

    def weighted_sum(values: Iterable[int]) -> int:
        return sum(weight * value for weight, value in zip(weights, values, strict=True))

    sum_x, sum_y = weighted_sum(xs), weighted_sum(ys)
    xs, x_unit = [total * value for value in xs], total * x_unit
    ys, y_unit = [total * value for value in ys], total * y_unit
    centred_x, centred_y = [value - sum_x for value in xs], [value - sum_y for value in ys]
    unit = total * x_unit * y_unit

    covariance_terms = [w * a * b for w, a, b in zip(weights, centred_x, centred_y, strict=True)]
    mean_xy_terms = [w * a * b for w, a, b in zip(weights, xs, ys, strict=True)]
    half_centred_terms = [w * a * b for w, a, b in zip(weights, xs, centred_y, strict=True)]
    squares_x, squares_y = weighted_sum(a * a for a in centred_x), weighted_sum(b * b for b in centred_y)
    return JointMoments(
        probabilities=tuple(weight / total for weight in weights),
        mean_x=sum_x / x_unit,
        mean_y=sum_y / y_unit,
        variance_x=squares_x / (total * x_unit**2),
        variance_y=squares_y / (total * y_unit**2),
        covariance=sum(covariance_terms) / unit,
        correlation=_over_root(sum(covariance_terms), squares_x * squares_y),
        mean_xy=sum(mean_xy_terms) / unit,
        product_of_means=sum_x * sum_y / (x_unit * y_unit),
        covariance_equals_mean_xy=sum(covariance_terms) == sum(mean_xy_terms),
        mean_of_expanded_product=weighted_sum(a * b - sum_x * b for a, b in zip(xs, centred_y, strict=True)) / unit,
        mean_x_times_centred_y=sum(half_centred_terms) / unit,
        mean_centred_y=weighted_sum(centred_y) / (total * y_unit),
        mean_xy_less_product_of_means=(sum(mean_xy_terms) - total * sum_x * sum_y) / unit,
        covariance_terms=tuple(term / unit for term in covariance_terms),
        mean_xy_terms=tuple(term / unit for term in mean_xy_terms),
        x_times_centred_y_terms=tuple(term / unit for term in half_centred_terms),
    )


def recentre(probabilities: Values, values: Values, share: float = 1, shift: float = 0) -> tuple[Fraction, ...]:
    """The values less `share` of their mean, plus `shift`. They stay fractions, so a centred mean is exactly zero.

    >>> recentre([1, 2], [0, 1])
    (Fraction(-2, 3), Fraction(1, 3))
    """
    weights, total = _weights(probabilities)
    whole, unit = _whole_numbers("values", values, len(weights))
    mean = Fraction(sum(weight * value for weight, value in zip(weights, whole, strict=True)), total * unit)
    offset = as_written(shift) - as_written(share) * mean
    return tuple(Fraction(value, unit) + offset for value in whole)


def _whole_numbers(name: str, values: Values, length: int | None = None) -> tuple[list[int], int]:
    """Numerators, and their common denominator."""
    values = list(values)
    if length is not None and len(values) != length:
        raise ValueError(f"{name} must have {length} entries, one for each probability, not {len(values)}")
    if not all(map(math.isfinite, values)):
        raise ValueError(f"{name} must be finite, not {values!r}")
    fractions = [as_written(value) for value in values]
    unit = math.lcm(*(fraction.denominator for fraction in fractions))
    return [fraction.numerator * (unit // fraction.denominator) for fraction in fractions], unit


def _weights(probabilities: Values) -> tuple[list[int], int]:
    weights, _ = _whole_numbers("probabilities", probabilities)
    if not any(weights) or min(weights) < 0:
        raise ValueError("probabilities must be at least 0, with one or more above 0")
    return weights, sum(weights)


def _over_root(numerator: int, square: int) -> float:
    digits = Context(prec=34)
    return float(digits.divide(numerator, digits.sqrt(square))) if square else math.nan
