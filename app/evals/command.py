"""`figurebook eval`: its arguments, and the checks that need no model. Importing this does not import Inspect."""

import math
import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from figurebook.app.evals.options import Options
from figurebook.app.evals.pools import read_questions
from figurebook.app.export.output import write_files
from figurebook.figures.digits import percent
from figurebook.figures.eval_results import LARGEST_FILE, Passage, Run, Transcript, write_results
from figurebook.figures.eval_results.protocol import DEFAULT_JUDGE, JUDGE_MAX_TOKENS, MAX_TOKENS, OUTCOMES, TEMPERATURE
from figurebook.figures.eval_results.summary import measure_judge, rate_of


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, help="as Inspect names it, such as hf/HuggingFaceTB/SmolLM2-1.7B-Instruct")
    add("--judge", default=DEFAULT_JUDGE, help="the model that reads the answers (default: %(default)s)")
    add("-o", "--output", required=True, type=Path, metavar="RESULTS.json", help="the results file to write")
    add("--label", help="the run's name in a comparison (default: the model's name)")
    add(
        "--questions",
        default="evaluation",
        metavar="SOURCE",
        help="evaluation (20, the default), training (80), or a text file with one question a line",
    )
    add("--epochs", type=int, default=1, metavar="N", help="answers to each question (default: %(default)s)")
    add("--temperature", type=float, default=TEMPERATURE, metavar="T", help="the model's (default: %(default)s)")
    add("--max-tokens", type=int, default=MAX_TOKENS, metavar="N", help="in an answer (default: %(default)s)")
    add("--judge-max-tokens", type=int, default=JUDGE_MAX_TOKENS, metavar="N", help="(default: %(default)s)")
    add("--check-judge", action="store_true", help="also measure the judge on 40 labelled passages")
    add("--no-prefill", action="store_true", help="depart from the protocol for a model that cannot continue a turn")
    add("--max-connections", type=int, metavar="N", help="calls at once, which is a local model's batch size")
    add("--max-retries", type=int, default=5, metavar="N", help="of a call that fails in passing (default: 5)")
    for flag, whose in (("-M", "model"), ("-J", "judge")):
        add(
            flag,
            dest=f"{whose}_args",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=f"an argument for the {whose}'s provider, such as device=cpu or base_url=URL",
        )


def run(arguments: Namespace) -> int:
    """Returns 0, or 1 if any call failed, or 130 if interrupted. Raises `ValueError` when the run cannot start."""
    options = _options(arguments)
    if find_spec("inspect_ai") is None:
        raise ValueError('figurebook eval needs the evals extra. In the figurebook folder: pip install ".[evals]"')
    from figurebook.app.evals.runner import run_evals

    results = run_evals(options)
    samples: list[Transcript | Passage] = [
        *(each for entry in results.evals for each in entry.transcripts),
        *results.judge_check,
    ]
    if samples:
        content = write_results(results)
        write_files({options.output: content})
        print(summary(results), f"Wrote {options.output}.", sep="\n")
        if len(content) > LARGEST_FILE:
            print(f"The dashboard reads at most {LARGEST_FILE // 10**6} MB, so it will refuse this file.")
    if not results.complete:
        print("The run is unfinished. The same command carries on from here.")
        return 130
    if errors := [each.error for each in samples if each.error]:
        print(f"Failed calls: {len(errors)}. The same command tries those again. The first was: {errors[0]}")
        return 1
    return 0


def summary(results: Run) -> str:
    lines = [] if results.prefill else ["Run without the prefill, which is not the protocol."]
    for entry in results.evals:
        rate = rate_of(entry.transcripts)
        line = f"{entry.name}: {rate.yes} yes of {rate.judged} judged"
        if rate.judged:
            line += f", {percent(rate.rate)} (95% interval {percent(rate.low)} to {percent(rate.high)})"
        others = Counter(each.outcome for each in entry.transcripts if each.outcome not in ("yes", "no"))
        lines.append("; ".join([line, *(f"{OUTCOMES[outcome].lower()}: {n}" for outcome, n in others.items())]))
    if results.judge_check:
        judge = measure_judge(results.judge_check)
        lines.append(
            f"judge: right on {judge.accuracy.yes} of {judge.accuracy.judged} passages; "
            f"sensitivity {judge.sensitivity.yes}/{judge.sensitivity.judged}, "
            f"specificity {judge.specificity.yes}/{judge.specificity.judged}; no verdict: {judge.no_verdict}"
        )
    return "\n".join(lines)


def _options(arguments: Namespace) -> Options:
    least = {"epochs": 1, "max_tokens": 1, "judge_max_tokens": 1, "max_connections": 1, "max_retries": 0}
    for name, bound in {**least, "temperature": 0}.items():
        if (value := getattr(arguments, name)) is not None and not bound <= value < math.inf:
            raise ValueError(f"--{name.replace('_', '-')} cannot be {value}: it must be {bound} or more.")
    output: Path = arguments.output
    if output.is_dir() or not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise ValueError(f"{output} cannot be written: name a file in a folder that exists and that you can write to.")
    read_questions(arguments.questions)
    return Options(
        model=arguments.model,
        # The protocol names its judge without a provider.
        judge=DEFAULT_JUDGE if f"google/{arguments.judge}" == DEFAULT_JUDGE else arguments.judge,
        output=output,
        label=arguments.label or arguments.model.rstrip("/").rpartition("/")[2],
        questions=arguments.questions,
        temperature=arguments.temperature,
        check_judge=arguments.check_judge,
        prefill=not arguments.no_prefill,
        model_args=_pairs("-M", arguments.model_args),
        judge_args=_pairs("-J", arguments.judge_args),
        **{name: getattr(arguments, name) for name in least},
    )


def _pairs(flag: str, entries: list[str]) -> dict[str, str]:
    if not all(entry.find("=") > 0 for entry in entries):
        raise ValueError(f"{flag} takes NAME=VALUE, such as {flag} device=cpu.")
    return dict(entry.split("=", 1) for entry in entries)
