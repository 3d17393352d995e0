"""The tables of the reliability figure: what the sample shows, beside the exact values."""

from figurebook.figures.composites import answer
from figurebook.figures.digits import number, probability
from figurebook.figures.reliability.result import Result
from figurebook.figures.reliability_data.tables import BIN_COLUMNS, Row, all_the_scores, bin_rows, score_row
from figurebook.figures.scene import Cell, Table


def scores_table(result: Result) -> Table:
    seen, true = result.sample, result.bins
    errors: list[Row] = [
        score_row("ECE", seen.bins.ece, true.ece),
        score_row("MCE", seen.bins.mce, true.mce),
        ["Error without bins", "–", number(true.unbinned_calibration_error, 4)],
    ]
    return all_the_scores(("Sampled", "Exact"), errors, (seen.scores, result.scores))


def bins_table(result: Result) -> Table:
    exact = answer(*(Cell(probability(share, certain=False), "truth") for share in result.bins.bin_frequency.tolist()))
    rows = [[*row, cell] for row, cell in zip(bin_rows(result.sample.bins), exact, strict=True)]
    note = "The last column is the frequency in the same bin of an endless sample."
    return Table("bins", "Bin by bin", (*BIN_COLUMNS, "Exact"), rows, note=note)
