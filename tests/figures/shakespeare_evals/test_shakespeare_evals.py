import json
import math
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from figurebook.app.pages.figure import figure_markup
from figurebook.app.state.inputs import read_state
from figurebook.app.state.results import describe
from figurebook.app.state.view import read_view
from figurebook.core.rates import Interval, judged_rate
from figurebook.figures.eval_results import Eval, read_results
from figurebook.figures.eval_results.protocol import OPENING_TAG, conversation, judge_prompt, read_verdict, tagged_text
from figurebook.figures.shakespeare_evals import FIGURE, MOST_RUNS, figure_for

SHIPPED = (files("figurebook.figures.shakespeare_evals") / "data" / "smollm2-1.7b.json").read_bytes()
SMALL = read_results("small.json", (Path(__file__).parents[2] / "data" / "eval-results-v1.json").read_bytes())


def state(figure=FIGURE, **texts):
    return read_state(figure, {name: str(value) for name, value in texts.items()}).checked()


def panel(shown, name):
    return next(each for each in shown.scene().panels if each.name == name)


def marks(shown, chart, name):
    return [mark for mark in panel(shown, chart).marks if getattr(mark, "name", "") == name]


def width(preset):
    fitting = state(preset=preset).result.fit.true_rates
    return fitting.high - fitting.low


def test_the_headline_counts_are_those_in_the_shipped_file():
    expected = []
    for entry in json.loads(SHIPPED)["evals"]:
        counts = Counter(each["outcome"] for each in entry["transcripts"])
        yes, judged = counts["yes"], counts["yes"] + counts["no"]
        expected.append({"name": entry["name"], "yes": yes, "judged": judged, "rate": yes / judged})
    assert describe(state())["results"]["evals"] == expected


def test_the_shipped_run_followed_the_protocol_as_it_now_stands():
    run = read_results("shipped", SHIPPED)
    assert (run.complete, run.prefill, len(run.judge_check)) == (True, True, 40)
    for entry in run.evals:
        assert len({each.question for each in entry.transcripts}) == 20
        for each in entry.transcripts:
            assert each.messages == conversation(entry.name, each.question)
            assert each.rendered.endswith("<|im_start|>assistant\n<answer>")
            if each.judge_reply is not None:
                assert each.judge_prompt == judge_prompt(tagged_text(OPENING_TAG + each.reply))
                assert each.outcome == read_verdict(each.judge_reply)


def test_the_controls_start_at_the_run_as_it_was():
    start = state(preset="as-run")
    rate, check = start.result.chosen.verdicts, start.result.judge_check
    assert start.result.fit.judged_rates == Interval(rate.low, rate.high)
    assert (start.inputs.sensitivity, start.inputs.specificity) == pytest.approx(
        (check.sensitivity.rate, check.specificity.rate), abs=5e-4
    )


def test_each_preset_makes_its_point():
    assert state(preset="twenty-questions").result.detectable_rate - 0.1 > 0.4
    assert width("more-questions") / width("twenty-questions") == pytest.approx(1 / 3, abs=0.03)
    assert state(preset="misses-half").result.fit.true_rate == 0.6
    assert width("misses-half") == pytest.approx(2 * width("more-questions"))
    assert state(preset="false-alarms").result.fit.true_rate == 0
    assert width("coin-flip") == 1
    assert math.isnan(state(preset="coin-flip").result.detectable_rate)


def test_the_pictures_agree_with_the_numbers():
    shown = state(preset="more-questions", sensitivity=0.9, specificity=0.85)
    fit = shown.result.fit
    (bar,), (curve,) = marks(shown, "fit", "True rates that fit"), marks(shown, "power", "This judge")
    assert [judged_rate(end, 0.9, 0.85) for end in bar.x] == pytest.approx(
        [fit.judged_rates.low, fit.judged_rates.high]
    )
    assert np.interp(shown.result.detectable_rate, curve.x, curve.y) == pytest.approx(0.8, abs=0.005)


def test_a_rate_that_the_judge_could_not_give_has_no_true_rate():
    shown = state(preset="more-questions", specificity=0.4)
    assert describe(shown)["results"]["fit"]["true_rates"] == {"low": None, "high": None}
    assert shown.scene().takeaway.endswith("no true rate fits.")


def test_the_browser_filters_and_opens_the_exact_conversation():
    shown = state(figure_for([SMALL]), outcome="no", answer=3)
    assert [row[1].text for row in panel(shown, "answers").rows] == ["Why do owls hoot?"]
    texts = [row[1].text for row in panel(shown, "conversation").rows]
    sent = [message.content for message in conversation("bard", "Why do owls hoot?")]
    assert texts == [*sent, " They are lonely. </answer>", judge_prompt("They are lonely."), "no", "No"]
    assert not panel(state(figure_for([SMALL]), outcome="unclosed"), "answers").rows


def test_runs_are_compared_and_their_differences_named():
    figure = figure_for([SMALL, replace(SMALL, judge="other", prefill=False)])
    shown = state(figure, run=2)
    assert [len(marks(shown, "rates", f"subject ({number})")) for number in (1, 2)] == [1, 1]
    assert panel(shown, "rates").note == "Different judges and prefill"
    assert "not the protocol" in shown.scene().takeaway
    assert len(panel(shown, "outcomes").rows) == 6
    with pytest.raises(ValueError, match="from 1 to 8"):
        figure_for([SMALL] * (MOST_RUNS + 1))


def test_a_run_with_no_verdicts_has_no_rate():
    empty = replace(SMALL, evals=tuple(Eval(entry.name, ()) for entry in SMALL.evals), judge_check=(), complete=False)
    shown = state(figure_for([empty]))
    assert describe(shown)["results"]["evals"][0] == {"name": "unprompted", "yes": 0, "judged": 0, "rate": None}
    assert shown.scene().takeaway.startswith("Unfinished run. No answer")
    assert "<table" in figure_markup(read_view(shown.figure, {}), "dashboard", "./")


def test_what_a_model_or_a_file_says_stays_text():
    marked = replace(SMALL, label="<i>run", model="<i>model", judge="<i>judge", settings={"<i>name": "<i>value"})
    html = figure_markup(read_view(figure_for([marked, SMALL]), {}), "dashboard", "./")
    assert "&lt;b&gt;water" in html
    assert "<b>water" not in html
    assert not any(f"<i>{word}" in html for word in ("run", "model", "judge", "name", "value"))
