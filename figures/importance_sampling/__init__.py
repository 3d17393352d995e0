"""Importance sampling: a good proposal is worth millions of samples, and a bad one gives no warning."""

import math
from collections.abc import Callable
from dataclasses import astuple
from functools import partial

from figurebook.figures.digits import count, number, percent
from figurebook.figures.figure import Figure, Preset
from figurebook.figures.importance_sampling import charts
from figurebook.figures.importance_sampling.charts import ESTIMATORS, ess_limit, from_log10, quantity
from figurebook.figures.importance_sampling.result import TAIL, Inputs, Result, compute, integrand_of, target_of
from figurebook.figures.inputs import write_number
from figurebook.figures.scene import Cell, Readout, Scene, Table


def _takeaway(inputs: Inputs, result: Result) -> str:
    exact, ess = result.exact, result.sampled.ess[0]
    outcome = (
        f"puts {quantity(inputs)} at {number(result.sampled.estimate[0])}; the truth is {number(exact.true_value)}."
    )
    if not exact.variance_is_finite:
        return (
            f"An sd of {write_number(inputs.proposal_sd)} is below 1/√2, so the variance is infinite, however calm a "
            f"run looks. This run {outcome}"
        )
    cost = result.log10_variance - math.log10(exact.direct_sampling_variance)
    if cost > 1 and ess / inputs.samples > max(0.5, 10 * exact.ess_fraction):
        return (
            f"An ESS of {count(ess)} in {count(inputs.samples)} looks healthy, but no sample has reached the "
            f"heavy weights. This run {outcome}"
        )
    if (times := from_log10(abs(cost))) == "1.00":
        verdict = "A weighted sample is worth about as much as a plain Monte Carlo sample."
    elif cost < 0:
        verdict = f"One weighted sample is worth {times} plain Monte Carlo samples."
    elif cost < 100:
        verdict = f"It takes {times} weighted samples to match one plain Monte Carlo sample."
    else:
        verdict = f"The variance is finite, but it is {times} times that of plain Monte Carlo."
    return f"{verdict} A run of {count(inputs.samples)} {outcome}"


def _exact_readout(label: str, log10: float, write: Callable[[float], str], note: str) -> Readout:
    """A number that a double cannot hold is given by its logarithm."""
    if math.isfinite(log10) and abs(log10) > 300:
        note = "finite" if log10 > 0 else "not quite zero"
        return Readout(f"log₁₀ {label}", log10, partial(number, digits=5), note=note)
    return Readout(label, 10**log10, write, note=note)


def _readouts(inputs: Inputs, result: Result) -> list[Readout]:
    exact, sampled = result.exact, result.sampled
    return [
        Readout("Truth", exact.true_value, role="truth", note=quantity(inputs), answer=False),
        Readout("Estimate", float(sampled.estimate[0]), role="model", sampled=True),
        _exact_readout("ESS ÷ n", -exact.log10_weight_second_moment, percent, "exact limit"),
        Readout("Run’s ESS ÷ n", float(sampled.ess[0]) / inputs.samples, percent, "model", sampled=True),
        _exact_readout("Variance", result.log10_variance, number, "exact, per sample"),
        Readout("Largest weight", float(sampled.largest_weight[0]), percent, "model", sampled=True),
    ]


def _estimators(inputs: Inputs, result: Result) -> Table:
    exact = result.exact
    direct = math.log10(exact.direct_sampling_variance)
    variances = {
        "Plain Monte Carlo": direct,
        ESTIMATORS["plain"]: exact.log10_plain_variance,
        ESTIMATORS["self_normalised"]: exact.log10_self_normalised_variance,
    }
    rows = []
    for name, log10 in variances.items():
        chosen = name == ESTIMATORS[inputs.estimator]
        texts = (name, *map(from_log10, (log10, (log10 - math.log10(inputs.samples)) / 2, log10 - direct)))
        rows.append([Cell(text, strong=chosen, shaded=chosen) for text in texts])
    return Table(
        "estimators",
        "The three estimators, exactly",
        ("Estimator", "Variance", "Standard error", "Relative cost"),
        rows,
        note=f"Standard errors are for {count(inputs.samples)} samples. The self-normalised row is a large-n limit.",
        answer=True,
    )


def _runs(inputs: Inputs, result: Result) -> Table:
    sampled = result.sampled
    runs = zip(*astuple(sampled), strict=True)
    rows = [
        (str(run), number(estimate), number(error), percent(ess / inputs.samples), percent(largest), number(direct))
        for run, (estimate, error, ess, largest, direct) in enumerate(runs, 1)
    ]
    exact = (
        "Exact",
        number(result.exact.true_value),
        from_log10(result.log10_standard_error),
        ess_limit(result),
        "",
        number(result.exact.true_value),
    )
    return Table(
        "runs",
        "What each run would report",
        ("Run", "Estimate", "Standard error", "ESS ÷ n", "Largest weight", "Plain Monte Carlo"),
        [[Cell(text, "truth", strong=True, shaded=True) for text in exact], *rows],
        note="Each numbered row is worked out from that run’s samples alone.",
        answer=True,
    )


def draw(inputs: Inputs, result: Result) -> Scene:
    builders = (charts.densities, charts.ess, charts.running, charts.variance, charts.weight_function, charts.heaviest)
    unused = [] if inputs.integrand == TAIL else ["threshold"]
    unused += ["second_mode_mean", "second_mode_weight"] if inputs.target == "normal" else []
    return Scene(
        _takeaway(inputs, result),
        _readouts(inputs, result),
        [*(build(inputs, result) for build in builders), _estimators(inputs, result), _runs(inputs, result)],
        unused,
    )


def python(inputs: Inputs) -> str:
    return f"""\
from figurebook.core.importance import Integrand, Proposal, Target, exact_error
from figurebook.core.importance_runs import importance_runs

target = {target_of(inputs)!r}
proposal = Proposal(mean={inputs.proposal_mean!r}, sd={inputs.proposal_sd!r})
integrand = {integrand_of(inputs)!r}

exact = exact_error(target, proposal, integrand)
print("truth:", exact.true_value)
print("ESS fraction:", exact.ess_fraction, "log10:", -exact.log10_weight_second_moment)
log10_variance = exact.log10_{inputs.estimator}_variance
print("variance:", exact.as_doubles().get("{inputs.estimator}_variance", "beyond a double"), "log10:", log10_variance)

runs = importance_runs(
    target, proposal, integrand, samples={inputs.samples}, repeats={inputs.repeats}, seed={inputs.seed}, \
self_normalised={inputs.estimator == "self_normalised"}
)
print("estimates:", runs.estimates[:, -1].tolist())
print("ESS fractions:", (runs.ess[:, -1] / {inputs.samples}).tolist())
print("largest weights:", runs.largest_weight.tolist())
"""


FIGURE = Figure(
    slug="importance-sampling",
    title="Importance sampling",
    summary="Sample from the wrong distribution on purpose, correct with weights, and see when that fails silently.",
    question="We draw from the proposal, not the target. Will the weighted estimate beat plain Monte Carlo?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset(
            "rare-tail",
            "Rare tail",
            "Plain Monte Carlo never sees a one-in-a-billion event. A proposal aimed at it pins it down, "
            "although its ESS is dreadful.",
            {"threshold": 6, "proposal_mean": 6},
        ),
        Preset(
            "too-narrow",
            "Too narrow",
            "A proposal narrower than 1/√2 has infinite variance. Most runs settle too low, and a rare giant weight "
            "makes up the difference.",
            {"integrand": "x^2", "proposal_mean": 0, "proposal_sd": 0.6, "seed": 6},
        ),
        Preset(
            "hidden-mode",
            "Hidden mode",
            "The runs agree and the ESS is healthy, yet all are wrong: no sample has reached the second mode.",
            {"target": "two_modes", "integrand": "x", "proposal_mean": 0, "proposal_sd": 1.1},
        ),
        Preset(
            "wider-is-better",
            "Wider is better",
            "The best proposal is not the target. For E[X²], an sd near √3 cuts the variance by more than three "
            "quarters.",
            {"integrand": "x^2", "proposal_mean": 0, "proposal_sd": 1.74},
        ),
        Preset(
            "self-normalising",
            "Self-normalising hurts",
            "A proposal that suits the tail cannot estimate the total weight, so dividing by that total ruins a good "
            "estimate.",
            {"threshold": 4, "proposal_mean": 4.2, "estimator": "self_normalised"},
        ),
        Preset(
            "barely-finite",
            "Barely finite",
            "Finite is not the same as usable. Just above 1/√2, this variance has nearly 700 digits.",
            {"integrand": "x", "proposal_mean": 2, "proposal_sd": 0.708},
        ),
    ),
    controls=("proposal_mean", "proposal_sd", "integrand", "estimator", "seed"),
    vary=("proposal_mean",),
    layout=(("densities", "densities", "ess"), ("running", "variance")),
    below=(("weight-function", "heaviest"), ("estimators",), ("runs",)),
    cover="densities",
    reading=f"""\
We want the mean of $f(X)$ under the **target** $p$, but we draw from the **proposal** $q$. Each draw gets the weight
$w = p/q$, which undoes the swap. The dots under the densities are the first run's first {charts.DOTS} draws and its
heaviest one. A dot's area shows its weight, down to a smallest visible size, and a hollow dot has $f = 0$. The dotted
integrand and the shaded $\\lvert f \\rvert\\,p$ are rescaled to fit. The shading is where the answer comes from, and
it is the shape of the best possible proposal for plain weights.

The **running estimates** follow several independent runs. The bold one is the first, which the readouts describe. The
dashed grey runs are plain Monte Carlo (MC): the same random numbers, drawn from $p$ with no weights. Dragging moves the
same draws; only a new seed replaces them.

The **variance** comes from a formula, never from the samples, which cannot tell an infinite variance from a small one.
It is drawn as a ratio to plain Monte Carlo's, so below 1 the weighting pays.

The **effective sample size** (ESS) says how even the weights are. It knows nothing of $f$, or of places that no sample
has reached, so it can be low for an excellent estimate and high for a wrong one.
""",
    formulas=(
        (
            "Weights turn a mean under $q$ into a mean under $p$.",
            r"\mu = \mathbb{E}_p[f] = \mathbb{E}_q[w f], \qquad w(x) = \frac{p(x)}{q(x)}",
        ),
        (
            "The plain estimator is unbiased.",
            r"\hat\mu = \frac{1}{n}\sum_i w_i f_i, \qquad n\,\mathrm{Var}[\hat\mu] = \mathbb{E}_q[w^2 f^2] - \mu^2",
        ),
        (
            "Self-normalising needs $p$ only up to a constant. It is biased, and has its own large-$n$ variance.",
            r"\tilde\mu = \frac{\sum_i w_i f_i}{\sum_i w_i}, \qquad \sigma^2 = \mathbb{E}_q[w^2 (f - \mu)^2]",
        ),
        (
            "The effective sample size, and its exact limit.",
            r"\mathrm{ESS} = \frac{(\sum_i w_i)^2}{\sum_i w_i^2}, \qquad "
            r"\frac{\mathrm{ESS}}{n} \to \frac{1}{\mathbb{E}_q[w^2]}",
        ),
        (
            "For the standard normal target and a proposal of mean $m$ and sd $s$. It is infinite unless $2s^2 > 1$.",
            r"\mathbb{E}_q[w^2] = \frac{s^2}{\sqrt{2s^2 - 1}} \exp\left(\frac{m^2}{2s^2 - 1}\right)",
        ),
    ),
    things_to_try=(
        "Drag the proposal from the target's peak out into the tail. The variance falls as the ESS does. Where is the "
        "variance least?",
        "In **Too narrow**, draw new random numbers ten times. How often does a run's own standard error, in the last "
        "table, hint that the true one is infinite?",
        "In **Hidden mode**, move the proposal to 4 and widen it to 3. The ESS gets worse as the answer comes right.",
    ),
)
