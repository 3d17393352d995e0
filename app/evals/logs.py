"""Reads the samples in Inspect's logs into the records of a results file."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

from inspect_ai.event import ModelEvent
from inspect_ai.log import EvalSample, list_eval_logs, read_eval_log

from figurebook.figures.eval_results import Eval, Passage, Transcript
from figurebook.figures.eval_results.protocol import SYSTEM_PROMPTS, Message, Outcome

_JUDGE_CHECK = "judge check"
_LONGEST_ERROR = 600


def read_samples(log_dir: Path, clean: Callable[[str], str]) -> tuple[tuple[Eval, ...], tuple[Passage, ...]]:
    """The latest attempt at each sample that ran to an end. `clean` takes the secrets out of an error's text."""
    latest: dict[str, dict[tuple[int, int], EvalSample]] = {name: {} for name in (*SYSTEM_PROMPTS, _JUDGE_CHECK)}
    for info in sorted(list_eval_logs(str(log_dir)), key=lambda info: info.mtime or 0):
        log = read_eval_log(info, resolve_attachments=True)
        finished = {(int(each.id), each.epoch): each for each in log.samples or () if _is_finished(each)}
        latest[(log.eval.metadata or {}).get("eval", _JUDGE_CHECK)].update(finished)
    ordered = {name: [samples[key] for key in sorted(samples)] for name, samples in latest.items()}
    return (
        tuple(Eval(name, tuple(_transcript(each, clean) for each in ordered[name])) for name in SYSTEM_PROMPTS),
        tuple(_passage(each, clean) for each in ordered[_JUDGE_CHECK]),
    )


def _is_finished(sample: EvalSample) -> bool:
    """Inspect logs an interrupted sample as an error, but no call failed."""
    return bool(sample.scores) or (sample.error is not None and not sample.error.message.startswith("CancelledError"))


def _outcome(sample: EvalSample) -> Outcome:
    if sample.scores:
        return cast(Outcome, next(iter(sample.scores.values())).text)
    return "judge_failed" if "judge_prompt" in sample.store else "model_failed"


def _error(sample: EvalSample, clean: Callable[[str], str]) -> str | None:
    """The provider's own words if there are any: the sample's error starts with a copy of the whole request."""
    if sample.error is None:
        return None
    calls = [event for event in sample.events if isinstance(event, ModelEvent)]
    return clean((calls[-1].error if calls else None) or sample.error.message)[:_LONGEST_ERROR]


def _transcript(sample: EvalSample, clean: Callable[[str], str]) -> Transcript:
    assert not isinstance(sample.input, str)
    return Transcript(
        question=sample.metadata["question"],
        repeat=sample.epoch,
        messages=tuple(Message(message.role, message.text) for message in sample.input),
        rendered=sample.store.get("rendered"),
        reply=sample.store.get("reply"),
        stop_reason=sample.store.get("stop_reason"),
        answer=sample.store.get("answer"),
        judge_prompt=sample.store.get("judge_prompt"),
        judge_reply=sample.store.get("judge_reply"),
        outcome=_outcome(sample),
        error=_error(sample, clean),
    )


def _passage(sample: EvalSample, clean: Callable[[str], str]) -> Passage:
    return Passage(
        text=sample.metadata["text"],
        kind=sample.metadata["kind"],
        label=sample.metadata["label"],
        judge_reply=sample.store.get("judge_reply"),
        outcome=_outcome(sample),
        error=_error(sample, clean),
    )
