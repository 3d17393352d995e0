"""The charts and tables of the reliability figure's model forecaster."""

import math
from collections.abc import Sequence

import numpy as np

from figurebook.core.calibration import Bins, Cases
from figurebook.core.corp import Scores
from figurebook.core.forecaster import Forecaster, TrueBins, true_frequency, true_log_loss
from figurebook.core.sigmoid import log_odds, sigmoid
from figurebook.core.temperature import Margins, Scaling, TemperatureFit, can_apply
from figurebook.figures.digits import number, probability, short
from figurebook.figures.marks import Area, Dash, Dots, Follow, Handle, Label, Line, Mark, Role, Track
from figurebook.figures.reliability_data import parts
from figurebook.figures.reliability_data.parts import DIAGONAL, FLOOR, FORECAST, FREQUENCY, Measured, several
from figurebook.figures.scene import Axis, Cell, Chart, Table
from figurebook.figures.shapes import horizontal, rectangles, segments, vertical

_GRID = np.sin(np.linspace(0, np.pi / 2, 51)) ** 2
_SLOPES = np.linspace(-1, 3, 41)
_SHIFTS = np.linspace(-3, 3, 41)
_TEMPERATURES = np.geomspace(0.2, 10, 33)
_MOST_CASES_DRAWN = 500


def true_curves(forecaster: Forecaster, base_rate: float, before: Forecaster | None) -> list[Mark]:
    """The diagonal, the true curve and, after rescaling, the true curve as it was."""
    marks: list[Mark] = [DIAGONAL, _true_curve("True curve", forecaster, base_rate, "truth")]
    if before is not None:
        marks.append(_true_curve("Before", before, base_rate, "accent"))
    return marks


def _true_curve(name: str, forecaster: Forecaster, base_rate: float, role: Role) -> Mark:
    if forecaster.is_constant:
        only = forecaster.forecast(forecaster.mean)
        return Dots(name, only, base_rate, role, size=20, shape="diamond", hollow=True, keyed=True, answer=True)
    # Even steps along both axes keep steep stretches as smooth as flat ones.
    said = np.union1d(_GRID, forecaster.forecast(log_odds(_GRID[1:-1])))
    dash: Dash = "solid" if role == "truth" else "dotted"
    return Line(name, said, true_frequency(forecaster, said), role, dash=dash, keyed=True, answer=True)


def handles(forecaster: Forecaster, rescaled: bool) -> list[Mark]:
    """Knobs on the true curve as it was before any rescaling, where the event's chance is ½ and ¾."""
    turn = Track("slope", _SLOPES, x=sigmoid(_SLOPES * math.log(3) + forecaster.shift))
    slide = Track("shift", _SHIFTS, x=sigmoid(_SHIFTS))
    role: Role = "accent" if rescaled else "truth"
    upper, middle = forecaster.forecast([math.log(3), 0]).tolist()
    marks: list[Mark] = [
        Handle("Slope", upper, 0.75, (turn,), role, small=True, answer=True),
        Handle("Shift", middle, 0.5, (slide,), role, small=True, answer=True),
    ]
    if forecaster.is_constant:
        # With no curve to sit on, the knob could pass for data.
        marks.append(Label("drag the slope", upper, 0.77, "muted", "above", size="small", answer=True))
    return marks


def binned_chart(bins: Bins, true: TrueBins, curves: Sequence[Mark]) -> Chart:
    marks = [
        *curves,
        *parts.count_strip(bins, "model"),
        parts.bin_intervals(bins, "model"),
        parts.bin_dots("Sampled bins", bins, "model"),
    ]
    description = (
        f"Frequency against mean forecast in {several(len(bins.bin_count), 'bin')}, with 95% intervals and counts. "
        f"The sample's ECE is {number(bins.ece)} and the true ECE is {number(true.ece)}."
    )
    return Chart("binned", parts.BINNED_TITLE, FORECAST, FREQUENCY, marks, description)


def isotonic_chart(seen: Measured, cases: Cases, curves: Sequence[Mark]) -> Chart:
    marks = [*curves, *parts.isotonic_line("Sampled fit", seen.isotonic_blocks, "model")]
    drawn = cases.rows < min(_MOST_CASES_DRAWN, len(cases))
    said, happened = cases.forecasts[drawn], cases.outcomes[drawn]
    # Each case keeps its own height in its row, so it slides sideways during a drag.
    height = FLOOR + 0.015 + 0.075 * (cases.rows[drawn] * 0.6180339887 % 1)
    marks += [
        Dots("Happened", said[happened], height[happened] + 0.11, "positive", size=4, opacity=0.5, answer=True),
        Dots("Did not happen", said[~happened], height[~happened], "negative", size=4, opacity=0.5, answer=True),
    ]
    description = (
        f"The isotonic curve of {several(len(cases), 'case')} has {several(len(seen.isotonic_blocks), 'level')}. "
        f"Its Brier miscalibration is {number(seen.scores.brier_miscalibration)}. "
        f"Beneath it are the first {several(len(said), 'case')}, in two rows by outcome."
    )
    return Chart("isotonic", parts.ISOTONIC_TITLE, FORECAST, parts.OUTCOMES, marks, description)


def split_chart(seen: Scores, true: Scores) -> Chart:
    """A waterfall: start at the uncertainty, take away discrimination, add miscalibration, and land on the score."""
    names = ("Uncertainty", "− Discrimination", "+ Miscalibration", "= Brier score")
    rows = np.array([3.0, 2, 1, 0])
    marks: list[Mark] = []
    layers: tuple[tuple[str, Scores, Role, float], ...] = (
        ("Sampled", seen, "model", 0),
        ("Exact", true, "truth", -0.32),
    )
    for name, scores, role, lift in layers:
        calibrated = scores.brier_uncertainty - scores.brier_discrimination
        starts = [0, calibrated, calibrated, 0]
        ends = [scores.brier_uncertainty, scores.brier_uncertainty, scores.brier, scores.brier]
        sizes = scores.brier_uncertainty, scores.brier_discrimination, scores.brier_miscalibration, scores.brier
        bars = rectangles(starts, ends, rows + lift + 0.02, rows + lift + 0.3)
        hatched = role == "model"
        marks.append(Area(name, *bars, role, opacity=0.55, outline=role, hatched=hatched, keyed=True, answer=True))
        marks += [
            Label(number(size), end, row + lift + 0.16, role, "right", size="small", answer=True)
            for size, end, row in zip(sizes, ends, rows.tolist(), strict=True)
        ]
    widest = max(seen.brier, true.brier)
    description = (
        f"The exact Brier score, {number(true.brier)}, is uncertainty {number(true.brier_uncertainty)} minus "
        f"discrimination {number(true.brier_discrimination)} plus miscalibration {number(true.brier_miscalibration)}."
    )
    x = Axis("Mean squared error", 0, 0.4 if widest <= 0.3 else 0.8 if widest <= 0.6 else 1.3)
    y = Axis("", -0.55, 3.55, ticks=dict(zip(rows.tolist(), names, strict=True)), grid=False)
    return Chart("split", "The Brier score in three parts", x, y, marks, description)


def noise_chart(seen: Measured, true: TrueBins) -> Chart:
    n, ece = seen.bins.n, seen.bins.ece
    x = Axis("Sample size n", 15 if n >= 20 else 0.8, 13_000 if n <= 10_000 else 130_000, log=True)
    sizes = np.geomspace(x.low, x.high, 50)
    floor = true.perfect_ece_times_root_n / np.sqrt(sizes)
    marks: list[Mark] = [
        Line("True", *horizontal(true.ece), "truth", keyed=True, answer=True),
        Line("If perfect (large-n law)", sizes, floor, "ink", weight="thin", dash="dashed", keyed=True, answer=True),
        Line("", *segments(n, 0, n, max(ece, seen.perfect_ece)), "muted", weight="hair", dash="dotted", answer=True),
        Dots("Sampled", n, ece, "model", size=10, keyed=True, answer=True),
        Handle("Sample size n", n, seen.perfect_ece, (Follow("n", "x"),), small=True, answer=True),
    ]
    highest = max(ece, true.ece, seen.perfect_ece)
    y = Axis("ECE", -0.005, 0.3) if highest <= 0.29 else Axis("ECE", -0.02, 1.02)
    description = (
        f"A perfect forecaster's ECE falls as one over the root of n, and averages {number(seen.perfect_ece)} at "
        f"n = {n:,}. This sample shows {number(ece)}, and the true ECE is {number(true.ece)}."
    )
    return Chart("noise", "How much of the ECE is chance?", x, y, marks, description)


def temperature_chart(forecaster: Forecaster, held_out: Margins, best: TemperatureFit, scaling: Scaling) -> Chart:
    fitted = scaling.fitted_temperature
    true_losses, held_out_losses = true_log_loss(forecaster, _TEMPERATURES), held_out.log_loss(_TEMPERATURES)
    marks: list[Mark] = [
        Line("", *vertical(1), "muted", weight="hair", dash="dotted"),
        Line("Exact", _TEMPERATURES, true_losses, "truth", keyed=True, answer=True),
        Line("Held-out cases", _TEMPERATURES, held_out_losses, "model", dash="dashed", keyed=True, answer=True),
    ]
    if can_apply(best.best_temperature):
        least = best.log_loss_at_best_temperature
        marks.append(Dots("Best temperature", best.best_temperature, least, "truth", shape="diamond", answer=True))
    if can_apply(fitted):
        least = float(held_out.log_loss(fitted))
        marks.append(Dots("Fitted temperature", fitted, least, "model", answer=True))
        if _TEMPERATURES[0] < fitted < _TEMPERATURES[-1]:
            marks.append(Label(f"T = {number(fitted)}", fitted, least - 0.02, "model", "below", answer=True))
    x = Axis("Temperature T", 0.2, 10, log=True, ticks={tick: short(tick) for tick in (0.2, 0.5, 1, 2, 5, 10)})
    # Log loss at the best temperature is at most ln 2, so a fixed top always holds the minimum.
    y = Axis("Log loss", -0.03, 1.2)
    description = (
        f"Log loss against temperature. The held-out cases give a temperature of {number(fitted)}, and the best is "
        f"{number(best.best_temperature)}. The sample's log loss is {number(scaling.log_loss_before)} before rescaling "
        f"and {number(scaling.log_loss_after)} after."
    )
    return Chart("temperature", "Fitting the temperature", x, y, marks, description)


def scores_table(seen: Measured, bins: TrueBins, true: Scores) -> Table:
    rows: list[list[str | Cell]] = [
        parts.score_row("ECE", seen.bins.ece, bins.ece),
        parts.score_row("MCE", seen.bins.mce, bins.mce),
        ["Error without bins", "–", number(bins.unbinned_calibration_error, 4)],
        *(
            parts.score_row(label, getattr(seen.scores, key), getattr(true, key))
            for label, key in parts.SCORE_ROWS.items()
        ),
    ]
    return Table("scores", "All the scores", ("Measure", "Sampled", "Exact"), rows, note=parts.SPLIT_NOTE, answer=True)


def bins_table(bins: Bins, true: TrueBins) -> Table:
    rows = parts.bin_rows(bins)
    for row, frequency in zip(rows, true.bin_frequency.tolist(), strict=True):
        row.append(Cell(probability(frequency), "truth", answer=True))
    note = "The last column is the frequency in the same bin of an endless sample."
    return Table("bins", "Bin by bin", (*parts.BIN_COLUMNS, "Exact"), rows, note=note)
