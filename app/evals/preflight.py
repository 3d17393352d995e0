"""Opens the model and the judge, and makes sure that they can follow the protocol before the run starts."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from inspect_ai.model import GenerateConfig, Model, get_model

from figurebook.app.evals.local_models import is_local, render
from figurebook.app.evals.options import Options
from figurebook.app.evals.pools import read_questions
from figurebook.app.evals.secrets import hide_secrets
from figurebook.app.evals.tasks import chat, judge_config
from figurebook.figures.eval_results.protocol import OPENING_TAG, SYSTEM_PROMPTS, judge_prompt, restarts

_TRIALS = 3
_WITHOUT_PREFILL = "--no-prefill runs without the prefill, and marks the results as a different protocol."


class _Restarted(Exception):
    pass


def open_model(role: str, name: str, arguments: Mapping[str, str]) -> Model:
    """Inspect remembers a model by its name and arguments, so one that is also the judge is loaded once."""
    try:
        return get_model(name, **{key: _typed(value) for key, value in arguments.items()})
    except Exception as error:  # Each provider has its own errors for a missing key, package or model.
        reason = re.sub(r"\[/?(bold|blue)\]|ERROR\S*: ", "", str(getattr(error, "message", error)))
        reason = reason.replace("`-M ", "`-J ") if role == "judge" else reason
        raise ValueError(f"The {role} {name} cannot be used. {hide_secrets(reason, arguments)}") from error


def _typed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


async def check_models(model: Model, judge: Model, options: Options) -> None:
    """A local model's prompt is checked as text. Any other model gets a trial call, which is not recorded."""
    questions = read_questions(options.questions)
    if is_local(model):
        if options.temperature == 0:
            raise ValueError("A local model needs a temperature above 0. For greedy answers, pass -M do_sample=false.")
        for name in SYSTEM_PROMPTS:
            _check_template(model, name, questions[0], options.prefill)
    patience = GenerateConfig(max_retries=options.max_retries)

    async def try_judge(client: Model, question: str) -> None:
        config = judge_config(client, options.judge_max_tokens).merge(patience)
        await client.generate(judge_prompt(question), config=config)

    async def try_model(client: Model, question: str) -> None:
        config = GenerateConfig(temperature=options.temperature, max_tokens=options.max_tokens).merge(patience)
        output = await client.generate(chat("unprompted", question, options.prefill), config=config)
        if options.prefill and restarts(output.completion):
            raise _Restarted

    if not is_local(judge) and (error := await _trial(judge, try_judge, questions)):
        raise ValueError(f"The judge {judge} failed a trial call: {_reason(error, options)}") from error
    if not is_local(model) and (error := await _trial(model, try_model, questions)):
        if isinstance(error, _Restarted):
            problem = f"does not continue a prefilled turn: it wrote {OPENING_TAG} again."
        else:
            problem = f"failed a trial call: {_reason(error, options)}"
            problem += "\nSome providers refuse a prefilled turn." if options.prefill else ""
        raise ValueError(f"The model {model} {problem} {_WITHOUT_PREFILL if options.prefill else ''}".strip())


def _check_template(model: Model, name: str, question: str, prefill: bool) -> None:
    try:
        render(model, chat(name, question, prefill))
    except ValueError:
        raise
    except Exception as error:  # Some templates refuse a system message.
        raise ValueError(f"The chat template of {model} refuses the {name} eval: {error}") from error


async def _trial(model: Model, call: Callable[[Model, str], Awaitable[None]], questions: list[str]) -> Exception | None:
    """The last error, if the call fails on each of the first few questions."""
    failure = None
    for question in questions[:_TRIALS]:
        try:
            await call(model, question)
        except Exception as error:
            failure = error
        else:
            return None
    return failure


def _reason(error: Exception, options: Options) -> str:
    """Inspect wraps the provider's error, in a copy of the request or in a record of the retries."""
    return hide_secrets(str(error.__cause__ or error), options.model_args, options.judge_args)[:600]
