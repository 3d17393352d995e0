"""The base-rate figure's probabilities: predictive values against prevalence, and the effect of repeated results."""

import math

import numpy as np

from figurebook.core.base_rate import Screening, Updates, predictive_values
from figurebook.figures.base_rate.groups import Words
from figurebook.figures.digits import number, percent, power_of_ten, short
from figurebook.figures.marks import Dots, Follow, Handle, Label, Line, Mark
from figurebook.figures.scene import Axis, Cell, Chart, Table
from figurebook.figures.shapes import horizontal, segments, vertical

MOST_LABELLED_RESULTS = 4
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)


def chance(value: float, *, certain: bool) -> str:
    """A percentage that reads 100% only if the event is truly certain, even when its double has rounded to 1."""
    return percent(math.nextafter(1, 0) if value == 1 and not certain else value)


def odds(log_odds: float) -> str:
    """1 : 99, 8.33 : 1, 0 : 1 or undefined. It takes a log, since a long run's odds overflow."""
    if math.isnan(log_odds):
        return "undefined"
    if math.isinf(log_odds):
        return "1 : 0" if log_odds > 0 else "0 : 1"
    size = abs(log_odds)
    larger = short(math.exp(size), 3) if size < 700 else "about " + power_of_ten(round(size / math.log(10)))
    return f"{larger} : 1" if log_odds > 0 else f"1 : {larger}"


def curves_chart(screening: Screening, prevalence: float, sensitivity: float, specificity: float) -> Chart:
    # The axis grows, six decades at a time, only for a typed prevalence below the slider's range.
    decades = min(6 * max(1, math.ceil(-math.log10(prevalence or 1) / 6)), 300)
    low = float(f"1e-{decades}")
    # NPV falls just short of a prevalence of 1, so the points crowd there.
    grid = np.concatenate([np.geomspace(low, 0.4, 90), 1 - np.geomspace(0.55, 1e-4, 29), [1]])
    ppv, npv = predictive_values(grid, sensitivity, specificity)
    ticks = {10.0**-power: _prevalence_tick(power) for power in range(0, decades + 1, decades // 3)}
    x = max(prevalence, low)
    marks: list[Mark] = [
        Line("PPV", grid, ppv, "positive", keyed=True, answer=True),
        Line("NPV", grid, npv, "negative", dash="dashed", keyed=True, answer=True),
        Line("", *vertical(x), "muted", weight="hair", dash="dotted"),
        Handle(
            "Prevalence",
            x,
            0 if math.isnan(screening.ppv) else screening.ppv,
            (Follow("prevalence", "x"),),
            "positive",
            answer=True,
        ),
    ]
    if not math.isnan(screening.npv):
        marks.append(Dots("NPV at this prevalence", x, screening.npv, "negative", shape="diamond", answer=True))
    return Chart(
        "curves",
        "PPV and NPV against prevalence",
        Axis("Prevalence (log scale)", low, 1, log=True, ticks=ticks),
        Axis("Chance it is right", -0.04, 1.04, percent=True, ticks=_QUARTERS),
        marks,
        f"At a prevalence of {percent(prevalence)}, PPV is {percent(screening.ppv)} and NPV is "
        f"{percent(screening.npv)}.",
    )


def _prevalence_tick(power: int) -> str:
    return f"{short(100 * 10.0**-power)}%" if power <= 4 else f"1 in {power_of_ten(power)}"


def _steps_axis(results: str) -> Axis:
    signs = dict(enumerate(results.replace("-", "−"), start=1))
    last = max(len(results), 1)
    margin = max(0.45, last / 30)
    ticks: dict[float, str] = {0: "prior" if len(results) <= 8 else ""}
    ticks.update(signs.items())
    return Axis("Result of each test", -margin, last + margin, ticks=ticks, grid=False)


def _result_dots(heights: list[float], results: str, tips: list[str]) -> list[Mark]:
    """A dot for the prior and for each posterior, whose shape shows which result led there."""
    marks: list[Mark] = [Dots("Prior", 0, heights[0], tips=tips[:1])]
    after = {
        sign: [step for step, seen in enumerate(results, 1) if seen == sign and not math.isnan(heights[step])]
        for sign in "+-"
    }
    for sign, steps in after.items():
        marks.append(
            Dots(
                "After a positive" if sign == "+" else "After a negative",
                steps,
                [heights[step] for step in steps],
                "positive" if sign == "+" else "negative",
                size=11 if len(results) <= 12 else 7,
                shape="up" if sign == "+" else "down",
                tips=[tips[step] for step in steps],
                answer=True,
            )
        )
    return marks


def _chances(updates: Updates, prevalence: float) -> list[str]:
    pairs = zip(updates.posterior_after_each, updates.log_odds_after_each, strict=True)
    return [percent(prevalence), *(_posterior(value, log_odds) for value, log_odds in pairs)]


def _posterior(value: float, log_odds: float) -> str:
    return "nearly 0%" if value == 0 and math.isfinite(log_odds) else chance(value, certain=log_odds == math.inf)


def updates_chart(updates: Updates, prevalence: float, results: str, words: Words) -> Chart:
    heights, texts = [prevalence, *updates.posterior_after_each], _chances(updates, prevalence)
    defined = [step for step, height in enumerate(heights) if not math.isnan(height)]
    marks = [
        Line("", *segments(defined, 0, defined, heights[: len(defined)]), "muted", weight="normal", answer=True),
        *_result_dots(heights, results, texts),
    ]
    for step in defined if len(results) <= MOST_LABELLED_RESULTS else defined[-1:]:
        marks.append(Label(texts[step], step, heights[step] + 0.02, side="above", size="small", answer=step > 0))
    note = "Results independent given the true state"
    if len(defined) < len(heights):
        note = f"Result {len(defined)} is impossible"
        marks.append(Label("undefined", (len(defined) + len(results)) / 2, 0.375, size="small", answer=True))
    return Chart(
        "updates",
        "Testing one subject again",
        _steps_axis(results),
        Axis(f"Chance {words.condition}", 0, 1.14, percent=True, ticks=_QUARTERS),
        marks,
        f"The chance of being {words.condition}, from the prior through each result: {', '.join(texts)}.",
        note=note,
    )


def evidence_chart(updates: Updates, results: str, words: Words) -> Chart:
    log_odds = [updates.prior_log_odds, *updates.log_odds_after_each]
    decades = [value / math.log(10) for value in log_odds]
    widest = max((abs(value) for value in decades if math.isfinite(value)), default=0)
    reach = 6 * 2 ** math.ceil(math.log2(max(widest / 6.5, 1)))
    edge = reach * 1.15
    ticks: dict[float, str] = {0: "1 : 1"}
    for power in (reach // 3, 2 * reach // 3, reach):
        ticks |= {power: f"{power_of_ten(power)} : 1", -power: f"1 : {power_of_ten(power)}"}
    texts = [odds(value) for value in log_odds]
    heights = np.clip(decades, -edge, edge).tolist()
    marks = [
        Line("", *horizontal(0), "muted", weight="hair"),
        Line("", range(len(heights)), heights, weight="thin", answer=True),
        *_result_dots(heights, results, texts),
    ]
    if certain := [step for step, value in enumerate(decades) if math.isinf(value)]:
        step = certain[0]
        text = f"certainly {words.condition if decades[step] > 0 else words.no_condition}: off the scale"
        marks.append(Label(text, max(len(results), 1) / 2, heights[step] * 0.88, size="small", answer=step > 0))
    return Chart(
        "evidence",
        "On a log scale, evidence adds",
        _steps_axis(results),
        Axis(f"Odds, {words.condition} : {words.no_condition}", -edge * 1.04, edge * 1.04, ticks=ticks),
        marks,
        f"The odds of being {words.condition}, from the prior through each result: {', '.join(texts)}.",
    )


def odds_table(screening: Screening, updates: Updates, prevalence: float, results: str, words: Words) -> Table:
    chances = _chances(updates, prevalence)
    rows: list[list[str | Cell]] = [["Prior", "", odds(updates.prior_log_odds), chances[0]]]
    for step, (sign, log_odds) in enumerate(zip(results, updates.log_odds_after_each, strict=True), start=1):
        ratio = screening.likelihood_ratio_positive if sign == "+" else screening.likelihood_ratio_negative
        rows.append(
            [
                f"{step}.\N{NO-BREAK SPACE}{words.positive if sign == '+' else words.negative}",
                Cell(f"× {number(ratio)}", "positive" if sign == "+" else "negative"),
                Cell(odds(log_odds), answer=True),
                Cell(chances[step], strong=step == len(results), answer=True),
            ]
        )
    return Table(
        "odds",
        "The odds form of Bayes’ rule",
        ["Result", "Likelihood ratio", "Odds", f"Chance {words.condition}"],
        rows,
        note="New odds = old odds × likelihood ratio",
    )
