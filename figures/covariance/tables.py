"""The derivation in numbers, and each outcome's term in the three sums."""

from figurebook.figures.composites import answer
from figurebook.figures.covariance.result import Result
from figurebook.figures.covariance.summary import balance, factor, less_the_gap
from figurebook.figures.digits import Sum, added, short
from figurebook.figures.scene import Cell, Table


def _total(shown: Sum) -> str:
    return "≈ " * (shown.sign != "=") + shown.total


def derivation(result: Result) -> Table:
    moments = result.moments
    covariance = less_the_gap(moments).total

    def line(tex: str, shown: Sum, working: str = "") -> list[Cell]:
        """Every line ends in the readout's digits, marked ≈ if its working gives others."""
        adds_up = (shown.sign, shown.total) == ("=", covariance)
        value = Cell("≈ " * (not adds_up) + covariance, "truth", strong=True)
        return [Cell("= " + tex, tex=True), *answer(working or shown.left, value)]

    half_centred = moments.mean_x_times_centred_y
    rows = [
        line(r"\mathbb{E}[(X - \mathbb{E}X)(Y - \mathbb{E}Y)]", balance(moments.covariance_terms, moments.covariance)),
        line(
            r"\mathbb{E}[X(Y - \mathbb{E}Y) - \mathbb{E}X\,(Y - \mathbb{E}Y)]",
            balance(moments.covariance_terms, moments.mean_of_expanded_product),
        ),
        line(
            r"\mathbb{E}[X(Y - \mathbb{E}Y)] - \mathbb{E}X\;\mathbb{E}[Y - \mathbb{E}Y]",
            split := added(half_centred, -moments.mean_x * moments.mean_centred_y),
            f"{split.terms[0]} − {factor(moments.mean_x)} × {factor(moments.mean_centred_y)}",
        ),
        line(r"\mathbb{E}[X(Y - \mathbb{E}Y)]", balance(moments.x_times_centred_y_terms, half_centred)),
        answer(*line(r"\mathbb{E}[XY] - \mathbb{E}X\;\mathbb{E}Y", less_the_gap(moments))),
    ]
    return Table("derivation", "The derivation, line by line", ("Cov[X, Y]", "In numbers", "Value"), rows)


def outcomes(result: Result) -> Table:
    moments = result.moments
    p = added(*moments.probabilities, total=1)
    areas = (
        added(*moments.mean_xy_terms, total=moments.mean_xy),
        added(*moments.x_times_centred_y_terms, total=moments.mean_x_times_centred_y),
        added(*moments.covariance_terms, total=moments.covariance),
    )
    columns = result.names, p.terms, map(short, result.x), map(short, result.y), *(area.terms for area in areas)
    totals = [Cell(text, strong=True, shaded=True) for text in ("Sum", _total(p), "", "", *map(_total, areas))]
    headings = ("Outcome", "p", "x", "y", "p·x·y", "p·x(y − EY)", "p(x − EX)(y − EY)")
    return answer(Table("outcomes", "Each outcome’s signed area", headings, [*zip(*columns, strict=True), totals]))[0]
