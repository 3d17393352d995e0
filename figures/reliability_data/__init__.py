"""The reliability figure for a visitor's own predictions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache

import param

from figurebook.core.calibration import Bins, Cases, binned, rank
from figurebook.core.consistency import Band, consistency_band, perfect_ece
from figurebook.core.corp import decompose, isotonic
from figurebook.core.predictions import Predictions
from figurebook.core.temperature import (
    Scaling,
    TemperatureFit,
    can_apply,
    fit_and_judge,
    fit_temperature,
    held_out_rows,
    rescale,
)
from figurebook.figures.digits import number
from figurebook.figures.figure import DRAWING_ONLY, INLINE, AnyFigure, Figure, Preset
from figurebook.figures.inputs import Choice, Seed
from figurebook.figures.reliability_data import charts
from figurebook.figures.reliability_data.charts import Model
from figurebook.figures.reliability_data.parts import FORMULAS, TITLE, Measured, binning_input, bins_input, several
from figurebook.figures.scene import Readout, Scene


class Inputs(param.Parameterized):
    """`figure_for` replaces `model` with a choice among the score columns."""

    model = Choice("1", options={"1": "score"}, label="Model", doc="")
    bins = bins_input()
    binning = binning_input()
    seed = Seed()


@dataclass(frozen=True)
class Result:
    """The top level describes the chosen model, and `models` describes them all."""

    chosen: Model = field(metadata=INLINE)
    held_out_n: int
    held_out_ece_before: float
    held_out_ece_after: float
    models: tuple[Model, ...]
    held_out_bins: tuple[Bins, ...] = field(metadata=DRAWING_ONLY)
    """Before rescaling, then after it if the temperature can be applied."""
    band: Band = field(metadata=DRAWING_ONLY)
    histogram: Bins = field(metadata=DRAWING_ONLY)


def figure_for(predictions: Predictions) -> AnyFigure:
    """Does all the work that grows with the number of rows, so that changing the bins afterwards is quick.

    Raises `ValueError` if a score lies outside [0, 1] and the scores are not declared to be logits.
    """
    for name, scores in predictions.scores.items():
        if not predictions.logits and (scores.min() < 0 or scores.max() > 1):
            raise ValueError(
                f"Calibration needs probabilities from 0 to 1, but the scores in {charts.shortened(name, 60)!r} run "
                f"from {float(scores.min())!r} to {float(scores.max())!r}. If they are logits (log odds), say so."
            )

    class OwnInputs(Inputs):
        # Options are numbered so that a link never carries a column's name.
        model = Choice(
            "1",
            options={str(place): name for place, name in enumerate(predictions.scores, 1)},
            label="Model",
            doc="The score column whose readouts, intervals and band are shown.",
        )

    compute, logits = _prepare(predictions), predictions.logits
    compute(OwnInputs())  # type: ignore[no-untyped-call]
    return Figure(
        slug="reliability",
        title=TITLE,
        summary="How well your own predictions are calibrated.",
        question="Will these predictions follow the diagonal?",
        inputs=OwnInputs,
        compute=compute,
        draw=draw,
        python=lambda inputs: _python(inputs, logits),
        presets=(
            Preset("ten-bins", "Ten equal bins", "Each dot stands for a tenth of the forecast scale.", {}),
            Preset("equal-counts", "Equal counts", "No dot rests on a handful of rows.", {"binning": "count"}),
            Preset("many-bins", "Many bins", "More bins show more detail, and add more noise.", {"bins": 40}),
        ),
        controls=("bins", "binning", "model"),
        vary=("bins",),
        layout=(("binned", "isotonic"),),
        below=(("temperature", "scaling"), ("scores",), ("bins",)),
        cover="binned",
        reading=_READING,
        formulas=FORMULAS,
        things_to_try=(
            "Change the number of bins. The ECE moves and the isotonic curve does not. Does the ECE stay above the one "
            "that perfect forecasts would show?",
            "Draw new random numbers to split the rows another way. If the temperature jumps about, there are too few "
            "rows to fit it.",
        ),
    )


def _prepare(predictions: Predictions) -> Callable[[Inputs], Result]:
    """Every cache lives in this closure, so the data is freed with the figure."""
    names, rows = list(predictions.scores), predictions.rows
    ranked = [rank(scores, predictions.outcomes, logits=predictions.logits) for scores in predictions.scores.values()]
    blocks = [isotonic(cases) for cases in ranked]
    scores = [decompose(*pair) for pair in zip(ranked, blocks, strict=True)]
    best: list[TemperatureFit] = [fit_temperature(cases) for cases in ranked]

    @lru_cache(maxsize=4)
    def measured(bins: int, binning: str) -> list[Measured]:
        found = [binned(cases, bins, binning) for cases in ranked]
        return list(map(Measured, found, map(perfect_ece, ranked, found), scores, blocks))

    @lru_cache(maxsize=32)
    def scalings(seed: int) -> list[Scaling]:
        held_out = held_out_rows(rows, seed)
        return [fit_and_judge(cases, held_out) for cases in ranked]

    @lru_cache(maxsize=1)
    def before_and_after(index: int, seed: int) -> list[Cases]:
        cases = ranked[index].select(held_out_rows(rows, seed))
        temperature = scalings(seed)[index].fitted_temperature
        return [cases, rescale(cases, temperature)] if can_apply(temperature) else [cases]

    @lru_cache(maxsize=8)
    def band(index: int, seed: int) -> Band:
        return consistency_band(ranked[index], seed=seed)

    @cache
    def histogram(index: int) -> Bins:
        return binned(ranked[index], 50)

    def compute(inputs: Inputs) -> Result:
        index = int(inputs.model) - 1
        models = tuple(map(Model, names, measured(inputs.bins, inputs.binning), best, scalings(inputs.seed)))
        held_out = tuple(binned(cases, inputs.bins, inputs.binning) for cases in before_and_after(index, inputs.seed))
        return Result(
            chosen=models[index],
            held_out_n=held_out[0].n,
            held_out_ece_before=held_out[0].ece,
            held_out_ece_after=held_out[1].ece if len(held_out) > 1 else math.nan,
            models=models,
            held_out_bins=held_out,
            band=band(index, inputs.seed),
            histogram=histogram(index),
        )

    return compute


def draw(inputs: Inputs, result: Result) -> Scene:
    index, seen, scaling = int(inputs.model) - 1, result.chosen.measured, result.chosen.scaling
    return Scene(
        _takeaway(result.chosen),
        [
            Readout("ECE", seen.bins.ece, note=several(inputs.bins, "bin")),
            Readout("ECE if perfect", seen.perfect_ece, note=f"at n = {seen.bins.n:,}"),
            Readout("MCE", seen.bins.mce, note="worst bin"),
            Readout("Temperature", scaling.fitted_temperature, note="from half the rows"),
            Readout("Brier score", seen.scores.brier, note=f"uncertainty {number(seen.scores.brier_uncertainty)}"),
            Readout("Log loss", seen.scores.log_loss, note="nats"),
        ],
        [
            charts.binned_chart(result.models, index),
            charts.isotonic_chart(result.models, index, result.band, result.histogram),
            charts.temperature_chart(result.models, index, result.held_out_bins),
            charts.scaling_table(result.models, result.held_out_n),
            charts.scores_table(result.models),
            charts.bins_table(result.chosen),
        ],
        unused=("model",) if len(result.models) == 1 else (),
    )


def _takeaway(model: Model) -> str:
    seen, scaling = model.measured, model.scaling
    first = (
        f"“{charts.shortened(model.model)}” has an ECE of {number(seen.bins.ece)}, where chance alone would average "
        f"{number(seen.perfect_ece)}."
    )
    if seen.scores.log_loss == math.inf:
        return f"{first} It is certain and wrong at least once, so its log loss is infinite at every temperature."
    if not can_apply(scaling.fitted_temperature):
        return f"{first} No positive, finite temperature is best on the rows used to fit one."
    return (
        f"{first} A temperature of {number(scaling.fitted_temperature)} takes its held-out log loss from "
        f"{number(scaling.log_loss_before, 4)} to {number(scaling.log_loss_after, 4)}."
    )


def _python(inputs: Inputs, logits: bool) -> str:
    return f"""\
from figurebook.core.calibration import binned, rank
from figurebook.core.consistency import perfect_ece
from figurebook.core.corp import decompose
from figurebook.core.temperature import fit_and_judge, held_out_rows


def report(outcomes, scores):
    cases = rank(scores, outcomes, logits={logits})
    bins = binned(cases, bins={inputs.bins}, binning={inputs.binning!r})
    print("ECE:", bins.ece, "if perfect:", perfect_ece(cases, bins), "MCE:", bins.mce)
    print(decompose(cases))
    print(fit_and_judge(cases, held_out_rows(len(cases), seed={inputs.seed})))


# Call report with your outcomes (1 for positive, 0 for negative) and one column of scores.
"""


_READING = """\
The first chart sorts the rows into **bins**, and puts a dot at each bin's mean forecast and its share of positives.
The chosen model also has 95% intervals, and bars that count its rows. The **ECE** is the average vertical distance
from dot to diagonal, weighted by those counts, and the **MCE** is the largest. Noise moves dots off the diagonal too,
so compare the ECE with **ECE if perfect**: its average if the same forecasts were exactly right.

The second chart needs no bins. Its **isotonic** curve, also called CORP, is the rising curve that best fits the
outcomes. If the chosen model were calibrated, its curve would lie in the **consistency band** at any one forecast
about 95% of the time, so a brief excursion means little. The band comes from redrawing the outcomes 400 times.
Beneath it, positive rows are counted upwards and negative rows downwards.

The isotonic curve splits a score into **uncertainty** (how hard the task is), **discrimination** (what the forecasts
know) and **miscalibration** (what is lost by stating it wrongly).

**Temperature scaling** divides all the log odds by one number. It is fitted on a random half of the rows, and judged
on the other half. The random seed picks the halves.
"""
