"""Counts a run's verdicts. A sample with no verdict is in no rate."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from figurebook.core.rates import Rate, clustered_rate
from figurebook.figures.eval_results import Passage, Run, Transcript
from figurebook.figures.eval_results.protocol import OUTCOMES, Outcome
from figurebook.figures.figure import DRAWING_ONLY, INLINE


@dataclass(frozen=True)
class JudgeCheck:
    """In each rate, `yes` counts the verdicts that agree with the passage's label."""

    accuracy: Rate
    sensitivity: Rate
    specificity: Rate
    no_verdict: int


def counts_by_question(transcripts: Sequence[Transcript]) -> tuple[list[int], list[int]]:
    """How many verdicts were yes, and how many there were."""
    yes = Counter(each.question for each in transcripts if each.outcome == "yes")
    judged = Counter(each.question for each in transcripts if each.outcome in ("yes", "no"))
    return [yes[question] for question in judged], list(judged.values())


def rate_of(transcripts: Sequence[Transcript]) -> Rate:
    return clustered_rate(*counts_by_question(transcripts))


def measure_judge(passages: Sequence[Passage]) -> JudgeCheck:
    judged = [each for each in passages if each.outcome in ("yes", "no")]

    def agreement(*labels: str) -> Rate:
        right = [int(each.outcome == each.label) for each in judged if each.label in labels]
        return clustered_rate(right, [1] * len(right))

    return JudgeCheck(agreement("yes", "no"), agreement("yes"), agreement("no"), len(passages) - len(judged))


@dataclass(frozen=True)
class EvalSummary:
    name: str
    verdicts: Rate = field(metadata=INLINE)
    samples: int
    questions_asked: int
    outcomes: Mapping[Outcome, int]


@dataclass(frozen=True)
class RunSummary:
    label: str
    model: str
    judge: str
    complete: bool
    prefill: bool
    evals: tuple[EvalSummary, ...]
    judge_check: JudgeCheck
    questions: frozenset[str] = field(metadata=DRAWING_ONLY)
    source: Run = field(metadata=DRAWING_ONLY)


def summarise(run: Run) -> RunSummary:
    evals = tuple(
        EvalSummary(
            entry.name,
            rate_of(entry.transcripts),
            len(entry.transcripts),
            len({each.question for each in entry.transcripts}),
            {outcome: sum(each.outcome == outcome for each in entry.transcripts) for outcome in OUTCOMES},
        )
        for entry in run.evals
    )
    check = measure_judge(run.judge_check)
    questions = frozenset(each.question for entry in run.evals for each in entry.transcripts)
    return RunSummary(run.label, run.model, run.judge, run.complete, run.prefill, evals, check, questions, run)
