"""The importance-sampling figure's sentence and readouts."""

import math
from functools import partial

from figurebook.figures.digits import count, from_log, number, percent, probability, short
from figurebook.figures.importance_sampling.inputs import TAIL, Inputs
from figurebook.figures.importance_sampling.result import LOG_TEN, Result
from figurebook.figures.numerals import write_number
from figurebook.figures.scene import Readout
from figurebook.figures.words import capital


def quantity(inputs: Inputs) -> str:
    return {"x": "E[X]", "x^2": "E[X²]", TAIL: f"P(X > {short(inputs.threshold)})"}[inputs.integrand]


def write_truth(inputs: Inputs, value: float) -> str:
    return probability(value, certain=False) if inputs.integrand == TAIL else number(value)


def write_ess_limit(result: Result, share: float) -> str:
    return percent(share, log=-LOG_TEN * result.exact.log10_weight_second_moment)


def write_ess(share: float) -> str:
    """Equal weights give 100%, give or take the rounding in their sums."""
    return percent(round(share, 12))


def write_weight(share: float) -> str:
    """No one weight is the whole."""
    return percent(share, certain=False)


def _verdict(cost: float) -> str:
    """From the log of the variance's ratio to plain Monte Carlo's."""
    if (times := from_log(abs(cost))) == "1.00":
        return "a weighted sample is worth about as much as a plain Monte Carlo sample."
    if cost < 0:
        return f"one weighted sample is worth {times} plain Monte Carlo samples."
    if cost < 100 * LOG_TEN:
        return f"it takes {times} weighted samples to match one plain Monte Carlo sample."
    return f"the variance is finite, but it is {times} times that of plain Monte Carlo."


def takeaway(inputs: Inputs, result: Result) -> str:
    exact, ess = result.exact, result.sampled.ess[0]
    truth = write_truth(inputs, exact.true_value)
    outcome = f"puts {quantity(inputs)} at {number(result.sampled.estimate[0])}; the truth is {truth}."
    if not exact.variance_is_finite:
        return (
            f"An sd of {write_number(inputs.proposal_sd)} is below 1/√2, so the variance is infinite, however calm a "
            f"run looks. This run {outcome}"
        )
    if result.log_cost > LOG_TEN and ess / inputs.samples > max(0.5, 10 * exact.ess_fraction):
        return (
            f"An ESS of {count(ess)} in {count(inputs.samples)} looks healthy, but no sample has reached the "
            f"heavy weights. This run {outcome}"
        )
    # The self-normalised variance is only a limit, which a short run can be far from.
    verdict = "in the limit, " * (inputs.estimator == "self_normalised") + _verdict(result.log_cost)
    return f"{capital(verdict)} A run of {count(inputs.samples)} {outcome}"


def readouts(inputs: Inputs, result: Result) -> list[Readout]:
    exact, sampled = result.exact, result.sampled
    variance = result.doubles.get(f"{inputs.estimator}_variance", math.inf)
    return [
        Readout("Truth", exact.true_value, partial(write_truth, inputs), "truth", note=quantity(inputs), answer=False),
        Readout("Estimate", float(sampled.estimate[0]), role="model", sampled=True),
        Readout("ESS ÷ n", exact.ess_fraction, partial(write_ess_limit, result), note="exact limit"),
        Readout("Run’s ESS ÷ n", float(sampled.ess[0]) / inputs.samples, write_ess, "model", sampled=True),
        Readout("Variance", variance, partial(number, log=LOG_TEN * result.log10_variance), note="exact, per sample"),
        Readout("Largest weight", float(sampled.largest_weight[0]), write_weight, "model", sampled=True),
    ]
