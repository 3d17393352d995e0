"""The numbers of the reliability figure for a visitor's own predictions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache

from figurebook.core.calibration import Bins, Cases, binned, rank
from figurebook.core.consistency import Band, consistency_band, perfect_ece
from figurebook.core.corp import Block, Scores, decompose, isotonic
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
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.reliability_data.inputs import Inputs


@dataclass(frozen=True)
class Measured:
    """All that a set of cases says about a forecaster."""

    bins: Bins = field(metadata=INLINE)
    perfect_ece: float
    scores: Scores = field(metadata=INLINE)
    isotonic_blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Model:
    """One score column's results."""

    model: str
    measured: Measured = field(metadata=INLINE)
    best: TemperatureFit = field(metadata=INLINE)
    """Fitted on every row."""
    scaling: Scaling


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


def prepare(predictions: Predictions) -> Callable[[Inputs], Result]:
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
