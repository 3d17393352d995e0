"""The coin game's four paths, in numbers and in symbols."""

import math

from figurebook.core.trajectories import Game
from figurebook.figures.composites import answer
from figurebook.figures.digits import signed
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.summary import PATH_ROLES, vector
from figurebook.figures.games.tables import path_cells, summed, theta
from figurebook.figures.scene import Cell, Table

DIRECTIONS = ("d₁", "d₂")


def _symbols(game: Game) -> list[tuple[str, str, str]]:
    """Each row's probability, its gradient and its score, the last two without their direction."""
    rows = []
    for context, p in (("c", "u"), ("(1−c)", "v")):
        slope = f"{context} {p}(1−{p})" if game.has_logits else context
        hit, miss = (f"(1−{p})", f"−{p}") if game.has_logits else (f"1/{p}", f"−1/(1−{p})")
        rows += [(f"{context} {p}", slope, hit), (f"{context}(1−{p})", f"−{slope}", miss)]
    return rows


def _multiple(size: str, direction: str) -> str:
    return size if size in ("0", signed(math.nan)) else f"{size} {direction}"


def paths(result: GameResult) -> Table:
    """Every vector in a context is a multiple of one direction: d₁ in r, and d₂ in ~r."""
    game, table = result.game, result.table
    symbols = _symbols(game)
    rows: list[list[str | Cell]] = []
    totals, about = [], ""
    # The last two parameters belong to one context each.
    for name, entry, pair in zip(DIRECTIONS, (-2, -1), ([0, 1], [2, 3]), strict=True):
        (*pushes, total), sign = summed(
            table.path_contribution[pair, entry].tolist(), table.expected_gradient.item(entry)
        )
        totals += [_multiple(total, name)] * (total != "0")
        about = about or sign
        for row, push in zip(pair, pushes, strict=True):
            chance, gradient, score = symbols[row]
            rows.append(
                [
                    *path_cells(result, row, chance),
                    Cell(_multiple(signed(table.path_gradient.item(row, entry)), name), detail=f"{gradient} {name}"),
                    Cell(_multiple(signed(table.path_score.item(row, entry)), name), detail=f"{score} · {name}"),
                    *answer(Cell(_multiple(push, name), PATH_ROLES[row], struck=total == "0" != push)),
                ]
            )
    whole = Cell(about + (" ".join(totals) or "0"), strong=True, shaded=True)
    first, second = map(vector, game.feeds[:, 1:].T.tolist())
    return Table(
        "paths",
        "The four paths",
        ["Path", "p(τ)", "R(τ)", "∇p(τ)", "Score ∇p(τ)/p(τ)", "Push R(τ)∇p(τ)"],
        [*rows, [Cell("Sum", strong=True), "", "", "", "", *answer(whole)]],
        note=f"c = p(r), u = p(b|r), v = p(b|~r). In {theta(table)}, d₁ = {first}, d₂ = {second}.",
    )
