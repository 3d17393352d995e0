"""The two KL divergences between a mixture p and a Gaussian q, in nats. Both are always finite."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats
from figurebook.core.mixture import LOG_ROOT_TWO_PI, Gaussian, Mixture
from figurebook.core.mixture_quadrature import hermite_moments, rule

_EDGES_IN_SDS = np.array([-13.0, -9, -6, -4, -2, 0, 2, 4, 6, 9, 13])
_ROW_SPACING = 0.32
"""In log sd, between the rows of the reverse landscape that are integrated."""


def gaussian_kl(first: Gaussian, second: Gaussian) -> float:
    """KL(first ‖ second), in closed form."""
    log_ratio = 2 * math.log(first.sd / second.sd)
    return (math.expm1(log_ratio) - log_ratio + ((first.mean - second.mean) / second.sd) ** 2) / 2


def _integrate(p: Mixture, q: Gaussian, *, forward: bool) -> float:
    """∫ a·log(a/b) − a + b, which equals KL(a ‖ b). The integrand is never negative, so a small KL keeps its digits."""
    _, means, sds = np.array([*p.components, (1, q.mean, q.sd)]).T[:, :, None]
    x, weights = rule(p, (means + sds * _EDGES_IN_SDS).ravel())
    log_a, log_b = (p.log_density(x), q.log_density(x))[:: 1 if forward else -1]
    gap = np.abs(log_a - log_b)
    drop = np.expm1(-gap)
    over_larger = np.where(log_a > log_b, gap + drop, -drop - gap * (1 + drop))
    return float(weights @ (np.exp(np.maximum(log_a, log_b)) * over_larger))


@lru_cache(maxsize=64)
def _least_forward_kl(p: Mixture) -> float:
    return 0.0 if p.is_gaussian else _integrate(p, p.matching_gaussian, forward=True)


def entropy(p: Mixture) -> float:
    """−E_p[log p], the differential entropy. It can be negative."""
    return p.matching_gaussian.entropy - _least_forward_kl(p)


def forward_kl(p: Mixture, q: Gaussian) -> float:
    """KL(p ‖ q) = E_p[log p − log q]. It is 0 only when p is q.

    >>> round(forward_kl(Mixture([1, 1], [-3, 3], [1, 1]), Gaussian(3, 1)), 6)
    8.310702
    """
    return _least_forward_kl(p) + gaussian_kl(p.matching_gaussian, q)


def reverse_kl(p: Mixture, q: Gaussian) -> float:
    """KL(q ‖ p) = E_q[log q − log p]. It is 0 only when p is q.

    >>> round(reverse_kl(Mixture([1, 1], [-30, 30], [1, 1]), Gaussian(30, 1)), 6)  # log 2
    0.693147
    """
    return gaussian_kl(q, p.matching_gaussian) if p.is_gaussian else _integrate(p, q, forward=False)


def integrands(p: Mixture, q: Gaussian, x: ArrayLike) -> tuple[Floats, Floats]:
    """p·log(p/q) and q·log(q/p), whose signed areas are the forward and the reverse KL."""
    log_p, log_q = p.log_density(x), q.log_density(x)
    return np.exp(log_p) * (log_p - log_q), np.exp(log_q) * (log_q - log_p)


def forward_landscape(p: Mixture, means: Floats, sds: Floats) -> Floats:
    """The forward KL with a row for each sd and a column for each mean."""
    best, sd = p.matching_gaussian, sds[:, None]
    excess: Floats = np.log(sd / best.sd) + (best.sd**2 + (means - best.mean) ** 2) / (2 * sd**2) - 0.5
    return _least_forward_kl(p) + excess


def reverse_landscape(p: Mixture, means: Floats, sds: Floats) -> Floats:
    """The reverse KL with a row for each sd and a column for each mean, to about three digits: enough to draw."""
    return -np.log(sds[:, None]) - LOG_ROOT_TWO_PI - 0.5 - _expected_log_p(p, means, sds)


def _expected_log_p(p: Mixture, means: Floats, sds: Floats) -> Floats:
    """It is smooth in the sd, so close rows are cubic Hermite interpolants of a few, whose slopes come almost free."""
    count = math.ceil(math.log(sds.max() / sds.min()) / _ROW_SPACING) + 1
    if not 2 <= count < len(sds) / 2:
        direct: Floats = hermite_moments(p, means, sds[:, None], degree=0, order=4)[0]
        return direct
    knots = np.geomspace(sds.min(), sds.max(), count)[:, None]
    values, _, curvatures = hermite_moments(p, means, knots, degree=2, order=4)
    slopes, below = curvatures / knots, np.searchsorted(knots[1:-1, 0], sds)
    width = knots[below + 1] - knots[below]
    t = (sds[:, None] - knots[below]) / width
    level: Floats = values[below] + t * t * (3 - 2 * t) * (values[below + 1] - values[below])
    bend: Floats = width * t * (1 - t) * ((1 - t) * slopes[below] - t * slopes[below + 1])
    return level + bend
