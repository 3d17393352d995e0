"""The Shakespeare evals figure's charts."""

import math

import numpy as np

from figurebook.core.rates import judged_rate, power
from figurebook.figures.eval_results.protocol import OUTCOMES, Outcome
from figurebook.figures.marks import Area, Dots, Follow, Handle, Label, Line, Mark, Role, Shape, Track
from figurebook.figures.scene import Axis, Chart
from figurebook.figures.shakespeare_evals.result import Inputs, Result
from figurebook.figures.shakespeare_evals.words import clipped, counted, model_name, share, span
from figurebook.figures.shapes import band, horizontal, rectangles, segments, vertical

RUN_STYLES: tuple[tuple[Role, Shape], ...] = (
    ("model", "circle"),
    ("negative", "square"),
    ("accent", "diamond"),
    ("positive", "up"),
    ("ink", "down"),
    ("muted", "star"),
    ("model", "left"),
    ("negative", "right"),
)
OUTCOME_ROLES: dict[Outcome, Role] = {**dict.fromkeys(OUTCOMES, "accent"), "yes": "positive", "no": "negative"}
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_TRUE_RATES = np.linspace(0, 1, 101)
_MOST_DOTS = 400


def _rate_axis(label: str) -> Axis:
    return Axis(label, -0.03, 1.03, percent=True, ticks=_QUARTERS)


def rates_chart(result: Result) -> Chart:
    """The runs as they were: no slider changes this chart."""
    runs, alone = result.runs, len(result.runs) == 1
    rows = -np.arange(3.0)
    step = min(0.25, 0.75 / len(runs))
    marks: list[Mark] = [
        Area(
            "",
            *rectangles(-1, 2, *(-result.run.evals.index(result.chosen) + h for h in (-0.48, 0.48))),
            "muted",
            opacity=0.1,
        )
    ]
    for index, (run, (role, shape)) in enumerate(zip(runs, RUN_STYLES, strict=False)):
        y = rows + (-0.18 if alone else step * ((len(runs) - 1) / 2 - index))
        rates = [entry.verdicts for entry in run.evals]
        low, high = np.array([(rate.low, rate.high) if rate.judged else (np.nan, np.nan) for rate in rates]).T
        tips = [f"{rate.yes} of {rate.judged}, 95% interval {span(rate)}" for rate in rates]
        marks += [
            Line(
                "95% interval",
                *segments(low, y, high, y),
                role,
                weight="bold" if len(runs) < 4 else "thin",
                answer=True,
            ),
            Dots(
                run.label,
                [rate.rate for rate in rates],
                y,
                role,
                size=11 if len(runs) < 4 else 7,
                shape=shape,
                tips=tips,
                keyed=not alone,
                answer=True,
            ),
        ]
    if alone:
        for row, entry in zip(rows, result.run.evals, strict=True):
            rate, missing = entry.verdicts, entry.samples - entry.verdicts.judged
            text = f"{rate.yes:,} yes of {rate.judged:,}" + (f"; {missing:,} not judged" if missing else "")
            marks.append(Label(text, 0, row + 0.2, side="right", answer=True))
    return Chart(
        "rates",
        "Judged rates, with 95% intervals",
        _rate_axis("Judged Shakespearean (sampled)"),
        Axis("", -2.5, 0.5, ticks={-row: e.name.capitalize() for row, e in enumerate(result.evals)}, grid=False),
        marks,
        " ".join(
            f"{run.label}, {entry.name}: {entry.verdicts.yes} yes of {entry.verdicts.judged} verdicts."
            for run in runs
            for entry in run.evals
        ),
        note=_provenance(result),
    )


def _provenance(result: Result) -> str:
    runs = result.runs
    if len(runs) == 1:
        judge = "itself" if result.judge == result.model else model_name(result.judge)
        return f"{model_name(result.model)}, judged by {judge}"
    differences: dict[str, set[object]] = {
        "judges": {run.judge for run in runs},
        "questions": {run.questions for run in runs},
        "prefill": {run.prefill for run in runs},
    }
    differing = [name for name, values in differences.items() if len(values) > 1]
    return f"Different {' and '.join(differing)}" if differing else ""


def fit_chart(inputs: Inputs, result: Result) -> Chart:
    fit, seen = result.fit, result.fit.judged_rate
    judge = inputs.sensitivity, inputs.specificity
    at_zero, at_one = (judged_rate(end, *judge) for end in (0, 1))
    marks: list[Mark] = [
        Area(
            "Interval of the judged rate",
            *rectangles(0, 1, fit.judged_rates.low, fit.judged_rates.high),
            "model",
            opacity=0.2,
            answer=True,
        ),
        Line(
            "Supposed" if inputs.suppose else "Observed",
            [0, 1],
            seen,
            "model",
            weight="thin",
            dash="dashed",
            keyed=True,
            answer=True,
        ),
        Line("The judge", [0, 1], [at_zero, at_one], keyed=True),
        Handle("Judge’s sensitivity", 1, at_one, (Follow("sensitivity", "y"),), "positive"),
        Handle("Judge’s specificity", 0, at_zero, (Track("specificity", [1, 0], y=[0, 1]),), "negative"),
    ]
    if inputs.suppose:
        marks.append(Handle("Supposed rate", 0.85, seen, (Follow("supposed_rate", "y"),), "model", small=True))
    if not math.isnan(fit.true_rates.low):
        ends = [fit.true_rates.low, fit.true_rates.high]
        heights = [judged_rate(end, *judge) for end in ends]
        marks += [
            Area("", *band(ends, -0.1, heights), "truth", opacity=0.15, answer=True),
            Line("True rates that fit", ends, -0.07, "truth", weight="wide", keyed=True, answer=True),
            Line("", *segments(ends, -0.1, ends, heights), "truth", weight="thin", dash="dotted", answer=True),
            Dots("Best fit", fit.true_rate, seen, "truth", shape="diamond", size=11, answer=True),
        ]
    else:
        marks.append(Label("No true rate fits", 0.5, -0.02, "truth", strong=True, answer=True))
    return Chart(
        "fit",
        f"True rates behind {'a supposed' if inputs.suppose else 'the ' + fit.name} rate",
        _rate_axis("True rate"),
        Axis("Judged rate", -0.1, 1.06, percent=True, ticks=(0, 0.5, 1)),
        marks,
        f"The judged rate runs from {share(at_zero)} to {share(at_one)} as the true rate runs from 0 to 100%. "
        f"Judged rates of {span(fit.judged_rates)} fit the verdicts. True rates that fit: {span(fit.true_rates)}.",
    )


def power_chart(inputs: Inputs, result: Result) -> Chart:
    baseline, size, found = inputs.baseline, inputs.questions, result.detectable_rate
    judge = inputs.sensitivity, inputs.specificity
    seen = np.linspace(judged_rate(0, *judge), judged_rate(1, *judge), len(_TRUE_RATES))
    chances = power(judged_rate(baseline, *judge), seen, size)
    marks: list[Mark] = [
        Line("", *horizontal(0.8), "muted", weight="hair", dash="dotted"),
        Area("", *band(_TRUE_RATES, 0, chances), "accent", opacity=0.1, answer=True),
        Line("This judge", _TRUE_RATES, chances, "accent", weight="bold", keyed=True, answer=True),
        Line(
            "A perfect judge",
            _TRUE_RATES,
            power(baseline, _TRUE_RATES, size),
            "muted",
            weight="thin",
            dash="dashed",
            keyed=True,
            answer=True,
        ),
        Handle("Baseline true rate", baseline, 0, (Follow("baseline", "x"),), "truth"),
    ]
    if not math.isnan(found):
        marks += [
            Dots("Told apart four times in five", found, 0.8, "accent", answer=True),
            Label(
                f"at {share(found)}",
                found,
                0.8,
                "accent",
                "below-right" if found < 0.7 else "above-left",
                strong=True,
                answer=True,
            ),
        ]
    return Chart(
        "power",
        f"Told apart from {share(baseline)} by {counted(size, 'question')}?",
        _rate_axis("Another model’s true rate"),
        Axis("Chance of telling", -0.06, 1.06, percent=True, ticks=(0, 0.4, 0.8)),
        marks,
        f"The chance of a significant difference from a true rate of {share(baseline)} "
        + ("stays under 80% at every higher rate." if math.isnan(found) else f"reaches 80% at {share(found)}."),
    )


def samples_chart(result: Result) -> Chart:
    """Every answer in the browser by its outcome, with a handle that opens one."""
    browsed, rows = result.browsed, {outcome: -row for row, outcome in enumerate(OUTCOMES)}
    shown = list(enumerate(browsed, start=1))[:: max(math.ceil(len(browsed) / _MOST_DOTS), 1)]
    marks: list[Mark] = []
    for outcome, words in OUTCOMES.items():
        if numbers := [number for number, each in shown if each.outcome == outcome]:
            tips = [clipped(browsed[number - 1].question, 80) for number in numbers]
            marks.append(Dots(words, numbers, rows[outcome], OUTCOME_ROLES[outcome], size=7, tips=tips, answer=True))
    if browsed:
        marks += [
            Line("", *vertical(result.position + 1), "muted", weight="thin"),
            Handle("Answer number", result.position + 1, 1, (Follow("answer", "x"),)),
        ]
    last = max(len(browsed), 1)
    return Chart(
        "samples",
        f"Choose an answer: {result.chosen.name}",
        Axis("Answer number", 1 - last / 30, last + last / 30, ticks=sorted({1, (last + 1) // 2, last}), grid=False),
        Axis("", 0.5 - len(rows), 1.6, ticks={rows[outcome]: words for outcome, words in OUTCOMES.items()}),
        marks,
        f"The outcomes of {counted(len(browsed), 'answer')}, in the order of their questions.",
        note="Drag the knob to open an answer" + ("" if len(shown) == len(browsed) else f"; {len(shown)} are drawn"),
    )
