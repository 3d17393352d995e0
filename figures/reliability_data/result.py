"""The numbers of the reliability figure for a visitor's own predictions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

from figurebook.core.calibration import Bins, Cases, binned, rank
from figurebook.core.consistency import Band, consistency_band, perfect_ece
from figurebook.core.corp import Block, Scores, decompose, isotonic
from figurebook.core.predictions import TOP_LABEL, Predictions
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
    notes: tuple[str, ...]
    """Why a value is undefined."""
    view: str = field(metadata=DRAWING_ONLY)
    held_out_bins: tuple[Bins, ...] = field(metadata=DRAWING_ONLY)
    """Before rescaling, then after it if the temperature can be applied."""
    band: Band = field(metadata=DRAWING_ONLY)
    histogram: Bins = field(metadata=DRAWING_ONLY)


@dataclass(frozen=True)
class ResultAmongClasses(Result):
    top_label_accuracy: float
    """How often the chosen model's likeliest class is right."""


WEIGHTED = (
    "The intervals, the band and the ECE if perfect are undefined, because they hold only for rows that count equally."
)


def top_label_accuracies(predictions: Predictions) -> list[float]:
    """One for each model, or none if the rows have no top label."""
    top = predictions.classes.view(None) if predictions.classes else predictions
    samples = top.samples.values() if top.view == TOP_LABEL else ()
    return [float(np.average(rows.outcomes, weights=rows.weights)) for rows in samples]


def prepare(predictions: Predictions, accuracies: Sequence[float]) -> Callable[[Inputs], Result]:
    """Every cache lives in this closure, so the data is freed with the figure."""
    names = list(predictions.samples)
    ranked = [
        rank(rows.scores, rows.outcomes, logits=predictions.logits, weights=rows.weights)
        for rows in predictions.samples.values()
    ]
    blocks = [isotonic(cases) for cases in ranked]
    scores = [decompose(*pair) for pair in zip(ranked, blocks, strict=True)]
    best: list[TemperatureFit] = [fit_temperature(cases) for cases in ranked]

    @lru_cache(maxsize=4)
    def measured(bins: int, binning: str) -> list[Measured]:
        found = [binned(cases, bins, binning) for cases in ranked]
        return list(map(Measured, found, map(perfect_ece, ranked, found), scores, blocks))

    @lru_cache(maxsize=32)
    def scalings(seed: int) -> list[Scaling]:
        halves = {rows: held_out_rows(rows, seed) for rows in set(map(len, ranked))}
        return [fit_and_judge(cases, halves[len(cases)]) for cases in ranked]

    @lru_cache(maxsize=1)
    def before_and_after(index: int, seed: int) -> list[Cases]:
        cases = ranked[index].select(held_out_rows(len(ranked[index]), seed))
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
        result = Result(
            chosen=models[index],
            held_out_n=held_out[0].n,
            held_out_ece_before=held_out[0].ece,
            held_out_ece_after=held_out[1].ece if len(held_out) > 1 else math.nan,
            models=models,
            notes=() if predictions.weights is None else (WEIGHTED,),
            view=predictions.view,
            held_out_bins=held_out,
            band=band(index, inputs.seed),
            histogram=histogram(index),
        )
        return ResultAmongClasses(**vars(result), top_label_accuracy=accuracies[index]) if accuracies else result

    return compute
