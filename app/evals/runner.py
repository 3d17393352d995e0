"""Runs the evals as an Inspect eval set, which retries, logs and resumes them."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import anyio
from dotenv import find_dotenv, load_dotenv
from inspect_ai import eval_set, task_with
from inspect_ai.model import Model

from figurebook.app.evals import tasks
from figurebook.app.evals.logs import read_samples
from figurebook.app.evals.options import Options
from figurebook.app.evals.pools import POOLS, read_passages, read_questions
from figurebook.app.evals.preflight import check_models, open_model
from figurebook.app.evals.secrets import hide_secrets, public_arguments
from figurebook.figures.eval_results import Run, Setting
from figurebook.figures.eval_results.protocol import JUDGE_TEMPLATE, SYSTEM_PROMPTS, USER_TEMPLATE


def run_evals(options: Options) -> Run:
    """Every finished sample, including those of an earlier run of the same command. Ctrl-C gives an incomplete run."""
    # Inspect reads keys from .env too, but only once an eval has started.
    load_dotenv(find_dotenv(usecwd=True))
    judge = open_model("judge", options.judge, options.judge_args)
    model = open_model("model", options.model, options.model_args)
    anyio.run(check_models, model, judge, options)

    questions = read_questions(options.questions)
    log_dir = _log_dir(options, questions, model, judge)
    if log_dir.exists():
        print(f"Reusing the finished samples in {log_dir}. Delete that folder to start afresh.")
    # Inspect logs a provider's errors as they came, and one may quote the key.
    log_dir.parent.mkdir(mode=0o700, exist_ok=True)
    (log_dir.parent / ".gitignore").write_text("*\n")
    chosen = [
        task_with(make(options.questions, options.prefill, options.judge_max_tokens), epochs=options.epochs)
        for make in (tasks.unprompted, tasks.distinctive_voice, tasks.bard)
    ]
    if options.check_judge:
        chosen.append(tasks.judge_check(options.judge_max_tokens))
    with suppress(KeyboardInterrupt):
        eval_set(
            chosen,
            log_dir=str(log_dir),
            model=model,
            model_roles={tasks.JUDGE_ROLE: judge},
            temperature=options.temperature,
            max_tokens=options.max_tokens,
            max_connections=options.max_connections,
            max_retries=options.max_retries,
            retry_attempts=1,
            log_buffer=1,
            log_dir_allow_dirty=True,
            ctl_server=False,
        )

    evals, passages = read_samples(log_dir, lambda text: hide_secrets(text, options.model_args, options.judge_args))
    return Run(
        label=options.label,
        model=options.model,
        judge=options.judge,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        complete=all(len(entry.transcripts) == len(questions) * options.epochs for entry in evals)
        and (not options.check_judge or len(passages) == len(read_passages())),
        prefill=options.prefill,
        settings={
            **_settings(options, judge),
            "figurebook": version("figurebook"),
            "inspect_ai": version("inspect_ai"),
        },
        evals=evals,
        judge_check=passages,
    )


def _settings(options: Options, judge: Model) -> dict[str, Setting]:
    judging = tasks.judge_config(judge, options.judge_max_tokens).model_dump(exclude_none=True)
    return {
        "questions": options.questions if options.questions in POOLS else Path(options.questions).name,
        "epochs": options.epochs,
        "temperature": options.temperature,
        "max_tokens": options.max_tokens,
        **{f"judge_{name}": value for name, value in judging.items()},
        **{f"model.{name}": value for name, value in public_arguments(options.model_args).items()},
        **{f"judge.{name}": value for name, value in public_arguments(options.judge_args).items()},
    }


def _log_dir(options: Options, questions: list[str], model: Model, judge: Model) -> Path:
    """A folder for each set of things that can change an answer or a verdict, so that resuming never mixes two."""
    identity = [
        [str(model), model.api.base_url, str(judge), judge.api.base_url],
        [options.questions, questions, options.prefill, _settings(options, judge)],
        [SYSTEM_PROMPTS, USER_TEMPLATE, JUDGE_TEMPLATE],
    ]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:10]
    return options.output.with_name(f"{options.output.stem}-logs") / digest
