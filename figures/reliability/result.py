"""The numbers of the reliability figure."""

from dataclasses import dataclass, field
from functools import lru_cache

from figurebook.core.calibration import Cases, binned
from figurebook.core.consistency import perfect_ece
from figurebook.core.corp import Block, Scores, decompose, isotonic
from figurebook.core.forecaster import Forecaster, TrueBins, best_temperature, sample, true_bins, true_scores
from figurebook.core.temperature import Scaling, TemperatureFit, can_apply, fit_temperature, judge
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.reliability.inputs import Inputs
from figurebook.figures.reliability_data.result import Measured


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
    original_ece: float = field(metadata=DRAWING_ONLY)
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
        original_ece=_true_bins(original, inputs.bins, inputs.binning).ece,
        cases=cases,
        held_out=held_out,
    )
