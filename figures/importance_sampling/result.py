"""The importance-sampling figure's inputs, and the numbers computed from them."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

import numpy as np
import param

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
    variance_by_sd,
)
from figurebook.core.importance_runs import Runs, direct_runs, importance_runs
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.inputs import Choice, Integer, Number, Seed

TAIL = "1[x>t]"

CURVE_SDS = CRITICAL_SD + np.concatenate([[1e-9], np.geomspace(1e-4, 0.1, 22)[:-1], np.geomspace(0.1, 9.3, 60)])
"""Crowded towards the critical sd, where the variance turns sharply."""


class Inputs(param.Parameterized):
    proposal_mean = Number(
        1.5,
        bounds=(-12, 12),
        slider=(-4, 10),
        step=0.1,
        label="Proposal mean",
        doc="The centre of the normal distribution q that samples are drawn from.",
    )
    proposal_sd = Number(
        1,
        bounds=(0.1, 10),
        slider=(0.3, 3),
        step=0.02,
        label="Proposal sd",
        doc="The width of q. Below 1/√2, about 0.7071, the variance is infinite.",
    )
    integrand = Choice(
        TAIL,
        options={"x": "x", "x^2": "x²", TAIL: "Tail"},
        label="Integrand",
        doc="The function f whose mean under the target is wanted. The tail is 1 beyond the threshold and 0 before it.",
    )
    estimator = Choice(
        "plain",
        options={"plain": "Plain", "self_normalised": "Self-normalised"},
        label="Estimator",
        doc="Divide the weighted sum by the number of samples, or by the sum of the weights.",
    )
    threshold = Number(
        2.5,
        bounds=(-12, 12),
        slider=(-2, 8),
        step=0.1,
        label="Tail threshold",
        doc="Where the tail begins.",
        group="Problem",
    )
    target = Choice(
        "normal",
        options={"normal": "Normal", "two_modes": "Two modes"},
        label="Target",
        doc="The standard normal, alone or mixed with a second normal of sd 1.",
        group="Problem",
    )
    second_mode_mean = Number(
        9,
        bounds=(-12, 12),
        slider=(-3, 9),
        step=0.1,
        label="Second mode mean",
        doc="The centre of the target's second mode.",
        group="Problem",
    )
    second_mode_weight = Number(
        0.3,
        bounds=(0, 1),
        step=0.01,
        label="Second mode weight",
        doc="The share of the target's probability in its second mode.",
        group="Problem",
    )
    samples = Integer(
        1000, bounds=(10, 10_000), step="log", label="Samples", doc="The number of samples in a run.", group="Sampling"
    )
    repeats = Integer(8, bounds=(1, 12), label="Repeats", doc="The number of independent runs.", group="Sampling")
    seed = Seed(2, group="Sampling")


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
        log10_standard_error=float(log10_variance - np.log10(inputs.samples)) / 2,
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
