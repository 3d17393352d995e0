"""The charts of the reliability figure for a visitor's own predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.core.calibration import Bins
from figurebook.core.consistency import Band
from figurebook.figures.composites import answer, bars
from figurebook.figures.digits import number, percent
from figurebook.figures.marks import Area, Dash, Line, Mark, Marks, Role, Shape
from figurebook.figures.reliability_data import diagrams
from figurebook.figures.reliability_data.result import Measured, Model
from figurebook.figures.scene import Chart
from figurebook.figures.shapes import band, segments
from figurebook.figures.words import counted, journey, shortened


class _Style(NamedTuple):
    role: Role
    shape: Shape
    dash: Dash


_STYLES = (
    _Style("model", "circle", "solid"),
    _Style("accent", "square", "dashed"),
    _Style("truth", "diamond", "dotted"),
    _Style("ink", "up", "solid"),
)


def _style_of(place: int) -> _Style:
    return _STYLES[place % len(_STYLES)]


def _overlaid(models: Sequence[Model], chosen: int) -> tuple[list[tuple[str, Measured, _Style]], str]:
    """Models are drawn four at a time. This is the group that holds the chosen one, and a note that says which."""
    first = chosen - chosen % len(_STYLES)
    group = zip(models[first:], _STYLES, strict=False)
    shown = [(shortened(model.model), model.measured, style) for model, style in group]
    return shown, f"Models {first + 1} to {first + len(shown)} of {len(models)}." * (len(models) > len(shown))


def _joined_bins(name: str, bins: Bins, style: _Style, *, hollow: bool = False) -> Marks:
    dots = diagrams.bin_dots(name, bins, style.role, style.shape, hollow=hollow)
    return [Line("", dots.x, dots.y, style.role, weight="thin", dash=style.dash, opacity=0.7), dots]


def binned_chart(models: Sequence[Model], chosen: int) -> Chart:
    shown, note = _overlaid(models, chosen)
    marks = [_joined_bins(name, seen.bins, style) for name, seen, style in shown]
    errors = ", ".join(f"{name} {number(seen.bins.ece)}" for name, seen, _ in shown)
    return diagrams.binned_diagram(models[chosen].measured.bins, _style_of(chosen).role, marks, f"ECE: {errors}.", note)


def isotonic_chart(models: Sequence[Model], chosen: int, chance: Band, histogram: Bins) -> Chart:
    shown, note = _overlaid(models, chosen)
    curves = (diagrams.isotonic_line(name, seen.isotonic_blocks, style.role, style.dash) for name, seen, style in shown)
    errors = ", ".join(f"{name} {number(seen.scores.brier_miscalibration)}" for name, seen, _ in shown)
    name = shortened(models[chosen].model)
    shows = (
        f"a histogram of {name}'s"
        if histogram.weighted
        else f"the 95% consistency band of {name} and a histogram of its"
    )
    description = f"Isotonic curves, with {shows} forecasts by outcome. Brier miscalibration: {errors}."
    marks = [None if histogram.weighted else _band(chance, _style_of(chosen).role), answer(curves)]
    if histogram.weighted:
        note = f"{note} The consistency band is undefined under weights.".lstrip()
    return diagrams.isotonic_diagram(marks, _rows_by_outcome(histogram), description, note)


def _band(chance: Band, role: Role) -> Mark:
    name = "95% band (sampled)"
    if len(chance.forecast) == 1:
        upright = segments(chance.forecast, chance.low, chance.forecast, chance.high)
        return Line(name, *upright, role, weight="wide", opacity=0.25, keyed=True)
    kept = diagrams.thinned(chance.forecast + (chance.low + chance.high) / 2, 60)
    return Area(name, *band(chance.forecast[kept], chance.low[kept], chance.high[kept]), role, opacity=0.18, keyed=True)


def _rows_by_outcome(histogram: Bins) -> Marks:
    """Positive rows rise from between the two lanes, and negative rows hang from there."""
    held, edges = histogram.bin_count > 0, histogram.bin_edges
    middles, widths = ((edges[:-1] + edges[1:]) / 2)[held], 0.9 * np.diff(edges)[held]
    sizes = histogram.bin_mass[held] if histogram.weighted else histogram.bin_count[held].astype(np.float64)
    positives = sizes * histogram.bin_frequency[held]
    positives = positives if histogram.weighted else np.rint(positives)
    negatives = sizes - positives

    def tip(amount: float, role: Role) -> str:
        return f"{percent(amount)} of the weight, {role}" if histogram.weighted else counted(amount, f"{role} row")

    def lane(role: Role, rows: Floats, towards: int) -> Area:
        foot, tips = 0.5 + towards * 0.01, [tip(amount, role) for amount in rows.tolist()]
        ends = foot + towards * 0.95 * rows / max(positives.max(), negatives.max())
        return bars(f"{role.capitalize()} rows", middles, ends, role, start=foot, width=widths, tips=tips)

    return [lane("positive", positives, -1), lane("negative", negatives, 1)]


def temperature_chart(models: Sequence[Model], chosen: int, held_out: Sequence[Bins]) -> Chart:
    model, (before, *after) = models[chosen], held_out
    temperature = number(model.scaling.fitted_temperature)
    marks = answer(
        _joined_bins("Before", before, _Style("muted", "square", "dotted"), hollow=True),
        [_joined_bins("After", bins, _style_of(chosen)) for bins in after],
    )
    change = f"The fitted temperature is {temperature}, so none is applied."
    if after:
        change = f"At T = {temperature}, the ECE {journey(before.ece, after[0].ece, number)}."
    description = f"The bins of {shortened(model.model)} on {counted(before.n, 'held-out row')}. {change}"
    return diagrams.diagram("temperature", "Held-out rows, before and after rescaling", marks, description)
