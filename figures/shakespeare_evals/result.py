"""What the Shakespeare evals figure computes from the runs that are loaded."""

import math
from dataclasses import dataclass, field

from figurebook.core.rates import Interval, clopper_pearson, detectable_rate, true_rates
from figurebook.figures.eval_results import Transcript
from figurebook.figures.eval_results.summary import EvalSummary, JudgeCheck, RunSummary
from figurebook.figures.figure import DRAWING_ONLY
from figurebook.figures.shakespeare_evals.inputs import EVALS, Inputs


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
    is_filtered: bool = field(metadata=DRAWING_ONLY)
    """Then how many answers are browsed gives a count of verdicts away."""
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
        is_filtered=wanted != "any",
        position=max(min(inputs.answer, len(browsed)) - 1, 0),
    )
