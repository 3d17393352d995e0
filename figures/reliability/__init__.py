"""Reliability: a forecaster whose true calibration is known, beside what a sample of its forecasts shows."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import param

from figurebook.core.calibration import Cases, binned
from figurebook.core.consistency import perfect_ece
from figurebook.core.corp import Block, Scores, decompose, isotonic
from figurebook.core.forecaster import (
    Forecaster,
    TrueBins,
    best_temperature,
    sample,
    true_bins,
    true_scores,
)
from figurebook.core.sigmoid import sigmoid
from figurebook.core.temperature import Margins, Scaling, TemperatureFit, can_apply, fit_temperature, judge
from figurebook.figures.digits import number, percent
from figurebook.figures.figure import DRAWING_ONLY, INLINE, Figure, OwnData, Preset
from figurebook.figures.inputs import Flag, Integer, Number, Seed
from figurebook.figures.reliability import charts
from figurebook.figures.reliability_data import figure_for
from figurebook.figures.reliability_data.parts import FORMULAS, TITLE, Measured, binning_input, bins_input, several
from figurebook.figures.scene import Readout, Scene


class Inputs(param.Parameterized):
    slope = Number(
        2,
        bounds=(-20, 20),
        slider=(-1, 3),
        step=0.025,
        label="Slope",
        doc="The forecaster multiplies the true log odds by this. At 1 its confidence is right.",
    )
    shift = Number(
        0,
        bounds=(-20, 20),
        slider=(-3, 3),
        step=0.05,
        label="Shift",
        doc="It then adds this to the log odds, so that all its forecasts lean one way.",
    )
    n = Integer(
        1000,
        bounds=(1, 100_000),
        slider=(20, 10_000),
        step="log",
        label="Sample size n",
        doc="How many forecasts are checked against what happened.",
    )
    bins = bins_input()
    rescale = Flag(
        False,
        label="Rescale by temperature",
        doc="Divide the forecaster's log odds by the temperature that was fitted on the held-out cases.",
    )
    binning = binning_input("The sample")
    held_out = Integer(
        500,
        bounds=(1, 100_000),
        slider=(10, 2000),
        step="log",
        label="Held-out cases",
        doc="The size of a second sample, used only to fit the temperature.",
        group="The sample",
    )
    seed = Seed(4, group="The sample")
    mean = Number(
        0,
        bounds=(-20, 20),
        slider=(-8, 8),
        step=0.1,
        label="Mean of true log odds",
        doc="Far below 0, the event is rare.",
        group="The world",
    )
    sd = Number(
        1.5,
        bounds=(0, 10),
        slider=(0, 5),
        step=0.05,
        label="Sd of true log odds",
        doc="How much the cases differ, and so how much there is to know about them.",
        group="The world",
    )


@dataclass(frozen=True)
class Result:
    """The top level is exact. All but the temperatures describe `forecaster`, which is rescaled if that was asked."""

    bins: TrueBins = field(metadata=INLINE)
    scores: Scores = field(metadata=INLINE)
    best: TemperatureFit = field(metadata=INLINE)
    sample: Measured
    scaling: Scaling
    rescaled: bool
    forecaster: Forecaster
    original: Forecaster = field(metadata=DRAWING_ONLY)
    cases: Cases = field(metadata=DRAWING_ONLY)
    held_out: Cases = field(metadata=DRAWING_ONLY)


_forecaster = lru_cache(maxsize=8, typed=True)(Forecaster)
_true_bins = lru_cache(maxsize=8)(true_bins)
_true_scores = lru_cache(maxsize=8)(true_scores)
_best_temperature = lru_cache(maxsize=8)(best_temperature)
_sample = lru_cache(maxsize=4)(sample)


@lru_cache(maxsize=4)
def _fitted(forecaster: Forecaster, held_out: int, seed: int) -> tuple[Cases, float]:
    cases = sample(forecaster, held_out, seed, held_out=True)
    return cases, fit_temperature(cases).best_temperature


@lru_cache(maxsize=4)
def _unbinned(cases: Cases) -> tuple[Scores, tuple[Block, ...]]:
    blocks = isotonic(cases)
    return decompose(cases, blocks), blocks


def compute(inputs: Inputs) -> Result:
    original = _forecaster(inputs.mean, inputs.sd, inputs.slope, inputs.shift)
    held_out, temperature = _fitted(original, inputs.held_out, inputs.seed)
    rescaled = inputs.rescale and can_apply(temperature)
    shown = original.rescaled(temperature) if rescaled else original
    cases = _sample(shown, inputs.n, inputs.seed)
    bins = binned(cases, inputs.bins, inputs.binning)
    return Result(
        bins=_true_bins(shown, inputs.bins, inputs.binning),
        scores=_true_scores(shown),
        best=_best_temperature(original),
        sample=Measured(bins, perfect_ece(cases, bins), *_unbinned(cases)),
        scaling=judge(_sample(original, inputs.n, inputs.seed), temperature),
        rescaled=rescaled,
        forecaster=shown,
        original=original,
        cases=cases,
        held_out=held_out,
    )


def draw(inputs: Inputs, result: Result) -> Scene:
    seen, true, fitted = result.sample, result.scores, result.scaling.fitted_temperature
    before = result.original if result.rescaled else None
    curves = charts.true_curves(result.forecaster, true.base_rate, before)
    margins = Margins.of(result.held_out.scores, result.held_out.outcomes)
    return Scene(
        _takeaway(inputs, result),
        [
            _beside("ECE", seen.bins.ece, result.bins.ece),
            Readout("ECE if perfect", seen.perfect_ece, note=f"at n = {inputs.n:,}"),
            _beside("MCE", seen.bins.mce, result.bins.mce),
            _beside("Temperature", fitted, result.best.best_temperature),
            _beside("Brier score", seen.scores.brier, true.brier),
            _beside("Log loss", seen.scores.log_loss, true.log_loss),
        ],
        [
            charts.binned_chart(seen.bins, result.bins, [*curves, *charts.handles(result.original, result.rescaled)]),
            charts.isotonic_chart(seen, result.cases, curves),
            charts.split_chart(seen.scores, true),
            charts.noise_chart(seen, result.bins),
            charts.temperature_chart(result.original, margins, result.best, result.scaling),
            charts.scores_table(seen, result.bins, true),
            charts.bins_table(seen.bins, result.bins),
        ],
    )


def _beside(label: str, sampled: float, exact: float) -> Readout:
    note = "" if math.isnan(exact) else f"sample; true {number(exact, 2 if exact < 0.1 else 3)}"
    return Readout(label, sampled, role="model", note=note, sampled=True)


def _chance(log_odds: float) -> str:
    """Finite log odds are never shown as certainty."""
    return percent(min(max(float(sigmoid(log_odds)), math.ulp(0)), 1 - math.ulp(1)))


def _takeaway(inputs: Inputs, result: Result) -> str:
    model, seen, true_ece = result.forecaster, result.sample, result.bins.ece
    fitted, cases = result.scaling.fitted_temperature, several(inputs.n, "case")
    if result.rescaled:
        before = _true_bins(result.original, inputs.bins, inputs.binning).ece
        cure = "It cannot remove a shift." if inputs.shift else "The ranking is unchanged."
        return (
            f"Dividing the log odds by {number(fitted)}, fitted on held-out cases, takes the true ECE "
            f"from {number(before)} to {number(true_ece)}. {cure}"
        )
    if inputs.rescale:
        reason = {0: "the lower it is the better", math.inf: "the higher it is the better"}
        return (
            f"No temperature is applied: on {several(inputs.held_out, 'held-out case')}, "
            f"{reason.get(fitted, 'all do equally well')}. The true ECE stays at {number(true_ece)}."
        )
    if model.is_constant:
        said, brier = _chance(model.centre), number(result.scores.brier)
        if true_ece == 0:
            return (
                f"Always saying {said} is perfectly calibrated, and useless. "
                f"The true ECE is 0, but so is the discrimination, and the Brier score is {brier}."
            )
        return (
            f"This forecaster always says {said}, and the event happens {percent(result.scores.base_rate)} of the "
            f"time. It tells no case from another, so its discrimination is 0."
        )
    if model.slope == 1 and model.shift == 0:
        return (
            f"This forecaster is perfectly calibrated, yet on {cases} it shows an ECE of {number(seen.bins.ece)}. "
            f"Chance alone gives {number(seen.perfect_ece)} on average."
        )
    said, happens = _quotation(model)
    return (
        f"When this {_fault(model)} forecaster says {said}, the event happens {happens} of the time. "
        f"Its true ECE is {number(true_ece)}; on {cases} it shows {number(seen.bins.ece)}."
    )


def _quotation(model: Forecaster) -> tuple[str, str]:
    """A forecast that this forecaster does make, a round one if possible, and how often the event follows it."""
    for said in (90, 70, 10, 30):
        log_odds = math.log(said / (100 - said))
        if abs(log_odds - model.centre) < 2.5 * model.spread:
            return f"{said}%", _chance((log_odds - model.shift) / model.slope)
    z = model.mean + model.sd
    return _chance(model.slope * z + model.shift), _chance(z)


def _fault(model: Forecaster) -> str:
    if model.slope == 1:
        return "biased"
    return "overconfident" if model.slope > 1 else "underconfident" if model.slope > 0 else "backwards"


def python(inputs: Inputs) -> str:
    rescaling = "if can_apply(temperature):\n    forecaster = forecaster.rescaled(temperature)\n" * inputs.rescale
    return f"""\
from figurebook.core.calibration import binned
from figurebook.core.consistency import perfect_ece
from figurebook.core.corp import decompose
from figurebook.core.forecaster import Forecaster, sample, true_bins, true_scores
from figurebook.core.temperature import {"can_apply, " * inputs.rescale}fit_temperature

forecaster = Forecaster(mean={inputs.mean!r}, sd={inputs.sd!r}, slope={inputs.slope!r}, shift={inputs.shift!r})
held_out = sample(forecaster, n={inputs.held_out}, seed={inputs.seed}, held_out=True)
temperature = fit_temperature(held_out).best_temperature
{rescaling}
cases = sample(forecaster, n={inputs.n}, seed={inputs.seed})
seen = binned(cases, bins={inputs.bins}, binning={inputs.binning!r})
exact = true_bins(forecaster, bins={inputs.bins}, binning={inputs.binning!r})
print("ECE:", seen.ece, "exact:", exact.ece, "if perfect:", perfect_ece(cases, seen))
print("MCE:", seen.mce, "exact:", exact.mce)
print("Fitted temperature:", temperature)
print("Sampled:", decompose(cases))
print("Exact:", true_scores(forecaster))
"""


FIGURE = Figure(
    slug="reliability",
    title=TITLE,
    summary="When a forecaster says 90%, how often does it happen, and how much of that can a sample tell you?",
    question="Will this forecaster's curve follow the diagonal? If not, is it steeper or flatter, higher or lower?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset(
            "overconfident",
            "Overconfident",
            "Forecasts that are too extreme give a curve flatter than the diagonal.",
            {"slope": 3.0, "n": 2000},
        ),
        Preset(
            "underconfident",
            "Underconfident",
            "Forecasts that hedge towards 50% give a curve steeper than the diagonal.",
            {"slope": 0.4, "n": 2000},
        ),
        Preset(
            "perfect",
            "Perfect, small sample",
            "A perfect forecaster still shows a large ECE when each bin holds few cases.",
            {"slope": 1.0, "n": 100},
        ),
        Preset(
            "useless",
            "Calibrated but useless",
            "Always forecasting the base rate has no calibration error, and no discrimination either.",
            {"slope": 0.0},
        ),
        Preset(
            "rescaled",
            "Temperature cures",
            "One number, fitted on held-out cases, removes nearly all of a wrong slope.",
            {"slope": 3.0, "n": 2000, "rescale": True},
        ),
        Preset(
            "shifted",
            "Temperature fails",
            "No temperature moves a forecast of 50%, so it cannot remove a shift.",
            {"slope": 1.0, "shift": 1.2, "n": 2000, "rescale": True},
        ),
        Preset(
            "rare",
            "Rare event",
            "When the event is rare, forecasts that are more than twice too high still have a tiny ECE.",
            {"slope": 1.0, "shift": 1.0, "mean": -6.0, "n": 5000},
        ),
    ),
    controls=("slope", "shift", "n", "bins", "rescale"),
    vary=("slope",),
    layout=(("binned", "isotonic"),),
    below=(("split", "noise", "temperature"), ("scores", "scores", "bins", "bins", "bins")),
    cover="binned",
    reading="""\
Each case has a true chance $\\sigma(z)$ of the event. The forecaster knows the log odds $z$, but reports them with
the wrong **slope** and **shift**. Because we built it, we know its **true curve**: how often the event really happens
after each forecast. A calibrated forecaster's curve is the diagonal.

In practice there is only a sample. The first chart sorts it into **bins**, and puts a dot at each bin's mean forecast
and observed frequency, with a 95% interval. The bars under it count the cases. The **ECE** is the average vertical
distance from dot to diagonal, weighted by those counts, and the **MCE** is the largest. Noise moves dots off the
diagonal too, so compare the ECE with **ECE if perfect**: its average if the same forecasts were exactly right.

The second chart needs no bins. Its **isotonic** curve, also called CORP, is the rising curve that best fits the
outcomes, the first 500 of which are shown beneath it. That curve splits a score into **uncertainty** (how hard the task
is), **discrimination** (what the forecasts know) and **miscalibration** (what is lost by stating it wrongly).

**Temperature scaling** divides all the log odds by one number. It is fitted on held-out cases, and judged on the
sample.
""",
    formulas=(
        (
            "The forecast, with slope $a$ and shift $s$. The sigmoid $\\sigma$ turns log odds into a probability.",
            r"f = \sigma(a z + s)",
        ),
        (
            "Its true curve. With $a = 0$ this shrinks to one point, at the base rate.",
            r"P(y = 1 \mid f) = \sigma\left(\frac{\sigma^{-1}(f) - s}{a}\right)",
        ),
        *FORMULAS,
    ),
    things_to_try=(
        "Set the slope to 1, then add bins. The forecaster stays perfect while its ECE climbs. How large must the "
        "sample be to bring the ECE under 0.02?",
        "Set the slope to 3 and use a single bin. The true ECE is now 0. Where did the error go, and which chart still "
        "shows it?",
        "Turn on rescaling and move the slope, then the shift. Then cut the held-out cases to 20 and draw new random "
        "numbers: can rescaling make a forecaster worse?",
    ),
    own_data=OwnData("predictions", figure_for),
)
