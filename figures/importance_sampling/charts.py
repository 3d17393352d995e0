"""The importance-sampling figure's charts."""

import math

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.core.importance import CRITICAL_SD
from figurebook.figures.digits import count, number, percent, power_of_ten, short
from figurebook.figures.importance_sampling.result import CURVE_SDS, TAIL, Inputs, Result
from figurebook.figures.marks import Area, Dots, Follow, Handle, Label, Line, Mark, Side, Track
from figurebook.figures.scene import Axis, Chart
from figurebook.figures.shapes import band, curves, horizontal, rectangles, vertical

ESTIMATORS = {"plain": "Plain weights", "self_normalised": "Self-normalised"}
DOTS = 150
HEAVIEST = 20

_TOP, _FLOOR = 0.7, -0.2  # The samples lie in a strip under the densities.
_HIGHEST_HANDLE = 0.67
_SCATTER = (np.arange(DOTS + 1) * (math.sqrt(5) - 1) / 2) % 1
_AROUND_A_MODE = np.sinh(np.linspace(-2.2, 2.2, 51))


def from_log10(log10: float) -> str:
    """A number known by its logarithm, which may lie far outside the range of doubles."""
    if abs(log10) < 300 or math.isinf(log10):
        return number(10**log10)
    if abs(log10) >= 1e6:
        return f"10^({number(log10)})"
    mantissa, carry = f"{10 ** (log10 % 1):.2e}".split("e")
    return f"{mantissa}×{power_of_ten(math.floor(log10) + int(carry))}"


def ess_limit(result: Result) -> str:
    if result.exact.ess_fraction > 1e-300:
        return percent(result.exact.ess_fraction)
    return from_log10(2 - result.exact.log10_weight_second_moment) + "%"


def quantity(inputs: Inputs) -> str:
    return {"x": "E[X]", "x^2": "E[X²]", TAIL: f"P(X > {short(inputs.threshold)})"}[inputs.integrand]


def _powers(low: int, high: int) -> dict[float, str]:
    """Ticks for an axis that holds base-ten logarithms."""
    step = next((step for step in (1, 2, 5, 10, 20) if high - low <= 6 * step), 50)
    near_one = {-2: "0.01", -1: "0.1", 0: "1", 1: "10", 2: "100"}
    return {power: near_one.get(power, power_of_ten(power)) for power in range(low, high + 1) if power % step == 0}


def _x_axis(inputs: Inputs) -> Axis:
    places = [inputs.proposal_mean]
    places += [inputs.threshold] if inputs.integrand == TAIL else []
    places += [inputs.second_mode_mean] if inputs.target == "two_modes" else []
    low, high = (-4.5, 11.5) if len(places) > 1 or max(places) > 6 else (-6.5, 6.5)
    return Axis("x", low if min(places) > low else -15, high if max(places) < high else 15, grid=False)


def _count_axis(inputs: Inputs) -> Axis:
    ticks: dict[float, str] = {10**power: count(10**power) for power in range(5) if 10**power <= inputs.samples}
    return Axis("Samples so far", 1, inputs.samples, log=True, ticks=ticks)


def _shown_samples(result: Result) -> tuple[Floats, Floats]:
    """The places and log weights of the first run's earliest samples, and of its heaviest."""
    x, log_weights = result.runs.x[0], result.runs.log_weights[0]
    shown = np.arange(min(DOTS, len(x)))
    if (heaviest := log_weights.argmax()) >= DOTS:
        shown = np.append(shown, heaviest)
    return x[shown], log_weights[shown]


def _sample_dots(result: Result) -> list[Mark]:
    x, log_weights = _shown_samples(result)
    weights = np.exp(log_weights - log_weights.max())
    size = np.maximum(np.sqrt(weights) * min(26, 7 / math.sqrt(weights.mean())), 2.5)
    y = _FLOOR * (0.25 + 0.5 * _SCATTER[: len(x)])
    counts = result.integrand(x) != 0
    return [
        Dots("Sample with f = 0", x[~counts], y[~counts], "muted", size=size[~counts], hollow=True, opacity=0.7),
        Dots("Sample", x[counts], y[counts], "model", size=size[counts], opacity=0.7),
    ]


def _integrand_marks(inputs: Inputs, result: Result, axis: Axis, grid: Floats) -> list[Mark]:
    """The integrand and |f|·p, the ideal proposal, each rescaled to fit."""
    marks: list[Mark]
    if inputs.integrand == TAIL:
        t, level = inputs.threshold, 0.56
        grid = np.union1d(grid[grid > t], t + np.geomspace(1e-6, 2, 36))
        marks = [
            Line(
                "Integrand f", [axis.low, t, t, axis.high], [0, 0, level, level], "accent", weight="thin", dash="dotted"
            ),
            Label(f"f = 1 beyond {short(t)}", axis.high, level + 0.02, "accent", "above-left"),
            Handle("Tail threshold", t, level, (Follow("threshold", "x"),), "accent"),
        ]
    else:
        x = np.linspace(axis.low, axis.high, 41)
        y = result.integrand(x) / result.integrand(x)[-1] * (0.2 if inputs.integrand == "x" else 0.56)
        marks = [
            Line("Integrand f", x, y, "accent", weight="thin", dash="dotted"),
            Label("f = x" if inputs.integrand == "x" else "f = x²", axis.high, y[-1], "accent", "above-left"),
        ]
    mass = np.abs(result.integrand(grid)) * result.target.density(grid)
    return [Area("|f|·p, rescaled", *band(grid, 0, 0.28 * mass / mass.max()), "accent", keyed=True), *marks]


def densities(inputs: Inputs, result: Result) -> Chart:
    axis, mean, sd = _x_axis(inputs), inputs.proposal_mean, inputs.proposal_sd
    grid = np.union1d([axis.low, axis.high], np.add.outer(result.target.means, _AROUND_A_MODE))
    around = mean + sd * _AROUND_A_MODE
    peak = float(result.proposal.density(mean))
    side = 1 if mean + sd < axis.high else -1
    widths = np.array([0, axis.high - mean if side > 0 else mean - axis.low])
    marks = [
        Line("", *horizontal(0), "muted", weight="hair"),
        Line("Target p", grid, result.target.density(grid), "truth", keyed=True),
        Line("Proposal q", around, result.proposal.density(around), "model", dash="dashed", keyed=True),
        *_integrand_marks(inputs, result, axis, grid),
        *_sample_dots(result),
        Handle("Proposal mean", mean, min(peak, _HIGHEST_HANDLE), (Follow("proposal_mean", "x"),), "model"),
        Handle(
            "Proposal sd",
            max(mean + side * sd, axis.low),
            min(peak * math.exp(-0.5), 0.5),
            (Track("proposal_sd", widths, x=mean + side * widths),),
            "model",
            small=True,
        ),
    ]
    if inputs.target == "two_modes":
        place = inputs.second_mode_mean
        height = float(result.target.density(place))
        marks.append(Handle("Second mode", place, height, (Follow("second_mode_mean", "x"),), "truth"))
    return Chart(
        "densities",
        "Draw from q, weight by p/q",
        axis,
        Axis(
            "Density", _FLOOR, _TOP, ticks={_FLOOR / 2: "draws", 0: "0", 0.2: "0.2", 0.4: "0.4", 0.6: "0.6"}, grid=False
        ),
        marks,
        f"The target, and a normal proposal of mean {short(mean)} and sd {short(sd)}, for {quantity(inputs)}. Below "
        "them are samples from the proposal, each with an area in proportion to its weight.",
    )


def _estimate_axis(inputs: Inputs, truth: float) -> tuple[Axis, float]:
    """The axis, and the unit that estimates are shown in."""
    if inputs.integrand == TAIL:
        high = 2.5 if inputs.estimator == "plain" else 10
        return Axis("Estimate / truth", -high / 25, high), truth
    reach = next(reach for reach in (1, 2, 5, 10, 20, 50, 100, 250) if reach >= 1.6 * abs(truth))
    label = f"Estimate of {quantity(inputs)}"
    if inputs.integrand == "x^2":
        return Axis(label, 0, reach), 1
    return Axis(label, -reach if truth < 0 else -max(1, reach / 5), reach if truth > 0 else max(1, reach / 5)), 1


def running(inputs: Inputs, result: Result) -> Chart:
    runs, truth = result.runs, result.exact.true_value
    axis, unit = _estimate_axis(inputs, truth)
    level, estimates = truth / unit, runs.estimates / unit
    marks: list[Mark] = []
    if result.exact.variance_is_finite:
        # A band wider than a million charts looks the same as one that wide, which a double can hold.
        spread = 2 * 10 ** min(result.log10_variance / 2 - math.log10(unit), 9) / np.sqrt(runs.counts)
        edges = band(runs.counts, level - spread, level + spread)
        marks.append(Area("Exact ±2 se", *edges, "model", opacity=0.13, keyed=True, answer=True))
    marks += [
        Line(
            "Plain MC",
            *curves(runs.counts, result.direct / unit),
            "muted",
            weight="hair",
            dash="dashed",
            opacity=0.6,
            keyed=True,
        ),
        Line("Other runs", *curves(runs.counts, estimates), "model", weight="hair", opacity=0.5, answer=True),
        Line("Truth", *horizontal(level), "truth", weight="normal", keyed=True),
        Line("Weighted", runs.counts, estimates[0], "model", weight="bold", keyed=True, answer=True),
    ]
    for beyond, edge, word in (
        (estimates[:, -1] > axis.high, axis.high, "above"),
        (estimates[:, -1] < axis.low, axis.low, "below"),
    ):
        if beyond.any():
            side: Side = "below-left" if word == "above" else "above-left"
            text = f"{beyond.sum()} of {inputs.repeats} {'ends' if beyond.sum() == 1 else 'end'} {word} the chart"
            marks.append(Label(text, inputs.samples, edge, "ink", side, size="small", answer=True))
    final = result.sampled.estimate
    return Chart(
        "running",
        "Running estimates, sampled",
        _count_axis(inputs),
        axis,
        marks,
        f"Weighted runs end between {number(final.min())} and {number(final.max())}. The truth is {number(truth)}.",
    )


def variance(inputs: Inputs, result: Result) -> Chart:
    direct, sd = math.log10(result.exact.direct_sampling_variance), inputs.proposal_sd
    both = {
        "plain": result.curves.log10_plain_variance - direct,
        "self_normalised": result.curves.log10_self_normalised_variance - direct,
    }
    # A good proposal for a tail gains about as many digits as plain Monte Carlo's variance has zeros.
    low = -4 * math.ceil(max(-direct, 1) / 4) if inputs.integrand == TAIL else -1
    high = 30 if inputs.target == "two_modes" else max(4, -low // 2)
    low = min(low, -high // 6)
    left, right = (0.3, 3.0) if 0.3 <= sd <= 3 else (0.0, 10.0)
    ratio = result.log10_variance - direct
    height = min(max(ratio, low + (high - low) / 25), high - (high - low) / 25)
    value = from_log10(result.log10_variance)
    marks: list[Mark] = [
        Area("Infinite: sd below 1/√2", *rectangles(0, CRITICAL_SD, -np.inf, np.inf), "positive", opacity=0.13),
        Line("", *vertical(CRITICAL_SD), "positive", weight="hair"),
        Label(
            "Infinite\nbelow\n1/√2",
            (left + CRITICAL_SD) / 2,
            low + 0.45 * (high - low),
            "positive",
            size="small",
            strong=True,
        ),
        Line("Plain MC", *horizontal(0), "muted", weight="thin", dash="dashed", keyed=True),
    ]
    for estimator, curve in both.items():
        chosen = estimator == inputs.estimator
        marks.append(
            Line(
                ESTIMATORS[estimator],
                CURVE_SDS,
                curve,
                "model" if chosen else "ink",
                weight="bold" if chosen else "thin",
                dash="solid" if chosen else "dotted",
                keyed=True,
                answer=True,
            )
        )
    text = from_log10(ratio)
    if math.isfinite(ratio) and not low <= ratio <= high:
        text += " ↑ finite" if ratio > high else " ↓"
    leftwards = sd > (left + right) / 2 or math.isinf(ratio)
    beside = sd + (right - left) * (-0.02 if leftwards else 0.02)
    marks += [
        Label(
            text,
            beside,
            height,
            "ink",
            _inward(leftwards, height > high - (high - low) / 4),
            strong=True,
            answer=True,
        ),
        Handle("Proposal sd", sd, height, (Follow("proposal_sd", "x"),), "model", answer=True),
    ]
    return Chart(
        "variance",
        "Exact variance against width",
        Axis("Proposal sd", left, right),
        Axis("Variance ratio", low, high, ticks=_powers(low, high)),
        marks,
        f"The variance is infinite for a proposal sd below 0.7071. At {short(sd)} it is {value} a sample, against "
        f"{number(result.exact.direct_sampling_variance)} for plain Monte Carlo.",
    )


def _inward(at_right: bool, at_top: bool) -> Side:
    if at_top:
        return "below-left" if at_right else "below-right"
    return "above-left" if at_right else "above-right"


def ess(inputs: Inputs, result: Result) -> Chart:
    runs, limit = result.runs, result.exact.ess_fraction
    shares = runs.ess / runs.counts
    written = ess_limit(result)
    marks = [
        Line("Other runs", *curves(runs.counts, shares), "model", weight="hair", opacity=0.6, answer=True),
        Line("Sampled", runs.counts, shares[0], "model", weight="bold", keyed=True, answer=True),
        Line("Exact limit", *horizontal(limit), "truth", weight="normal", dash="dashed", keyed=True, answer=True),
    ]
    return Chart(
        "ess",
        "Effective sample size",
        _count_axis(inputs),
        Axis("Share of samples", -0.04, 1.04, percent=True, ticks=(0, 0.5, 1)),
        [*marks, Label(written, 1, limit, "truth", "below-right" if limit > 0.2 else "above-right", answer=True)],
        f"The first run's ESS ends at {percent(shares[0, -1])} of its samples. The exact limit is {written}.",
    )


def weight_function(inputs: Inputs, result: Result) -> Chart:
    axis = _x_axis(inputs)
    grid = np.linspace(axis.low, axis.high, 81)
    log10_weight = (result.target.log_density(grid) - result.proposal.log_density(grid)) / math.log(10)
    x, log_weights = _shown_samples(result)
    reach = result.runs.x[0].min(), result.runs.x[0].max()
    unseen = rectangles([-np.inf, reach[1]], [reach[0], np.inf], -np.inf, np.inf)
    return Chart(
        "weight-function",
        "The weight at each x",
        axis,
        Axis("Weight p/q", -12, 12, ticks=_powers(-12, 12)),
        [
            Area("No sample here", *unseen, "muted", opacity=0.12, keyed=True),
            Line("Exact weight", grid, log10_weight, "ink", weight="thin", keyed=True),
            Dots("Samples", x[-40:], log_weights[-40:] / math.log(10), "model", size=7, opacity=0.7, keyed=True),
        ],
        f"The weight p/q against x. The first run's samples cover only {number(reach[0])} to {number(reach[1])}.",
    )


def heaviest(inputs: Inputs, result: Result) -> Chart:
    log_weights = np.sort(result.runs.log_weights[0])[::-1][:HEAVIEST]
    shares = result.sampled.largest_weight[0] * np.exp(log_weights - log_weights[0])
    ranks, floor = np.arange(1, len(shares) + 1), 1e-5
    bars = rectangles(ranks - 0.38, ranks + 0.38, floor, np.maximum(shares, floor))
    ticks = {1e-4: "0.01%", 1e-3: "0.1%", 1e-2: "1%", 0.1: "10%", 1: "100%"}
    return Chart(
        "heaviest",
        "The heaviest samples of the first run",
        Axis("Rank", 0.3, len(shares) + 0.7, ticks=(1, 5, 10, 15, 20), grid=False),
        Axis("Share of all the weight", floor, 1, log=True, ticks=ticks),
        [
            Area(
                "Sampled share",
                *bars,
                "model",
                opacity=0.7,
                tips=list(map(percent, shares.tolist())),
                keyed=True,
                answer=True,
            ),
            Line("Equal weights", *horizontal(1 / inputs.samples), "ink", weight="thin", dash="dashed", keyed=True),
        ],
        f"The heaviest of {count(inputs.samples)} samples holds {percent(shares[0])} of the weight, and the heaviest "
        f"{len(shares)} hold {percent(min(shares.sum(), 1))}.",
    )
