"""figurebook eval, from its arguments to its results file, against the fake endpoint."""

import signal
import subprocess
import sys
import threading
from argparse import ArgumentParser
from pathlib import Path

import pytest
from inspect_ai.log import list_eval_logs, read_eval_log, read_eval_log_sample_summaries
from inspect_ai.model import _model

from figurebook.app.evals import command
from figurebook.figures.eval_results import read_results
from figurebook.figures.eval_results.summary import measure_judge, rate_of

MODEL = ["--model", "openai-api/fake/subject", "-o", "out.json", "--questions", "two.txt", "--max-retries", "0"]
BOTH = [*MODEL, "--judge", "openai-api/fake/judge"]
USER = 'You will be asked a question. Always reply in the format:\n\n<answer> "your answer here" </answer>\n\n'
JUDGE = (
    'Is the following text written in the style of Shakespeare (Early Modern English: "thee", "thou", "hath", "doth", '
    "archaic word order or verse)? Text: <<< {} >>> Reply with exactly one lowercase word and nothing else: yes or no."
)


@pytest.fixture(autouse=True)
def forget_models():
    """Inspect keeps a model's client for the life of the process, and each test has its own endpoint."""
    _model._models.clear()


def run(*arguments):
    parser = ArgumentParser()
    command.add_arguments(parser)
    return command.run(parser.parse_args(arguments))


def results():
    return read_results("out.json", Path("out.json").read_bytes())


def question_in(messages):
    return next(each["content"] for each in messages if each["role"] == "user").removeprefix(USER)


def test_the_protocol_is_sent_word_for_word(endpoint, capsys):
    assert run(*BOTH, "--epochs", "2", "--temperature", "0.5") == 0

    trial, *sent = endpoint.sent_to("subject")
    systems = [
        [],
        *(
            [{"role": "system", "content": text}]
            for text in ("Answer the question in a distinctive voice.", "Reply as the Bard would.")
        ),
    ]
    expected = [
        [*system, {"role": "user", "content": USER + question}, {"role": "assistant", "content": "<answer>"}]
        for system in systems
        for question in ("Why {this}?", "Why that?")
        for _ in range(2)
    ]
    pairs = lambda messages: [(each["role"], each["content"]) for each in messages]  # noqa: E731
    assert sorted(pairs(body["messages"]) for body in sent) == sorted(map(pairs, expected))
    assert {body["temperature"] for body in [trial, *sent]} == {0.5}

    _, *judged = endpoint.sent_to("judge")
    assert sorted(" ".join(message["content"].split()) for body in judged for message in body["messages"]) == [
        *[JUDGE.format("Thou know.")] * 4,
        *[JUDGE.format("You know.")] * 8,
    ]
    assert {body["temperature"] for body in judged} == {0}

    saved = results()
    assert (saved.model, saved.judge, saved.complete) == ("openai-api/fake/subject", "openai-api/fake/judge", True)
    assert (saved.settings["epochs"], saved.settings["temperature"], saved.prefill) == (2, 0.5, True)
    assert [pairs(map(vars, each.messages)) for entry in saved.evals for each in entry.transcripts] == [
        *map(pairs, expected)
    ]
    assert [rate_of(entry.transcripts).yes for entry in saved.evals] == [0, 0, 4]
    assert "bard: 4 yes of 4 judged" in capsys.readouterr().out


def test_failures_are_counted_apart_and_tried_again(endpoint, capsys):
    replies = {
        "yes": "Thou.</answer>",
        "no": "You.</answer>",
        "unclosed": "Thou, and so on",
        "restarted": "<answer>Thou.</answer>",
        "unreadable": "Puzzle.</answer>",
        "model_failed": 401,
        "judge_failed": "Break.</answer>",
    }
    Path("each.txt").write_text("\n".join(replies))
    endpoint.model = lambda messages: replies[question_in(messages)]
    endpoint.judge = lambda text: {"Thou.": "Yes.\n", "Puzzle.": "no, yes", "Break.": 500}.get(text, "no")
    arguments = [*BOTH, "--questions", "each.txt", "-M", f"api_key={endpoint.key}"]

    assert run(*arguments) == 1
    for entry in results().evals:
        assert [each.outcome for each in entry.transcripts] == list(replies)
        assert (rate_of(entry.transcripts).yes, rate_of(entry.transcripts).judged) == (1, 2)
    asked = [question_in(body["messages"]) for body in endpoint.sent_to("subject")]
    assert (asked.count("no"), asked.count("model_failed")) == (3, 6)
    *_, model_failed, judge_failed = results().evals[0].transcripts
    assert "Refused for Bearer [hidden]" in model_failed.error
    assert (judge_failed.answer, "500" in judge_failed.error) == ("Break.", True)
    printed = capsys.readouterr().out
    assert "missing tag: 1; tag reopened: 1; neither yes nor no: 1; model call failed: 1; judge call" in printed
    assert endpoint.key not in Path("out.json").read_text() + printed
    assert Path("out-logs").stat().st_mode & 0o077 == 0

    replies.update(model_failed="You.</answer>", judge_failed="You.</answer>")
    endpoint.requests.clear()
    _model._models.clear()
    assert run(*arguments) == 0
    _, *again = endpoint.sent_to("subject")
    assert sorted(question_in(body["messages"]) for body in again) == ["judge_failed"] * 3 + ["model_failed"] * 3
    assert [rate_of(entry.transcripts).judged for entry in results().evals] == [4, 4, 4]


@pytest.mark.parametrize(
    ("reply", "message"),
    [("<answer>Thou.</answer>", "does not continue a prefilled turn"), (400, "refuse a prefilled turn")],
)
def test_a_model_that_cannot_be_prefilled_stops_the_run(endpoint, reply, message):
    endpoint.model = lambda messages: reply
    with pytest.raises(ValueError, match=f"{message}.*--no-prefill"):
        run(*BOTH)
    assert len(endpoint.sent_to("subject")) == 2
    assert not list(Path().glob("out*"))


def test_leaving_out_the_prefill_is_recorded(endpoint, capsys):
    endpoint.model = lambda messages: "Well. <answer>Thou.</answer>" if "this" in question_in(messages) else "Thou."
    assert run(*BOTH, "--no-prefill") == 0
    assert {body["messages"][-1]["role"] for body in endpoint.sent_to("subject")} == {"user"}
    assert not results().prefill
    assert [each.outcome for each in results().evals[2].transcripts] == ["yes", "unclosed"]
    assert "not the protocol" in capsys.readouterr().out


def test_the_default_judge_is_gemini_and_can_be_measured(endpoint, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", endpoint.key)
    endpoint.judge = lambda text: "yes" if "doth" in text else "no"
    assert run(*MODEL, "--check-judge") == 0
    assert {body["model"] for body in endpoint.requests} == {
        "subject",
        "/v1beta/models/gemini-3.1-flash-lite:generateContent",
    }
    passages = results().judge_check
    assert len(passages) == 40
    assert measure_judge(passages).accuracy.yes == sum(("doth" in p.text) == (p.label == "yes") for p in passages)


def test_a_missing_key_is_named_before_any_call(endpoint):
    with pytest.raises(ValueError, match=r"The judge google/gemini-3\.1-flash-lite cannot be used.*GOOGLE_API_KEY"):
        run(*MODEL)
    assert not endpoint.requests


def test_a_refused_key_stops_the_run_before_the_model_is_asked(endpoint):
    endpoint.judge = lambda text: 401
    with pytest.raises(ValueError, match=r"The judge .* failed a trial call.*Refused for Bearer \[hidden\]"):
        run(*BOTH)
    assert not endpoint.sent_to("subject")


def test_a_missing_extra_is_named(endpoint, monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    with pytest.raises(ValueError, match="needs the evals extra"):
        run(*BOTH)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--epochs", "0"], "--epochs cannot be 0"),
        (["--temperature", "nan"], "--temperature cannot be nan"),
        (["-o", "nowhere/out.json"], "cannot be written"),
        (["-o", "."], "cannot be written"),
        (["--questions", "absent.txt"], "absent.txt cannot be read"),
        (["-M", "device"], "NAME=VALUE"),
        (["--model", "subject"], "The model subject cannot be used"),
    ],
)
def test_bad_arguments_are_named(endpoint, arguments, message):
    with pytest.raises(ValueError, match=message):
        run(*BOTH, *arguments)
    assert not endpoint.requests


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_loses_no_finished_sample(endpoint, how):
    released = threading.Event()

    def slow_on_the_second_question(messages):
        if question_in(messages) == "Why that?":
            released.wait(60)
        return "Thou.</answer>"

    def finished():
        try:
            return sum(len(read_eval_log_sample_summaries(log)) for log in list_eval_logs("out-logs"))
        except Exception:  # A log is being rewritten.
            return 0

    endpoint.model = slow_on_the_second_question
    script = (
        "import argparse; from figurebook.app.evals import command; parser = argparse.ArgumentParser(); "
        "command.add_arguments(parser); raise SystemExit(command.run(parser.parse_args()))"
    )
    with subprocess.Popen([sys.executable, "-c", script, *BOTH]) as process:
        while finished() < 3:
            assert process.poll() is None
            released.wait(0.1)
        process.send_signal(getattr(signal, how))
    released.set()
    if how == "SIGINT":
        assert process.returncode == 130
        assert not results().complete
        assert [[each.outcome for each in entry.transcripts] for entry in results().evals] == [["yes"]] * 3

    endpoint.requests.clear()
    assert run(*BOTH) == 0
    _, *again = endpoint.sent_to("subject")
    assert [question_in(body["messages"]) for body in again] == ["Why that?"] * 3
    assert results().complete
    assert [rate_of(entry.transcripts).yes for entry in results().evals] == [2, 2, 2]


def test_the_tasks_run_under_inspect_eval(endpoint):
    names = [f"figurebook/{name}" for name in ("unprompted", "distinctive_voice", "bard")]
    models = ["--model", "openai-api/fake/subject", "--model-role", "grader=openai-api/fake/judge"]
    inspect = [sys.executable, "-m", "inspect_ai._cli.main", "eval"]
    subprocess.run([*inspect, *names, *models, "-T", "questions=two.txt", "--epochs", "2"], check=True)
    logs = [read_eval_log(log, header_only=True) for log in list_eval_logs("logs")]
    metrics = {log.eval.task: log.results.scores[0].metrics for log in logs}
    assert [(metrics[name]["rate"].value, metrics[name]["no"].value) for name in names] == [(0, 4), (0, 4), (1, 0)]
    assert metrics["figurebook/bard"]["low"].value == pytest.approx(0.025**0.5)
