"""The tables of the reliability figure for a visitor's own predictions, and the rows that the model's tables share."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from figurebook.core.calibration import Bins
from figurebook.core.corp import Scores
from figurebook.figures.composites import answer
from figurebook.figures.digits import added, count, number, probability, short_probability
from figurebook.figures.reliability_data.result import Model
from figurebook.figures.scene import Cell, Table
from figurebook.figures.words import counted, shortened, span

Row = list[str | Cell]

BIN_COLUMNS = ("Forecasts", "Cases", "Mean forecast", "Frequency", "95% interval")


@lru_cache(maxsize=64)
def split(uncertainty: float, discrimination: float, miscalibration: float, score: float) -> tuple[str, ...]:
    """The four as written, to digits that add up. If none do, the score is marked with ≈."""
    shown = added(uncertainty, -discrimination, miscalibration, total=score)
    return *(term.removeprefix("−") for term in shown.terms), shown.sign.strip("=") + shown.total


def brier_split(scores: Scores) -> tuple[str, ...]:
    return split(scores.brier_uncertainty, scores.brier_discrimination, scores.brier_miscalibration, scores.brier)


def _log_loss_split(scores: Scores) -> tuple[str, ...]:
    parts = scores.log_loss_uncertainty, scores.log_loss_discrimination, scores.log_loss_miscalibration
    return split(*parts, scores.log_loss)


def score_row(label: str, *values: float) -> Row:
    return [label, *(number(value, 4) for value in values)]


def all_the_scores(
    columns: Sequence[str], errors: Sequence[Row], scores: Sequence[Scores], notes: Sequence[str] = ()
) -> Table:
    """The rows of `errors`, then both scores with their parts. `scores` has one entry for each column."""
    rows = list(errors)
    for score, short_name, written in ("Brier score", "Brier", brier_split), ("Log loss", "Log loss", _log_loss_split):
        labels = *(f"{short_name} {part}" for part in ("uncertainty", "discrimination", "miscalibration")), score
        rows += map(list, zip(labels, *map(written, scores), strict=True))
    rows.append(["Base rate", *(probability(each.base_rate, 4) for each in scores)])
    note = " ".join(["Each score is uncertainty − discrimination + miscalibration.", *notes])
    return answer(Table("scores", "All the scores", ["Measure", *columns], rows, note=note))[0]


@lru_cache(maxsize=128)
def _ranges(*edges: float) -> list[str]:
    ends = pairwise(short_probability(edge, 3) for edge in edges)
    return [f"{'(' if index else '['}{low}, {high}]" for index, (low, high) in enumerate(ends)]


def bin_rows(bins: Bins) -> list[Row]:
    """Rows under `BIN_COLUMNS`."""
    ranges = _ranges(*bins.bin_edges.tolist())
    columns = (
        bins.bin_count,
        bins.bin_mean_forecast,
        bins.bin_frequency,
        bins.bin_frequency_low,
        bins.bin_frequency_high,
    )
    return [
        [
            forecasts,
            count(cases),
            probability(mean),
            *answer(probability(frequency), span(low, high)),
        ]
        for forecasts, cases, mean, frequency, low, high in zip(ranges, *(c.tolist() for c in columns), strict=True)
    ]


def _names(models: Sequence[Model]) -> list[str]:
    return [shortened(model.model) for model in models]


def scaling_table(models: Sequence[Model], chosen: int, held_out: int) -> Table:
    labels = {
        "Fitted temperature": "fitted_temperature",
        "Log loss before": "log_loss_before",
        "Log loss after": "log_loss_after",
        "Brier score before": "brier_before",
        "Brier score after": "brier_after",
    }
    rows = [score_row(label, *(getattr(model.scaling, key) for model in models)) for label, key in labels.items()]
    rows.append(score_row("Temperature from all rows", *(model.best.best_temperature for model in models)))
    fitting = models[chosen].measured.bins.n - held_out
    note = f"Fitted on {counted(fitting, 'row')} and scored on the other {held_out:,}."
    if len({model.measured.bins.n for model in models}) > 1:
        note = "Each is fitted on half of its rows and scored on the other half."
    return answer(Table("scaling", "Temperature scaling", ["Measure", *_names(models)], rows, note=note))[0]


def scores_table(models: Sequence[Model], notes: Sequence[str]) -> Table:
    measured = [model.measured for model in models]
    errors = [
        score_row("ECE", *(seen.bins.ece for seen in measured)),
        score_row("ECE if perfect", *(seen.perfect_ece for seen in measured)),
        score_row("MCE", *(seen.bins.mce for seen in measured)),
    ]
    return all_the_scores(_names(models), errors, [seen.scores for seen in measured], notes)


def bins_table(model: Model) -> Table:
    note = f"For “{shortened(model.model)}”." + " Means and frequencies are weighted." * model.measured.bins.weighted
    return Table("bins", "Bin by bin", BIN_COLUMNS, bin_rows(model.measured.bins), note=note)
