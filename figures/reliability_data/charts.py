"""The charts and tables of the reliability figure for a visitor's own predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from figurebook.core.calibration import Bins
from figurebook.core.consistency import Band
from figurebook.core.temperature import Scaling, TemperatureFit
from figurebook.figures.digits import number
from figurebook.figures.figure import INLINE
from figurebook.figures.marks import Area, Dash, Line, Mark, Role, Shape
from figurebook.figures.reliability_data import parts
from figurebook.figures.reliability_data.parts import DIAGONAL, FLOOR, FORECAST, FREQUENCY, Measured, several
from figurebook.figures.scene import Chart, Table
from figurebook.figures.shapes import band, rectangles, segments


@dataclass(frozen=True)
class Model:
    """One score column's results."""

    model: str
    measured: Measured = field(metadata=INLINE)
    best: TemperatureFit = field(metadata=INLINE)
    """Fitted on every row."""
    scaling: Scaling


@dataclass(frozen=True)
class _Style:
    role: Role
    shape: Shape
    dash: Dash


_STYLES = (
    _Style("model", "circle", "solid"),
    _Style("accent", "square", "dashed"),
    _Style("truth", "diamond", "dotted"),
    _Style("ink", "up", "solid"),
)


def shortened(name: str, longest: int = 24) -> str:
    """Cut in the middle, since names of columns often differ only at the end."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[longest // 2 + 1 - longest :]}"


def _overlaid(models: Sequence[Model], chosen: int) -> Iterator[tuple[Model, _Style]]:
    """Models are drawn four at a time: the group that holds the chosen one."""
    return zip(models[chosen - chosen % len(_STYLES) :], _STYLES, strict=False)


def _group_note(models: Sequence[Model], chosen: int) -> str:
    first = chosen - chosen % len(_STYLES)
    last = min(first + len(_STYLES), len(models))
    return f"Models {first + 1} to {last} of {len(models)}." if len(models) > len(_STYLES) else ""


def _joined_bins(name: str, bins: Bins, style: _Style, *, hollow: bool = False) -> list[Mark]:
    dots = parts.bin_dots(name, bins, style.role, style.shape, hollow=hollow)
    return [Line("", dots.x, dots.y, style.role, weight="thin", dash=style.dash, opacity=0.7, answer=True), dots]


def binned_chart(models: Sequence[Model], chosen: int) -> Chart:
    bins, role = models[chosen].measured.bins, _STYLES[chosen % len(_STYLES)].role
    marks: list[Mark] = [DIAGONAL, *parts.count_strip(bins, role), parts.bin_intervals(bins, role)]
    errors = []
    for model, style in _overlaid(models, chosen):
        marks += _joined_bins(shortened(model.model), model.measured.bins, style)
        errors.append(f"{shortened(model.model)} {number(model.measured.bins.ece)}")
    description = f"Frequency against mean forecast in {several(len(bins.bin_count), 'bin')}. ECE: {', '.join(errors)}."
    note = _group_note(models, chosen)
    return Chart("binned", parts.BINNED_TITLE, FORECAST, FREQUENCY, marks, description, note=note)


def isotonic_chart(models: Sequence[Model], chosen: int, chance: Band, histogram: Bins) -> Chart:
    marks: list[Mark] = [DIAGONAL, _band(chance, _STYLES[chosen % len(_STYLES)].role), *_outcome_strip(histogram)]
    errors = []
    for model, style in _overlaid(models, chosen):
        marks += parts.isotonic_line(shortened(model.model), model.measured.isotonic_blocks, style.role, style.dash)
        errors.append(f"{shortened(model.model)} {number(model.measured.scores.brier_miscalibration)}")
    description = (
        f"Isotonic curves, with the 95% consistency band of {shortened(models[chosen].model)} and a histogram of its "
        f"forecasts by outcome. Brier miscalibration: {', '.join(errors)}."
    )
    note = _group_note(models, chosen)
    return Chart("isotonic", parts.ISOTONIC_TITLE, FORECAST, parts.OUTCOMES, marks, description, note=note)


def _band(chance: Band, role: Role) -> Mark:
    name = "95% band (sampled)"
    if len(chance.forecast) == 1:
        upright = segments(chance.forecast, chance.low, chance.forecast, chance.high)
        return Line(name, *upright, role, weight="wide", opacity=0.25, keyed=True)
    kept = parts.thinned(chance.forecast + (chance.low + chance.high) / 2, 60)
    return Area(name, *band(chance.forecast[kept], chance.low[kept], chance.high[kept]), role, opacity=0.18, keyed=True)


def _outcome_strip(histogram: Bins) -> list[Mark]:
    held = histogram.bin_count > 0
    left, right = histogram.bin_edges[:-1][held] + 0.001, histogram.bin_edges[1:][held] - 0.001
    positives = np.rint(histogram.bin_count * histogram.bin_frequency)[held]
    negatives = histogram.bin_count[held] - positives
    middle, unit = FLOOR + 0.1075, 0.1 / max(positives.max(), negatives.max())
    sides: tuple[tuple[Role, int], ...] = (("positive", 1), ("negative", -1))
    return [
        Area(
            f"{role.capitalize()} rows",
            *rectangles(left, right, middle, middle + direction * unit * rows),
            role,
            opacity=0.6,
            tips=[several(round(amount), f"{role} row") for amount in rows.tolist()],
            answer=True,
        )
        for (role, direction), rows in zip(sides, (positives, negatives), strict=True)
    ]


def temperature_chart(models: Sequence[Model], chosen: int, held_out: Sequence[Bins]) -> Chart:
    model = models[chosen]
    before, *after = held_out
    temperature = number(model.scaling.fitted_temperature)
    marks = [DIAGONAL, *_joined_bins("Before", before, _Style("muted", "square", "dotted"), hollow=True)]
    if after:
        marks += _joined_bins("After", after[0], _STYLES[chosen % len(_STYLES)])
        change = f"T = {temperature} takes the ECE from {number(before.ece)} to {number(after[0].ece)}."
    else:
        change = f"The fitted temperature is {temperature}, so none is applied."
    description = f"The bins of {shortened(model.model)} on {several(before.n, 'held-out row')}. {change}"
    return Chart("temperature", "Held-out rows, before and after rescaling", FORECAST, parts.PLAIN, marks, description)


def _columns(models: Sequence[Model]) -> list[str]:
    return ["Measure", *(shortened(model.model) for model in models)]


def scaling_table(models: Sequence[Model], held_out: int) -> Table:
    labels = {
        "Fitted temperature": "fitted_temperature",
        "Log loss before": "log_loss_before",
        "Log loss after": "log_loss_after",
        "Brier score before": "brier_before",
        "Brier score after": "brier_after",
    }
    rows = [parts.score_row(label, *(getattr(model.scaling, key) for model in models)) for label, key in labels.items()]
    rows.append(parts.score_row("Temperature from all rows", *(model.best.best_temperature for model in models)))
    fitting = models[0].measured.bins.n - held_out
    note = f"Fitted on {several(fitting, 'row')} and scored on the other {held_out:,}."
    return Table("scaling", "Temperature scaling", _columns(models), rows, note=note, answer=True)


def scores_table(models: Sequence[Model]) -> Table:
    measured = [model.measured for model in models]
    rows = [
        parts.score_row("ECE", *(seen.bins.ece for seen in measured)),
        parts.score_row("ECE if perfect", *(seen.perfect_ece for seen in measured)),
        parts.score_row("MCE", *(seen.bins.mce for seen in measured)),
        *(
            parts.score_row(label, *(getattr(seen.scores, key) for seen in measured))
            for label, key in parts.SCORE_ROWS.items()
        ),
    ]
    return Table("scores", "All the scores", _columns(models), rows, note=parts.SPLIT_NOTE, answer=True)


def bins_table(model: Model) -> Table:
    note = f"For “{shortened(model.model)}”."
    return Table("bins", "Bin by bin", parts.BIN_COLUMNS, parts.bin_rows(model.measured.bins), note=note)
