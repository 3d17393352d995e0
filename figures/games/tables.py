"""The tables that the coin game and reward-to-behaviour share."""

import math
from collections.abc import Sequence

from figurebook.core.trajectories import PATHS, Trajectories
from figurebook.figures.composites import answer
from figurebook.figures.digits import added, number
from figurebook.figures.games.inputs import GameInputs
from figurebook.figures.games.result import BATCHES, GameResult
from figurebook.figures.games.summary import PATH_ROLES, STYLES, path_chance, path_reward, vector
from figurebook.figures.scene import Cell, Table


def _with_error(mean: float, error: float) -> str:
    """To the same decimal place as its standard error, where that is a plain decimal."""
    if 1e-4 <= error < 1:
        mean = round(mean, places := 1 - math.floor(math.log10(error))) + 0.0
        return f"{mean:.{places}f} ± {error:.{places}f}".replace("-", "−")
    return f"{number(mean)} ± {number(error, 2)}"


def estimates_table(inputs: GameInputs, result: GameResult) -> Table:
    table, batches, n = result.table, result.batch_gradient, inputs.batch_size
    rows = {
        "∇E[R]": map(number, table.expected_gradient.tolist()),
        "E[g]": map(number, table.mean_score.tolist()),
        "Cov[R, g]": map(number, table.covariance_reward_score.tolist()),
        "Batch mean": map(number, batches.mean.tolist()),
        "Sampled mean": map(_with_error, batches.sampled_mean.tolist(), batches.standard_error.tolist()),
        "Batch sd": map(number, batches.sd.tolist()),
        "Sampled sd": map(number, batches.sampled_sd.tolist()),
    }
    names = (Cell(STYLES[name].words, STYLES[name].role) for name in table.parameters)
    mean = f"{n - 1}/{n} of Cov[R, g]" if inputs.baseline == "group_mean" else "E[Rg]"
    estimates = Table(
        "estimates",
        "Exact and sampled gradients",
        ["Parameter", *names],
        [[heading, *values] for heading, values in rows.items()],
        note=f"A batch's mean is {mean}. Sampled values are from {BATCHES:,} batches; ± is one standard error.",
    )
    return answer(estimates)[0]


def _path_name(row: int) -> Cell:
    return Cell(PATHS[row].replace(" ", "\N{NO-BREAK SPACE}"), PATH_ROLES[row], strong=True)


def theta(table: Trajectories) -> str:
    return f"θ = ({', '.join(STYLES[name].words for name in table.parameters)})"


def vectors_table(table: Trajectories) -> Table:
    pairs = zip(table.path_gradient.tolist(), table.path_score.tolist(), strict=True)
    return Table(
        "vectors",
        "Each path's gradient and score",
        ["Path", "∇p(τ)", "Score ∇p(τ)/p(τ)"],
        [[_path_name(row), vector(gradient), vector(score)] for row, (gradient, score) in enumerate(pairs)],
        note=f"In {theta(table)}",
    )


def path_cells(result: GameResult, row: int, symbol: str) -> list[Cell]:
    """The start of a table's row: the path, its probability and its reward."""
    return [_path_name(row), Cell(path_chance(result, row), detail=symbol), Cell(path_reward(result.table, row))]


def summed(pushes: Sequence[float], total: float) -> tuple[list[str], str]:
    """Some pushes and then their total, with signs and in digits that add up. Where none do, also a ≈."""
    shown = added(*pushes, total=total, digits=3)
    texts = zip((*pushes, total), (*shown.terms, shown.total), strict=True)
    return ["+" * (value > 0) + text for value, text in texts], "≈ " * (shown.sign != "=")
