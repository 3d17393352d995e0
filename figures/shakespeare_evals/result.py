"""The Shakespeare evals figure's inputs, which depend on the runs that are loaded, and what it computes from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import param

from figurebook.core.rates import Interval, Rate, clopper_pearson, detectable_rate, true_rates
from figurebook.figures.eval_results import Transcript
from figurebook.figures.eval_results.protocol import OUTCOMES, SYSTEM_PROMPTS
from figurebook.figures.eval_results.summary import EvalSummary, JudgeCheck, RunSummary
from figurebook.figures.figure import DRAWING_ONLY
from figurebook.figures.inputs import Choice, Flag, Integer, Number

MOST_QUESTIONS = 500
EVALS = {name.replace(" ", "-"): name for name in SYSTEM_PROMPTS}
_BROWSER = "Answer browser"


class Inputs(param.Parameterized):
    """`inputs_for` declares these."""

    questions: Any
    sensitivity: Any
    specificity: Any
    eval: Any
    run: Any
    suppose: Any
    supposed_rate: Any
    baseline: Any
    outcome: Any
    answer: Any


def measured(rate: Rate) -> float:
    """A measured sensitivity or specificity as a control's value. A judge that was not measured is taken as right."""
    return round(rate.rate, 3) if rate.judged else 1


def inputs_for(runs: Sequence[RunSummary]) -> type[Inputs]:
    """The controls start from the first run: its number of questions, and its judge as measured."""
    first = runs[0]
    asked = max(entry.questions_asked for entry in first.evals)
    most_answers = max(2, *(entry.samples for run in runs for entry in run.evals))

    class RunInputs(Inputs):
        questions = Integer(
            min(max(asked, 1), MOST_QUESTIONS),
            bounds=(1, MOST_QUESTIONS),
            slider=(1, 200),
            label="Questions",
            doc="Suppose that the same rates had been seen with this many questions.",
        )
        sensitivity = Number(
            measured(first.judge_check.sensitivity),
            bounds=(0, 1),
            step=0.01,
            label="Judge’s sensitivity",
            doc="The chance that the judge says yes to a Shakespearean answer. It starts as measured, or at 1.",
        )
        specificity = Number(
            measured(first.judge_check.specificity),
            bounds=(0, 1),
            step=0.01,
            label="Judge’s specificity",
            doc="The chance that the judge says no to any other answer. It starts as measured, or at 1.",
        )
        eval = Choice(
            "bard",
            options={key: name.capitalize() for key, name in EVALS.items()},
            label="Eval",
            doc="The eval whose true rate is sought and whose answers are shown.",
        )
        run = Choice(
            "1",
            options={str(number): run.label for number, run in enumerate(runs, start=1)},
            label="Run",
            doc="The results file that the readouts, the true rates and the answers are taken from.",
        )
        suppose = Flag(
            False,
            label="Suppose another rate",
            doc="Seek the true rates behind a judged rate of your choosing, with one answer to each question.",
        )
        supposed_rate = Number(
            0.3,
            bounds=(0, 1),
            step=0.01,
            label="Supposed rate",
            doc="The share of verdicts that you suppose to be yes. It is no result of any run.",
        )
        baseline = Number(
            0.1,
            bounds=(0, 1),
            step=0.01,
            label="Baseline true rate",
            doc="The true rate of the model that another is compared with.",
        )
        outcome = Choice(
            "any",
            options={"any": "Any", **{str(key): words for key, words in OUTCOMES.items()}},
            label="Outcome",
            doc="Browse only the answers that ended in this way.",
            group=_BROWSER,
        )
        answer = Integer(
            1,
            bounds=(1, most_answers),
            label="Answer number",
            doc="The answer whose conversation is shown. A number past the end means the last.",
            group=_BROWSER,
        )

    return RunInputs


@dataclass(frozen=True)
class Headline:
    name: str
    yes: int
    judged: int
    rate: float


@dataclass(frozen=True)
class Fit:
    """A judged rate, had it been seen on the chosen number of questions by the chosen judge."""

    name: str
    judged_rate: float
    judged_rates: Interval
    true_rates: Interval
    true_rate: float
    """The one true rate that gives exactly the observed rate. It is undefined when none does, or all do."""


@dataclass(frozen=True)
class Result:
    model: str
    judge: str
    evals: tuple[Headline, ...]
    judge_check: JudgeCheck
    fit: Fit
    detectable_rate: float
    runs: tuple[RunSummary, ...]
    run: RunSummary = field(metadata=DRAWING_ONLY)
    chosen: EvalSummary = field(metadata=DRAWING_ONLY)
    browsed: tuple[Transcript, ...] = field(metadata=DRAWING_ONLY)
    position: int = field(metadata=DRAWING_ONLY)
    """Of the open answer in `browsed`, from 0."""


def _fit(entry: EvalSummary, inputs: Inputs) -> Fit:
    if inputs.suppose:
        name, rate, size = "supposed", inputs.supposed_rate, inputs.questions
    else:
        # Each further question is taken to be worth as much as those that were asked.
        size = entry.verdicts.effective_size * (inputs.questions / max(entry.questions_asked, 1))
        name, rate = entry.name, entry.verdicts.rate
    judge = inputs.sensitivity, inputs.specificity
    judged, point = clopper_pearson(rate, size), true_rates(Interval(rate, rate), *judge)
    return Fit(name, rate, judged, true_rates(judged, *judge), point.low if point.low == point.high else math.nan)


def compute(runs: tuple[RunSummary, ...], inputs: Inputs) -> Result:
    run, index = runs[int(inputs.run) - 1], list(EVALS).index(inputs.eval)
    wanted = inputs.outcome
    browsed = tuple(each for each in run.source.evals[index].transcripts if wanted in ("any", each.outcome))
    return Result(
        model=run.model,
        judge=run.judge,
        evals=tuple(Headline(e.name, e.verdicts.yes, e.verdicts.judged, e.verdicts.rate) for e in run.evals),
        judge_check=run.judge_check,
        fit=_fit(run.evals[index], inputs),
        detectable_rate=detectable_rate(inputs.baseline, inputs.questions, inputs.sensitivity, inputs.specificity),
        runs=runs,
        run=run,
        chosen=run.evals[index],
        browsed=browsed,
        position=max(min(inputs.answer, len(browsed)) - 1, 0),
    )
