"""What the reliability figure shares between its model forecaster and a visitor's own predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from figurebook.core.arrays import Floats
from figurebook.core.calibration import Bins
from figurebook.core.corp import Block, Scores
from figurebook.figures.digits import count, number, percent, probability, short
from figurebook.figures.figure import INLINE
from figurebook.figures.inputs import Choice, Integer
from figurebook.figures.marks import Area, Dash, Dots, Label, Line, Mark, Role, Shape
from figurebook.figures.scene import Axis, Cell
from figurebook.figures.shapes import rectangles, segments

TITLE = "Calibration and reliability diagrams"
BINNED_TITLE = "In bins, with 95% intervals and counts"
ISOTONIC_TITLE = "Isotonic (CORP), with no bins"

FLOOR = -0.25
"""The diagrams keep a strip under frequency 0, to show where the cases lie."""

_TICKS = {tick / 5: f"{20 * tick}%" for tick in range(6)}
FORECAST = Axis("Forecast", -0.02, 1.02, ticks=_TICKS, grid=False)
PLAIN = Axis("How often it happens", -0.03, 1.03, ticks=_TICKS)
FREQUENCY = Axis("How often it happens", FLOOR, 1.03, ticks=_TICKS)
OUTCOMES = Axis("How often it happens", FLOOR, 1.03, ticks={FLOOR + 0.0525: "no", FLOOR + 0.1625: "yes", **_TICKS})
DIAGONAL = Line("Perfect", [0, 1], [0, 1], "muted", weight="thin", dash="dashed", keyed=True)

SCORE_ROWS = {
    "Brier score": "brier",
    "Brier miscalibration": "brier_miscalibration",
    "Brier discrimination": "brier_discrimination",
    "Brier uncertainty": "brier_uncertainty",
    "Log loss": "log_loss",
    "Log loss miscalibration": "log_loss_miscalibration",
    "Log loss discrimination": "log_loss_discrimination",
    "Log loss uncertainty": "log_loss_uncertainty",
    "Base rate": "base_rate",
}
SPLIT_NOTE = "Each score is miscalibration − discrimination + uncertainty."
BIN_COLUMNS = ("Forecasts", "Cases", "Mean forecast", "Frequency", "95% interval")

FORMULAS = (
    (
        "The expected calibration error, where bin $b$ holds $n_b$ cases, with mean forecast $\\bar f_b$ and frequency "
        "$\\bar y_b$. The MCE is the largest of the same gaps.",
        r"\mathrm{ECE} = \sum_b \frac{n_b}{n}\,\left|\bar y_b - \bar f_b\right|",
    ),
    (
        "The Brier score of forecasts $f$, where $y$ is 1 if the event happens and 0 if not.",
        r"S = \mathrm{E}[(f-y)^2]",
    ),
    ("The log loss, in nats.", r"S = -\mathrm{E}[y \ln(f) + (1-y)\ln(1-f)]"),
    (
        "Either score splits three ways. Here $c$ is the frequency that the curve gives for each forecast, and "
        "$\\bar y$ is the base rate.",
        r"S(f) = \underbrace{S(f) - S(c)}_{\text{miscalibration}}"
        r" - \underbrace{(S(\bar y) - S(c))}_{\text{discrimination}} + \underbrace{S(\bar y)}_{\text{uncertainty}}",
    ),
    (
        "Temperature scaling divides the log odds by $T$.",
        r"f_T = \sigma\left(\frac{1}{T}\ln\frac{f}{1-f}\right)",
    ),
)


@dataclass(frozen=True)
class Measured:
    """All that a set of cases says about a forecaster."""

    bins: Bins = field(metadata=INLINE)
    perfect_ece: float
    scores: Scores = field(metadata=INLINE)
    isotonic_blocks: tuple[Block, ...]


def bins_input() -> Integer:
    doc = "How many groups the forecasts are sorted into."
    return Integer(10, bounds=(1, 100), label="Number of bins", doc=doc)


def binning_input(group: str = "") -> Choice:
    options = {"width": "Equal width", "count": "Equal count"}
    doc = "Bins either span equal ranges of forecast or hold equal numbers of cases."
    return Choice("width", options=options, label="Binning", doc=doc, group=group)


def bin_dots(name: str, bins: Bins, role: Role, shape: Shape = "circle", *, hollow: bool = False) -> Dots:
    """One dot for each bin that holds a case, at its mean forecast."""
    held = bins.bin_count > 0
    said, happened = bins.bin_mean_forecast[held], bins.bin_frequency[held]
    tips = [
        f"{name}: said {percent(mean)}, happened in {count(frequency * cases)} of {cases:,} ({percent(frequency)})"
        for mean, frequency, cases in zip(said.tolist(), happened.tolist(), bins.bin_count[held].tolist(), strict=True)
    ]
    size = 10 if len(said) <= 25 else 6
    return Dots(name, said, happened, role, size=size, shape=shape, hollow=hollow, tips=tips, keyed=True, answer=True)


def bin_intervals(bins: Bins, role: Role) -> Line:
    held = bins.bin_count > 0
    said = bins.bin_mean_forecast[held]
    whiskers = segments(said, bins.bin_frequency_low[held], said, bins.bin_frequency_high[held])
    return Line("95% interval", *whiskers, role, weight="thin", opacity=0.8, answer=True)


def count_strip(bins: Bins, role: Role) -> list[Mark]:
    """A bar for each bin, with its count written above where there is room."""
    low, high, cases = bins.bin_edges[:-1], bins.bin_edges[1:], bins.bin_count
    top = FLOOR + 0.145 * cases / cases.max()
    middle, half = (low + high) / 2, np.maximum(0.47 * (high - low), 0.002)
    tips = [f"Cases in this bin: {held:,}" for held in cases.tolist()]
    bars = rectangles(middle - half, middle + half, FLOOR, top)
    marks: list[Mark] = [Area("Cases in each bin", *bars, role, opacity=0.45, tips=tips)]
    for held, x, y, width in zip(cases.tolist(), middle.tolist(), top.tolist(), (high - low).tolist(), strict=True):
        text = _brief(held)
        if width >= max(0.022 * len(text), 0.04):
            marks.append(Label(text, x, y, "muted", "above", size="small"))
    return marks


def isotonic_line(name: str, blocks: Sequence[Block], role: Role, dash: Dash = "solid") -> list[Mark]:
    """Flat along each block and straight between them. A lone forecast is a dot."""
    x = np.array([(block.lowest_forecast, block.highest_forecast) for block in blocks]).ravel()
    y = np.repeat([block.frequency for block in blocks], 2)
    if x[0] == x[-1] and len(blocks) == 1:
        return [Dots(name, x[:1], y[:1], role, size=10, keyed=True, answer=True)]
    kept = thinned(x + y, 100) if len(x) > 300 else slice(None)
    return [Line(name, x[kept], y[kept], role, weight="normal", dash=dash, keyed=True, answer=True)]


def thinned(distance: Floats, stretches: int) -> NDArray[np.bool_]:
    """Marks the first and last point in each 1/`stretches` of the `distance` along a curve, so corners survive."""
    changes = np.diff(np.floor(distance * stretches)) != 0
    return np.asarray(np.append(True, changes) | np.append(changes, True))


def bin_rows(bins: Bins) -> list[list[str | Cell]]:
    """Rows under `BIN_COLUMNS`."""
    edges = [short(edge, 3) if edge < 0.999 else probability(edge) for edge in bins.bin_edges.tolist()]
    columns = (
        bins.bin_count,
        bins.bin_mean_forecast,
        bins.bin_frequency,
        bins.bin_frequency_low,
        bins.bin_frequency_high,
    )
    return [
        [
            f"{'(' if index else '['}{edges[index]}, {edges[index + 1]}]",
            f"{cases:,}",
            probability(mean),
            Cell(probability(frequency), answer=True),
            Cell(f"{probability(low)} to {probability(high)}" if cases else "undefined", answer=True),
        ]
        for index, (cases, mean, frequency, low, high) in enumerate(zip(*(c.tolist() for c in columns), strict=True))
    ]


def score_row(label: str, *values: float) -> list[str | Cell]:
    return [label, *(number(value, 4) for value in values)]


def several(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def _brief(cases: int) -> str:
    if cases < 10_000:
        return str(cases)
    return f"{cases / 1e3:.0f}k" if cases < 999_500 else f"{cases / 1e6:.1f}M"
