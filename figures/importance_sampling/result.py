"""What the importance-sampling figure computes."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.core.importance import (
    CRITICAL_SD,
    ExactError,
    Integrand,
    IntegrandKind,
    Proposal,
    Target,
    VarianceCurves,
    exact_error,
    log10_standard_error,
    variance_by_sd,
)
from figurebook.core.importance_runs import Runs, direct_runs, importance_runs
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.importance_sampling.inputs import TAIL, Inputs

LOG_TEN = math.log(10)

CURVE_SDS = CRITICAL_SD + np.concatenate([[1e-9], np.geomspace(1e-4, 0.1, 22)[:-1], np.geomspace(0.1, 9.3, 60)])
"""Crowded towards the critical sd, where the variance turns sharply."""


@dataclass(frozen=True)
class Sampled:
    """One entry a run."""

    estimate: Floats
    standard_error: Floats
    ess: Floats
    largest_weight: Floats
    direct_estimate: Floats


@dataclass(frozen=True)
class Result:
    exact: ExactError = field(metadata=INLINE)
    doubles: dict[str, float] = field(metadata=INLINE)
    """A finite value past the largest double has no key, only its `log10_` one."""
    log10_standard_error: float
    """Of the chosen estimator, at this number of samples."""
    sampled: Sampled

    log10_variance: float = field(metadata=DRAWING_ONLY)
    """Of the chosen estimator."""
    target: Target = field(metadata=DRAWING_ONLY)
    proposal: Proposal = field(metadata=DRAWING_ONLY)
    integrand: Integrand = field(metadata=DRAWING_ONLY)
    runs: Runs = field(metadata=DRAWING_ONLY)
    direct: Floats = field(metadata=DRAWING_ONLY)
    curves: VarianceCurves = field(metadata=DRAWING_ONLY)
    """At `CURVE_SDS`."""

    @property
    def log_cost(self) -> float:
        """The natural log of the chosen estimator's variance, as a ratio to plain Monte Carlo's."""
        return LOG_TEN * self.log10_variance - math.log(self.exact.direct_sampling_variance)


def target_of(inputs: Inputs) -> Target:
    if inputs.target == "normal":
        return Target()
    return Target((0.0, inputs.second_mode_mean), (1 - inputs.second_mode_weight, inputs.second_mode_weight))


def integrand_of(inputs: Inputs) -> Integrand:
    return Integrand(cast(IntegrandKind, inputs.integrand), inputs.threshold if inputs.integrand == TAIL else 0.0)


_direct_runs = lru_cache(maxsize=32)(direct_runs)


@lru_cache(maxsize=32)
def _curves(target: Target, proposal_mean: float, integrand: Integrand) -> VarianceCurves:
    return variance_by_sd(target, proposal_mean, integrand, CURVE_SDS)


def compute(inputs: Inputs) -> Result:
    target, integrand = target_of(inputs), integrand_of(inputs)
    proposal = Proposal(inputs.proposal_mean, inputs.proposal_sd)
    self_normalised = inputs.estimator == "self_normalised"
    sizes = {"samples": inputs.samples, "repeats": inputs.repeats, "seed": inputs.seed}

    exact = exact_error(target, proposal, integrand)
    log10_variance = exact.log10_self_normalised_variance if self_normalised else exact.log10_plain_variance
    runs = importance_runs(target, proposal, integrand, self_normalised=self_normalised, **sizes)
    direct = _direct_runs(target, integrand, **sizes)
    return Result(
        exact=exact,
        doubles=exact.as_doubles(),
        log10_standard_error=float(log10_standard_error(log10_variance, inputs.samples)),
        sampled=Sampled(
            runs.estimates[:, -1], runs.standard_error, runs.ess[:, -1], runs.largest_weight, direct[:, -1]
        ),
        log10_variance=log10_variance,
        target=target,
        proposal=proposal,
        integrand=integrand,
        runs=runs,
        direct=direct,
        curves=_curves(target, proposal.mean, integrand),
    )
