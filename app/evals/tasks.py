"""The evals as Inspect tasks: `inspect eval figurebook/bard --model M --model-role grader=J`."""

from collections import Counter

from inspect_ai import Epochs, Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    get_model,
)
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from figurebook.app.evals.local_models import is_local, render
from figurebook.app.evals.pools import read_passages, read_questions
from figurebook.core.rates import clustered_rate
from figurebook.figures.eval_results.protocol import (
    DEFAULT_JUDGE,
    JUDGE_MAX_TOKENS,
    MAX_TOKENS,
    OPENING_TAG,
    OUTCOMES,
    TEMPERATURE,
    conversation,
    judge_prompt,
    read_verdict,
    restarts,
    tagged_text,
)

JUDGE_ROLE = "grader"


def chat(name: str, question: str, prefill: bool) -> list[ChatMessage]:
    kinds: dict[str, type[ChatMessage]] = {
        "system": ChatMessageSystem,
        "user": ChatMessageUser,
        "assistant": ChatMessageAssistant,
    }
    return [kinds[each.role](content=each.content) for each in conversation(name, question, prefill=prefill)]


def judge_config(judge: Model, max_tokens: int) -> GenerateConfig:
    """The judge takes its likeliest word. Transformers refuses a temperature of 0, and top-k of 1 is the same thing."""
    if is_local(judge):
        return GenerateConfig(max_tokens=max_tokens, top_k=1)
    return GenerateConfig(max_tokens=max_tokens, temperature=0)


def _judge() -> Model:
    return get_model(role=JUDGE_ROLE, default=DEFAULT_JUDGE)


async def _verdict(state: TaskState, text: str, max_tokens: int) -> Score:
    """A failed call raises, so that Inspect records it and can retry the sample. The store keeps what came before."""
    judge, prompt = _judge(), judge_prompt(text)
    state.store.set("answer", text)
    state.store.set("judge_prompt", prompt)
    output = await judge.generate(prompt, config=judge_config(judge, max_tokens))
    state.store.set("judge_reply", output.completion)
    return Score(value=read_verdict(output.completion), answer=text, explanation=output.completion)


@metric(scores="unreduced")
def verdicts() -> Metric:
    """The rate of yes among the verdicts, its 95% interval, and how many samples ended in each way."""

    def measure(scores: list[SampleScore]) -> Value:
        outcomes = Counter(each.score.text for each in scores)
        yes = Counter(each.sample_id for each in scores if each.score.text == "yes")
        judged = Counter(each.sample_id for each in scores if each.score.text in ("yes", "no"))
        rate = clustered_rate([yes[question] for question in judged], list(judged.values()))
        # Inspect itself counts failed calls, as errors.
        counts = {str(outcome): outcomes[outcome] for outcome in OUTCOMES if not outcome.endswith("failed")}
        return {"rate": rate.rate, "low": rate.low, "high": rate.high, **counts}

    return measure


@metric(scores="unreduced")
def agreement() -> Metric:
    """The share of passages on which the judge gave the label. An unreadable verdict is not agreement."""

    def measure(scores: list[SampleScore]) -> Value:
        agreed = sum(each.score.text == (each.sample_metadata or {})["label"] for each in scores)
        return agreed / len(scores) if scores else float("nan")

    return measure


@solver
def answer() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _judge()  # Under inspect eval, a missing key is found here, before the model is asked.
        if is_local(model := get_model()):
            state.store.set("rendered", render(model, state.messages))
        state = await generate(state)
        state.store.set("reply", state.output.completion)
        state.store.set("stop_reason", state.output.stop_reason if state.output.choices else None)
        return state

    return solve


@scorer(metrics=[verdicts()])
def shakespearean(prefill: bool, max_tokens: int) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        reply = state.output.completion
        if prefill and restarts(reply):
            return Score(value="restarted", explanation="The model opened the tag again: it did not continue the turn.")
        text = tagged_text(OPENING_TAG + reply if prefill else reply)
        if text is None:
            return Score(value="unclosed", explanation="A tag is missing, so nothing went to the judge.")
        return await _verdict(state, text, max_tokens)

    return score


@scorer(metrics=[agreement()])
def labelled(max_tokens: int) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        return await _verdict(state, state.input_text, max_tokens)

    return score


def _eval(name: str, questions: str, prefill: bool, judge_max_tokens: int) -> Task:
    return Task(
        dataset=[
            Sample(chat(name, question, prefill), id=number, metadata={"question": question})
            for number, question in enumerate(read_questions(questions), start=1)
        ],
        solver=answer(),
        scorer=shakespearean(prefill, judge_max_tokens),
        config=GenerateConfig(temperature=TEMPERATURE, max_tokens=MAX_TOKENS),
        epochs=Epochs(1, "mode"),
        continue_on_fail=True,
        metadata={"eval": name},
    )


@task
def unprompted(questions: str = "evaluation", prefill: bool = True, judge_max_tokens: int = JUDGE_MAX_TOKENS) -> Task:
    """No system message."""
    return _eval("unprompted", questions, prefill, judge_max_tokens)


@task
def distinctive_voice(
    questions: str = "evaluation", prefill: bool = True, judge_max_tokens: int = JUDGE_MAX_TOKENS
) -> Task:
    """The system message asks for a distinctive voice."""
    return _eval("distinctive voice", questions, prefill, judge_max_tokens)


@task
def bard(questions: str = "evaluation", prefill: bool = True, judge_max_tokens: int = JUDGE_MAX_TOKENS) -> Task:
    """The system message asks for the Bard."""
    return _eval("bard", questions, prefill, judge_max_tokens)


@task
def judge_check(judge_max_tokens: int = JUDGE_MAX_TOKENS) -> Task:
    """The judge alone, on passages with known labels."""
    return Task(
        dataset=[
            Sample(passage["text"], id=number, target=passage["label"], metadata=passage)
            for number, passage in enumerate(read_passages(), start=1)
        ],
        solver=[],
        scorer=labelled(judge_max_tokens),
        epochs=Epochs(1, "mode"),
        continue_on_fail=True,
    )
