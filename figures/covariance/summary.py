"""The covariance figure's sentence and readouts, and its sums as they are displayed."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from figurebook.core.covariance import JointMoments
from figurebook.core.decimals import as_decimal
from figurebook.figures.covariance.result import Result
from figurebook.figures.digits import Sum, added, short, short_probability
from figurebook.figures.scene import Readout


@lru_cache(maxsize=8)
def balance(terms: Sequence[float], total: float) -> Sum:
    """The area that adds, less the area that subtracts."""
    adds, subtracts = (math.fsum(abs(term) for term in terms if sign * term > 0) for sign in (1, -1))
    return added(adds, -subtracts, total=total)


@lru_cache(maxsize=2)
def less_the_gap(moments: JointMoments) -> Sum:
    """E[XY] − E[X]·E[Y] = Cov[X, Y]."""
    return added(moments.mean_xy, -moments.product_of_means, total=moments.covariance)


def _headline(moments: JointMoments) -> tuple[str, str, str]:
    """E[XY], the covariance and the gap, in digits that add up."""
    shown = less_the_gap(moments)
    return shown.terms[0], shown.total, "−" * (moments.product_of_means < 0) + shown.terms[1].removeprefix("−")


def factor(value: float) -> str:
    return f"({short(value)})" if value < 0 else short(value)


def _gap_as_product(moments: JointMoments, gap: str) -> str:
    x, y = (as_decimal(float(f"{mean:.4g}")) for mean in (moments.mean_x, moments.mean_y))
    sign = "=" if short(float(x * y), 8) == gap else "≈"
    return f"{short(moments.mean_x)} × {factor(moments.mean_y)} {sign} {gap}"


def _lesson(result: Result) -> tuple[str, ...]:
    """Its sentences, of which the first can stand alone."""
    moments = result.moments
    mean_xy, covariance, gap = _headline(moments)
    mean_x, mean_y = short(moments.mean_x), short(moments.mean_y)
    if pairing := result.unmoved_pairing:
        return (pairing.lesson.format(covariance=covariance, mean_y=mean_y),)
    if not moments.covariance_equals_mean_xy:
        apart = f"E[XY] is {mean_xy} but Cov[X, Y] is {covariance}."
        return (
            apart if mean_xy != covariance else f"E[XY] and Cov[X, Y] are near {covariance}, but not equal.",
            f"The gap is E[X]·E[Y] = {_gap_as_product(moments, gap)}, and it closes when E[Y] is zero.",
        )
    if moments.mean_y:
        return (f"E[X] is zero, so Cov[X, Y] = E[XY] = {covariance}, even though E[Y] is {mean_y}.",)
    whatever = f"even though E[X] is {mean_x}" if moments.mean_x else "and here E[X] is zero too"
    return (f"E[Y] is zero, so the gap is closed: Cov[X, Y] = E[XY] = {covariance}, {whatever}.",)


def takeaway(result: Result) -> str:
    lesson = _lesson(result)
    return " ".join((*result.notes, lesson[0]) if result.notes else lesson)


def _written_as(value: float, text: str) -> Callable[[float], str]:
    return lambda other: text if other == value else short(other)


def readouts(result: Result) -> list[Readout]:
    moments = result.moments
    mean_xy, covariance, gap = _headline(moments)
    return [
        Readout("E[XY]", moments.mean_xy, _written_as(moments.mean_xy, mean_xy), "model"),
        Readout("Cov[X, Y]", moments.covariance, _written_as(moments.covariance, covariance), "truth"),
        Readout("E[X]", moments.mean_x, short, answer=False),
        Readout("E[Y]", moments.mean_y, short, answer=False),
        Readout("Gap E[X]·E[Y]", moments.product_of_means, _written_as(moments.product_of_means, gap), "accent"),
        Readout("Correlation", moments.correlation, short_probability),
    ]
