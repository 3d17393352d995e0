"""The exact error of importance sampling, in closed form.

The target p is a mixture of normals of sd 1, the proposal q is one normal, and a sample's weight is w = p/q. Every
second moment is then a sum of Gaussian integrals, which converge exactly when the proposal's sd exceeds 1/√2.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfcx, log_ndtr, ndtr

from figurebook.core.arrays import Floats
from figurebook.core.decimals import as_written
from figurebook.core.mixture import LOG_ROOT_TWO_PI, Gaussian

CRITICAL_SD = math.sqrt(0.5)
"""The narrowest proposal, among doubles, whose weights have finite variance."""

_LOG_TEN = math.log(10)

IntegrandKind = Literal["x", "x^2", "1[x>t]"]


@dataclass(frozen=True)
class Target:
    """Normals of sd 1 at `means`, mixed in proportion to `weights`. The default is the standard normal."""

    means: tuple[float, ...] = (0.0,)
    weights: tuple[float, ...] = (1.0,)

    def __post_init__(self) -> None:
        if len(self.means) != len(self.weights) or not all(map(math.isfinite, (*self.means, *self.weights))):
            raise ValueError(f"a target needs one finite weight for each finite mean, not {self!r}")
        if not any(self.weights) or min(self.weights) < 0:
            raise ValueError(f"a target's weights must be at least 0, with one or more above 0, not {self.weights!r}")

    def components(self) -> tuple[Floats, Floats]:
        """The means that have any weight, and their shares of it."""
        means, weights = np.array(self.means, dtype=float), np.array(self.weights, dtype=float)
        return means[weights > 0], weights[weights > 0] / weights.sum()

    def log_density(self, x: Floats) -> Floats:
        logs = [math.log(share) - (x - mean) ** 2 / 2 for mean, share in zip(*self.components(), strict=True)]
        return (logs[0] if len(logs) == 1 else _log_sum(np.array(logs))) - LOG_ROOT_TWO_PI

    def density(self, x: ArrayLike) -> Floats:
        return np.exp(self.log_density(np.asarray(x, dtype=float)))


@dataclass(frozen=True)
class Proposal(Gaussian):
    """The normal distribution that samples are drawn from."""

    mean: float = 0.0
    sd: float = 1.0

    def log_density(self, x: ArrayLike) -> Floats:
        """`Gaussian`'s terms in another order, which fixes the last digit of every seeded run."""
        z: Floats = (np.asarray(x, dtype=float) - self.mean) / self.sd
        return -(z**2) / 2 - math.log(self.sd) - LOG_ROOT_TWO_PI


@dataclass(frozen=True)
class Integrand:
    """The function f whose mean under the target is wanted. Only the tail uses `threshold`."""

    kind: IntegrandKind = "x"
    threshold: float = 0.0

    def __post_init__(self) -> None:
        if self.kind not in get_args(IntegrandKind):
            raise ValueError(f"an integrand must be one of {', '.join(get_args(IntegrandKind))}, not {self.kind!r}")
        if not math.isfinite(self.threshold):
            raise ValueError(f"threshold must be finite, not {self.threshold!r}")

    def __call__(self, x: Floats) -> Floats:
        if self.kind == "1[x>t]":
            return (x > self.threshold).astype(float)
        return x if self.kind == "x" else x * x


@dataclass(frozen=True)
class ExactError:
    """Variances are per sample: divide by n. A finite one can pass the largest double, so they are kept as logarithms.

    The properties give the plain numbers: `inf` only when truly infinite, and `OverflowError` when merely too large.
    """

    true_value: float
    direct_sampling_variance: float
    """Var_p[f], the variance of plain Monte Carlo."""
    variance_is_finite: bool
    ess_fraction: float
    """1/E_q[w²], the limit of ESS/n. Zero when the variance is infinite, or when too small for a double."""
    log10_plain_variance: float
    """Of Var_q[wf]."""
    log10_self_normalised_variance: float
    """Of E_q[w²(f − true value)²], the variance as n grows."""
    log10_weight_second_moment: float
    """Of E_q[w²]."""

    @property
    def plain_variance(self) -> float:
        return self._plain_number("log10_plain_variance")

    @property
    def self_normalised_variance(self) -> float:
        return self._plain_number("log10_self_normalised_variance")

    @property
    def weight_second_moment(self) -> float:
        return self._plain_number("log10_weight_second_moment")

    def as_doubles(self) -> dict[str, float]:
        """Those of the three properties that a double can hold, by name."""
        doubles = {}
        for name in ("plain_variance", "self_normalised_variance", "weight_second_moment"):
            with suppress(OverflowError):
                doubles[name] = getattr(self, name)
        return doubles

    def _plain_number(self, name: str) -> float:
        try:
            return math.pow(10, getattr(self, name))
        except OverflowError:
            raise OverflowError(f"the value is finite but too large for a double: use {name}") from None


@dataclass(frozen=True)
class VarianceCurves:
    """The logarithms of `ExactError`, one for each proposal sd."""

    log10_plain_variance: Floats
    log10_self_normalised_variance: Floats
    log10_weight_second_moment: Floats


def log10_standard_error(log10_variance: float, samples: ArrayLike) -> Floats:
    """Of a mean of this many samples, each with that variance.

    >>> log10_standard_error(2, [1, 100]).tolist()
    [1.0, 0.0]
    """
    return np.asarray((log10_variance - np.log10(samples)) / 2, dtype=float)


def true_value(target: Target, integrand: Integrand) -> float:
    """E_p[f].

    >>> round(true_value(Target(), Integrand("1[x>t]", 8)) * 1e16, 9)
    6.220960574
    """
    means, shares = target.components()
    each = ndtr(means - integrand.threshold) if integrand.kind == "1[x>t]" else _moment(integrand, means)
    return math.fsum(shares * each)


def exact_error(target: Target, proposal: Proposal, integrand: Integrand) -> ExactError:
    """The true value, and the variance of each estimator of it.

    Whether the variances are infinite is decided by formula: they are when 2·sd² < 1. The sd is read as the decimal
    written, so values just above 1/√2 keep all their digits.

    >>> error = exact_error(Target(), Proposal(mean=0, sd=2**0.5), Integrand("x"))
    >>> round(error.plain_variance, 4), error.direct_sampling_variance, round(error.ess_fraction, 4)
    (0.7698, 1.0, 0.866)
    >>> exact_error(Target(), Proposal(mean=0, sd=0.7), Integrand("x")).plain_variance
    inf
    >>> round(exact_error(Target(), Proposal(mean=2, sd=0.708), Integrand("x")).log10_plain_variance, 2)
    693.97
    """
    sd = as_written(proposal.sd)
    margin, excess = np.array([float(2 * sd**2 - 1)]), np.array([float(sd**2 - 1)])
    curves = _curves(target, proposal.mean, integrand, margin, excess)
    log10_second_moment = float(curves.log10_weight_second_moment[0])
    return ExactError(
        true_value=true_value(target, integrand),
        direct_sampling_variance=_direct_sampling_variance(target, integrand),
        variance_is_finite=bool(margin[0] > 0),
        ess_fraction=math.pow(10, -log10_second_moment),
        log10_plain_variance=float(curves.log10_plain_variance[0]),
        log10_self_normalised_variance=float(curves.log10_self_normalised_variance[0]),
        log10_weight_second_moment=log10_second_moment,
    )


def variance_by_sd(target: Target, proposal_mean: float, integrand: Integrand, sds: ArrayLike) -> VarianceCurves:
    """The variances of `exact_error` for a list of proposal widths at once, `inf` below 1/√2."""
    sds = np.atleast_1d(np.asarray(sds, dtype=float))
    if not np.all((sds > 0) & np.isfinite(sds)):
        raise ValueError("every sd must be finite and above 0")
    return _curves(target, proposal_mean, integrand, 2 * sds**2 - 1, (sds - 1) * (sds + 1))


def _moment(integrand: Integrand, mean: Floats, variance: Floats | float = 1) -> Floats:
    """The mean of x or x² under a normal."""
    return mean if integrand.kind == "x" else mean**2 + variance


def _square_about(centre: float, integrand: Integrand, mean: Floats, variance: Floats | float = 1) -> Floats:
    """The mean of (f − centre)² under a normal, for f = x or x²."""
    spread = variance if integrand.kind == "x" else 4 * mean**2 * variance + 2 * variance**2
    return spread + (_moment(integrand, mean, variance) - centre) ** 2


def _direct_sampling_variance(target: Target, integrand: Integrand) -> float:
    means, shares = target.components()
    truth = true_value(target, integrand)
    if integrand.kind == "1[x>t]":
        return truth * math.fsum(shares * ndtr(integrand.threshold - means))
    return math.fsum(shares * _square_about(truth, integrand, means))


def _curves(target: Target, mean: float, integrand: Integrand, margin: Floats, excess: Floats) -> VarianceCurves:
    """`margin` is 2·sd² − 1 and `excess` is sd² − 1. Each is passed because each can vanish."""
    logs = np.full((3, len(margin)), np.inf)
    if (finite := margin > 0).any():
        with np.errstate(divide="ignore"):
            logs[:, finite] = _log_second_moments(target, mean, integrand, margin[finite], excess[finite])
    return VarianceCurves(*(logs / _LOG_TEN))


def _log_second_moments(
    target: Target, proposal_mean: float, integrand: Integrand, margin: Floats, excess: Floats
) -> tuple[Floats, Floats, Floats]:
    """Natural logs of the plain variance, the self-normalised variance and E[w²].

    For components i and j, pᵢpⱼ/q is a multiple of a normal density. Rows are such pairs and columns are widths.
    """
    means, shares = target.components()
    i, j = np.indices((len(means), len(means))).reshape(2, -1, 1)
    log_share = np.log(shares[i]) + np.log(shares[j])
    middle, half_gap, sd_squared = (means[i] + means[j]) / 2, (means[i] - means[j]) / 2, 1 + excess
    centre, variance = middle + (middle - proposal_mean) / margin, sd_squared / margin
    log_mass = np.log1p(excess**2 / margin) / 2 + (middle - proposal_mean) ** 2 / margin - half_gap**2

    if integrand.kind == "1[x>t]":
        t = integrand.threshold
        log_height = np.log(sd_squared) / 2 - (t - middle) ** 2 - half_gap**2
        log_height += (t - proposal_mean) ** 2 / (2 * sd_squared)

        def log_tail(z: Floats) -> Floats:
            # Near the critical sd a vast mass meets a minute tail. Scaling from the height at t avoids their product.
            far = log_height + np.log(np.sqrt(variance) * erfcx(np.abs(z) / math.sqrt(2)) / 2)
            return np.where(z > 0, far, log_mass + log_ndtr(-z))

        z = (t - centre) / np.sqrt(variance)
        log_square, log_each, sign = log_tail(z), log_ndtr(means - t), np.ones(len(means))
        log_above, log_below = (_log_sum(np.log(shares) + log_ndtr(side * (means - t))) for side in (1, -1))
        log_centred_square = np.logaddexp(log_square + 2 * log_below, log_tail(-z) + 2 * log_above)
    else:
        each = _moment(integrand, means)
        log_square = log_mass + np.log(_square_about(0, integrand, centre, variance))
        log_each, sign = np.log(np.abs(each)), np.sign(each)
        log_centred_square = log_mass + np.log(_square_about(float(shares @ each), integrand, centre, variance))

    # Subtracting pair by pair, through expm1, keeps the digits of a variance far below the squared true value.
    log_product, opposed = log_each[i] + log_each[j], sign[i] * sign[j] < 0
    gap = log_square - log_product
    remainder = np.where(opposed, 1 + np.exp(-np.abs(gap)), -np.sign(gap) * np.expm1(-np.abs(gap)))
    log_size = log_share + np.maximum(log_square, log_product) + np.log(np.abs(remainder))
    return (
        _log_sum(log_size, np.sign(remainder)),
        _log_sum(log_share + log_centred_square),
        _log_sum(log_share + log_mass),
    )


def _log_sum(logs: Floats, signs: Floats | float = 1) -> Floats:
    """Log-sum-exp down the first axis, several times quicker than scipy's."""
    top = logs.max(axis=0)
    top = np.where(top > -np.inf, top, 0)
    total: Floats = top + np.log((signs * np.exp(logs - top)).sum(axis=0))
    return total
