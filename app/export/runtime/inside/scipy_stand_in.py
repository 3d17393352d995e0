"""What core/ uses of scipy.special and scipy.optimize, on numpy and the standard library, with scipy's edge cases."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats, Indices

__all__ = [
    "betaincinv", "brentq", "entr", "erfcx", "expit", "gammaln", "isotonic_regression", "log_ndtr", "logit", "ndtr",
    "ndtri", "rel_entr", "stdtrit", "xlog1py", "xlogy",
]  # fmt: skip

_EPSILON, _TINY = sys.float_info.epsilon, sys.float_info.min
_ROOT_HALF = math.sqrt(0.5)


def _ufunc(function: Callable[..., Any]) -> Callable[..., Floats]:
    """Takes lists and numbers too, gives a number for numbers, and warns of nothing."""
    quiet = np.errstate(all="ignore")(function)

    @wraps(function)
    def apply(*arguments: ArrayLike) -> Any:
        return quiet(*[np.asarray(argument, dtype=float) for argument in arguments])[()]

    return apply


def _each(function: Callable[..., float], *arrays: Floats) -> Floats:
    shaped = np.broadcast_arrays(*arrays) if len(arrays) > 1 else arrays
    values = map(function, *(array.ravel().tolist() for array in shaped))
    return np.fromiter(values, float, shaped[0].size).reshape(shaped[0].shape)


@_ufunc
def expit(x: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-x))
    return chances


@_ufunc
def logit(p: Floats) -> Floats:
    s = 2 * (p - 0.5)
    return np.where((p < 0.3) | (p > 0.65), np.log(p / (1 - p)), np.log1p(s) - np.log1p(-s))


@_ufunc
def xlogy(x: Floats, y: Floats) -> Floats:
    return np.where((x == 0) & ~np.isnan(y), 0.0, x * np.log(y))


@_ufunc
def xlog1py(x: Floats, y: Floats) -> Floats:
    return np.where((x == 0) & ~np.isnan(y), 0.0, x * np.log1p(y))


@_ufunc
def entr(x: Floats) -> Floats:
    return np.where(x < 0, -np.inf, np.where(x == 0, 0.0, -x * np.log(x)))


@_ufunc
def rel_entr(x: Floats, y: Floats) -> Floats:
    ratio = x / y
    far = np.where((ratio > _TINY) & (ratio < np.inf), np.log(ratio), np.log(x) - np.log(y))
    inside = x * np.where((ratio > 0.5) & (ratio < 2), np.log1p((x - y) / y), far)
    edge = np.where((x == 0) & (y >= 0), 0.0, np.inf)
    return np.where((x > 0) & (y > 0) | np.isnan(x) | np.isnan(y), inside, edge)


@_ufunc
def gammaln(x: Floats) -> Floats:
    infinite = (x > 2.556348e305) | (x <= 0) & (x == np.floor(x))
    return np.where(x == -np.inf, x, np.where(infinite, np.inf, _each(math.lgamma, np.where(infinite, 1, x))))


@_ufunc
def ndtr(x: Floats) -> Floats:
    return _each(math.erfc, -x * _ROOT_HALF) / 2


@_ufunc
def erfcx(x: Floats) -> Floats:
    # exp(x²) would magnify the rounding of x², so x is split into a part with an exact square and the rest.
    near = np.clip(x, -27, 26)
    head = np.round(near * 4096) / 4096
    direct = np.exp((near - head) * (near + head)) * _each(math.erfc, near) * np.exp(head * head)
    if not (x > 26).any():
        return direct
    series, step = np.ones_like(x), 0.5 / (x * x)
    for odd in range(15, 0, -2):
        series = 1 - odd * step * series
    return np.where(x > 26, series / math.sqrt(math.pi) / x, direct)


@_ufunc
def log_ndtr(x: Floats) -> Floats:
    t = np.abs(x) * _ROOT_HALF
    tail = _each(math.erfc, t) / 2
    logs = np.where(x < 0, np.log(tail), np.log1p(-tail))
    if (far := x < -36).any():
        logs[far] = np.log(erfcx(t[far]) / 2) - t[far] ** 2
    return logs


@_ufunc
def ndtri(p: Floats) -> Floats:
    inside = (p > 0) & (p < 1)
    edge = np.where(p == 0, -np.inf, np.where(p == 1, np.inf, np.nan))
    return np.where(inside, _each(NormalDist().inv_cdf, np.where(inside, p, 0.5)), edge)


@_ufunc
def betaincinv(a: Floats, b: Floats, p: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -_each(_beta_quantile, a, b, p)))


@_ufunc
def stdtrit(df: Floats, p: Floats) -> Floats:
    # Both tails together are a beta distribution's, at df / (df + t²).
    log_odds = _each(_beta_quantile, df / 2, np.array(0.5), 2 * np.minimum(p, 1 - p))
    return np.where(df > 1e20, ndtri(p), np.sign(p - 0.5) * np.sqrt(df) * np.exp(-log_odds / 2))


def _beta_quantile(a: float, b: float, p: float) -> float:
    """As log odds, in which the log of the distribution function is concave, so that Newton's method converges."""
    if not (0 < a < math.inf and 0 < b < math.inf and 0 <= p <= 1):
        return math.nan
    if p > 0.5:
        return -_beta_quantile(b, a, 1 - p)
    if p == 0:
        return -math.inf
    t, log_beta = math.log(a) - math.log(b), _log_beta(a, b)
    for attempt in range(1000):
        shared = math.log1p(math.exp(-abs(t)))
        log_x, log_y = min(t, 0) - shared, min(-t, 0) - shared
        x, y, log_density = math.exp(log_x), math.exp(log_y), a * log_x + b * log_y - log_beta
        if x * (b + 1) < y * (a + 1):
            slope = _beta_fraction(a, b, x, y)
            log_below = log_density - math.log(slope)
        else:
            log_below = math.log1p(-math.exp(log_density) / _beta_fraction(b, a, y, x))
            slope = math.exp(log_density - log_below)
        step = (math.log(p) - log_below) / slope
        # After the first step, every step is upwards until only rounding is left.
        if (attempt and step <= 0) or t + step == t:
            return t + step
        t += step
    return t


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 50:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    def stirling(z: float) -> float:
        return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * z * z)) / (z * z)) / (z * z)) / z

    # The two large terms are subtracted on paper.
    rise = (large - 0.5) * math.log1p(small / large) + small * (math.log(a + b) - 1)
    return math.lgamma(small) - rise + stirling(large) - stirling(a + b)


def _beta_fraction(a: float, b: float, x: float, y: float) -> float:
    """xᵃyᵇ / (B(a, b) Iₓ(a, b)), for y = 1 − x: DiDonato and Morris's continued fraction, by Lentz's method."""
    gap = a * y - b * x + 1
    value = upper = a * gap / (a + 1)
    lower = 0.0
    for m in range(1, 1_000_000):
        n = a + (2 * m - 1)
        top = (a + (m - 1)) * (a + b + (m - 1)) * m * (b - m) * (x / n) ** 2
        bottom = m + m * (b - m) * x / n + (a + m) * (gap + m * (1 + y)) / (n + 2)
        lower, upper = 1 / (bottom + top * lower), bottom + top / upper
        value *= upper * lower
        if abs(upper * lower - 1) <= 2 * _EPSILON:
            break
    return value


def brentq(
    f: Callable[..., float], a: float, b: float, args: tuple[Any, ...] = (), xtol: float = 2e-12, maxiter: int = 100
) -> float:
    """A root between `a` and `b`, by Chandrupatla's method: inverse quadratic steps where safe, and else bisection."""
    fa, fb = f(a, *args), f(b, *args)
    if fa == 0 or fb == 0:
        return float(a if fa == 0 else b)
    if not (fa < 0 < fb or fb < 0 < fa):
        raise ValueError("f(a) and f(b) must have different signs")
    share = 0.5
    for _ in range(maxiter):
        x = a + share * (b - a)
        if math.isnan(fx := f(x, *args)):
            raise ValueError(f"The function value at x={x} is NaN; solver cannot continue.")
        # `a` is the newest point, `b` the other end of the bracket, and `c` the point just dropped.
        (c, fc), (b, fb) = ((a, fa), (b, fb)) if (fx < 0) == (fa < 0) else ((b, fb), (a, fa))
        a, fa = x, fx
        best = a if abs(fa) < abs(fb) else b
        least = (xtol / 2 + 2 * _EPSILON * abs(best)) / abs(b - a)
        if fa == 0 or least > 0.5:
            return float(best)
        across, up = (a - b) / (c - b), (fa - fb) / (fc - fb)
        share = 0.5
        if up * up < across and (1 - up) * (1 - up) < 1 - across:
            share = fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
        share = min(max(share, least), 1 - least)
    raise RuntimeError(f"Failed to converge after {maxiter} iterations.")


@dataclass(frozen=True)
class _Isotonic:
    x: Floats
    weights: Floats
    blocks: Indices


def isotonic_regression(y: ArrayLike, *, weights: ArrayLike | None = None) -> _Isotonic:
    """Pools adjacent violators: every falling stretch at once while that pays, and then one by one."""
    y = np.asarray(y, dtype=float)
    mass = np.ones_like(y) if weights is None else np.asarray(weights, dtype=float)
    if y.ndim != 1 or mass.shape != y.shape or not (mass > 0).all():
        raise ValueError("y and weights must be lists of the same length, with every weight above 0")
    totals, starts = y * mass, np.arange(len(y))
    while len(starts) > 40:
        means = totals / mass
        kept = np.flatnonzero(np.concatenate([[True], ~(means[1:] <= means[:-1])]))
        if len(kept) > 0.9 * len(starts):
            break
        totals, mass, starts = np.add.reduceat(totals, kept), np.add.reduceat(mass, kept), starts[kept]
    pools: list[tuple[float, float, int]] = []
    for total, weight, start in zip(totals.tolist(), mass.tolist(), starts.tolist(), strict=True):
        while pools and total / weight <= pools[-1][0] / pools[-1][1]:
            more, heavier, start = pools.pop()
            total, weight = total + more, weight + heavier
        pools.append((total, weight, start))
    totals, mass, first = np.array(pools).reshape(-1, 3).T
    blocks = np.append(first, len(y)).astype(np.intp)
    return _Isotonic(np.repeat(totals / mass, np.diff(blocks)), mass, blocks)
