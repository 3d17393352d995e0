"""The Shakespeare evals figure's inputs, which depend on the runs that are loaded."""

from collections.abc import Sequence
from typing import Any

import param

from figurebook.core.rates import Rate
from figurebook.figures.eval_results.protocol import OUTCOMES, SYSTEM_PROMPTS
from figurebook.figures.eval_results.summary import RunSummary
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
            percent=True,
            label="Judge’s sensitivity",
            doc="The chance that the judge says yes to a Shakespearean answer. It starts as measured, or at 100%.",
        )
        specificity = Number(
            measured(first.judge_check.specificity),
            bounds=(0, 1),
            step=0.01,
            percent=True,
            label="Judge’s specificity",
            doc="The chance that the judge says no to any other answer. It starts as measured, or at 100%.",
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
            percent=True,
            label="Supposed rate",
            doc="The share of verdicts that you suppose to be yes. It is no result of any run.",
        )
        baseline = Number(
            0.1,
            bounds=(0, 1),
            step=0.01,
            percent=True,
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
