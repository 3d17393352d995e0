"""Seeded runs of importance sampling, and what a set of weights says about itself.

The effective sample size is from Kong (1992), "A note on importance sampling using standardized weights", Technical
Report 348, Department of Statistics, University of Chicago.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats, Indices
from figurebook.core.importance import Integrand, Proposal, Target

_CHECKPOINTS = 48


@dataclass(frozen=True)
class WeightedSample:
    normalised_weights: Floats
    ess: float
    """The effective sample size, (Σw)²/Σw²."""
    largest_weight: float
    """As a share of all the weight."""
    self_normalised_estimate: float


@dataclass(frozen=True)
class Runs:
    """One row a run. Running values have one column for each of `counts`."""

    counts: Indices
    """Sample sizes from 1 to n, evenly spaced by ratio."""
    x: Floats
    log_weights: Floats
    estimates: Floats
    """The running estimate."""
    ess: Floats
    """The running effective sample size."""
    largest_weight: Floats
    """As a share of all the run's weight."""
    standard_error: Floats
    """As each run would report it from its own samples, which can be far too small. Undefined for one sample."""


def weigh(log_weights: ArrayLike, values: ArrayLike) -> WeightedSample:
    """Normalise weights given as logs of any size. If every weight is zero (`-inf`), every result is undefined.

    >>> sample = weigh([1000, 1000, -np.inf], [1, 2, 9])
    >>> sample.ess, sample.self_normalised_estimate
    (2.0, 1.5)
    """
    log_weights, values = np.asarray(log_weights, dtype=float), np.asarray(values, dtype=float)
    if log_weights.ndim != 1 or log_weights.shape != values.shape or not values.size:
        raise ValueError("log_weights and values must be lists of the same length, and not empty")
    if not np.all(log_weights < np.inf):
        raise ValueError("log_weights must be finite or -inf")
    with np.errstate(invalid="ignore"):
        shares = np.exp(log_weights - log_weights.max())
    shares /= shares.sum()
    counted = log_weights > -np.inf
    estimate = shares[counted] @ values[counted] if counted.any() else np.nan
    return WeightedSample(shares, float(1 / (shares @ shares)), float(shares.max()), float(estimate))


def importance_runs(
    target: Target,
    proposal: Proposal,
    integrand: Integrand,
    *,
    samples: int,
    repeats: int = 1,
    seed: int = 1,
    self_normalised: bool = False,
) -> Runs:
    """Estimate E_p[f] by Σwf/n, or by Σwf/Σw when self-normalised, in independent runs.

    A sample is mean + sd·z, where z depends only on the seed, the run and its place in the run. Moving the proposal
    moves the same samples, and asking for more samples or runs keeps the earlier ones.

    >>> runs = importance_runs(Target(), Proposal(mean=4), Integrand("1[x>t]", 4), samples=10_000)
    >>> bool(abs(runs.estimates[0, -1] - 3.167e-5) < 3 * runs.standard_error[0])
    True
    """
    x = proposal.mean + proposal.sd * _noise(samples, repeats, seed)[0]
    log_weights, values = target.log_density(x) - proposal.log_density(x), integrand(x)
    counts = _counts(samples)

    # Each stretch between two counts is scaled by its own largest weight, so a late giant cannot erase the early ones.
    starts = np.concatenate([[0], counts[:-1]])
    top = np.maximum.reduceat(log_weights, starts, axis=1)
    scaled = np.exp(log_weights - np.repeat(top, counts - starts, axis=1))
    signed_sums = np.add.reduceat(scaled * values, starts, axis=1)
    sums = (np.add.reduceat(terms, starts, axis=1) for terms in (scaled, scaled * scaled))
    with np.errstate(divide="ignore"):
        logs = np.log([*sums, np.maximum(signed_sums, 0), np.maximum(-signed_sums, 0)])
    logs += np.array([top, 2 * top, top, top])
    log_total, log_squares, log_gains, log_losses = np.logaddexp.accumulate(logs, axis=2)
    log_divisor = log_total if self_normalised else np.log(counts)
    estimates = np.exp(log_gains - log_divisor) - np.exp(log_losses - log_divisor)

    final = estimates[:, -1:]
    weights = np.exp(log_weights - log_divisor[..., -1:])
    residuals = weights * (values - final) if self_normalised else weights * values - final / samples
    return Runs(
        counts=counts,
        x=x,
        log_weights=log_weights,
        estimates=estimates,
        ess=np.exp(2 * log_total - log_squares),
        largest_weight=np.exp(top.max(axis=1) - log_total[:, -1]),
        standard_error=_length(residuals) * np.sqrt(samples / (samples - 1) if samples > 1 else np.nan),
    )


def direct_runs(target: Target, integrand: Integrand, *, samples: int, repeats: int = 1, seed: int = 1) -> Floats:
    """Plain Monte Carlo's running estimates, at the counts of `importance_runs` and from the same random numbers."""
    normal, uniform = _noise(samples, repeats, seed)
    means, shares = target.components()
    x = normal + means[np.searchsorted(np.cumsum(shares)[:-1], uniform, side="right")]
    counts = _counts(samples)
    return np.cumsum(integrand(x), axis=1)[:, counts - 1] / counts


def _length(rows: Floats) -> Floats:
    """Each row's Euclidean length, scaled so that the squares cannot underflow."""
    scale = np.abs(rows).max(axis=1)
    unit = rows / np.where(scale > 0, scale, 1)[:, None]
    length: Floats = scale * np.sqrt(np.einsum("ij,ij->i", unit, unit))
    return length


@lru_cache(maxsize=32)
def _counts(samples: int) -> Indices:
    counts = np.unique(np.geomspace(1, samples, _CHECKPOINTS).round().astype(np.intp))
    counts.flags.writeable = False
    return counts


@lru_cache(maxsize=8)
def _noise(samples: int, repeats: int, seed: int) -> tuple[Floats, Floats]:
    """Normal and uniform numbers, with a stream of each for every run."""
    if samples < 1 or repeats < 1:
        raise ValueError(f"samples and repeats must be at least 1, not {samples!r} and {repeats!r}")
    normal = np.array([np.random.default_rng([seed, run, 0]).standard_normal(samples) for run in range(repeats)])
    uniform = np.array([np.random.default_rng([seed, run, 1]).random(samples) for run in range(repeats)])
    return normal, uniform
