"""The four paths' pushes on each logit, in numbers and in symbols."""

from figurebook.figures.composites import answer
from figurebook.figures.digits import short
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.summary import PATH_ROLES, STYLES
from figurebook.figures.games.tables import path_cells, summed
from figurebook.figures.scene import Cell, Table

# Each path's probability, and its derivative in each parameter.
SYMBOLS = (
    ("c u", "c(1−c) u", "c u(1−u)", ""),
    ("c(1−u)", "c(1−c)(1−u)", "−c u(1−u)", ""),
    ("(1−c) v", "−c(1−c) v", "", "(1−c) v(1−v)"),
    ("(1−c)(1−v)", "−c(1−c)(1−v)", "", "−(1−c) v(1−v)"),
)


def _column(result: GameResult, entry: int) -> list[Cell]:
    """The pushes on one logit, and then their sum."""
    game, table = result.game, result.table
    (*pushes, total), about = summed(table.path_contribution[:, entry].tolist(), table.expected_gradient.item(entry))
    cells = []
    for row, push in enumerate(pushes):
        slope = SYMBOLS[row][1 + entry]
        detail = slope and f"{'−R' if slope[0] == '−' else 'R'} · {slope.removeprefix('−')}"
        cells.append(Cell(push, PATH_ROLES[row] if slope else "muted", detail=detail, struck=total == "0" != push))
    formula = "" if entry or game.behavior_bonus else f"{short(game.reward_r - game.reward_not_r)} p(r)(1−p(r))"
    return answer(*cells, Cell(about + total, detail=formula, strong=True, shaded=True))


def paths(result: GameResult) -> Table:
    *pushes, sums = zip(*(_column(result, entry) for entry in range(3)), strict=True)
    rows = [[*path_cells(result, row, SYMBOLS[row][0]), *cells] for row, cells in enumerate(pushes)]
    return Table(
        "paths",
        "The four paths",
        ["Path", "p(τ)", "R(τ)", *(f"Push on {STYLES[name].words}" for name in result.table.parameters)],
        [*rows, [Cell("Sum", strong=True), "", "", *sums]],
        note="c = p(r), u = p(b|r), v = p(b|~r). A push is one entry of R(τ)∇p(τ).",
    )
