import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from figurebook.figures.base_rate import FIGURE, Inputs
from figurebook.figures.base_rate.charts import odds
from figurebook.figures.marks import Dots, Handle, Label, Line

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}
TERMS = ("False negative", "True positive", "False positive", "True negative")
chances = st.sampled_from([0.0, 1.0, 1e-300, 1e-6, 0.999999]) | st.floats(0, 1)


def show(**values):
    inputs = Inputs(**values)
    result = FIGURE.compute(inputs)
    scene = FIGURE.draw(inputs, result)
    return result, scene, {panel.name: panel for panel in scene.panels}


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def whole(cell):
    return int(re.sub("[,*]", "", getattr(cell, "text", cell)))


def test_mammography_finds_most_cancers_but_its_positives_are_mostly_false():
    result, scene, _ = show(**PRESETS["mammography"])
    assert result.counts.true_positive / result.counts.with_condition == 0.8
    assert 0.07 < result.screening.ppv < 0.08
    assert "103 are positive, but only 8 of them are cancerous" in scene.takeaway


def test_a_rare_disease_has_ten_false_alarms_a_case():
    screening = show(**PRESETS["rare-disease"])[0].screening
    assert round(screening.true_positive + screening.true_negative, 3) == 0.999
    assert round(screening.false_positive / screening.true_positive) == 10


def test_the_monitor_mostly_flags_benign_transcripts():
    result, scene, _ = show(**PRESETS["monitor"])
    assert result.counts.true_positive / result.counts.with_condition == 0.95
    assert round(result.screening.one_minus_ppv, 2) == 0.95
    assert "100,000 transcripts, 2,093 are flagged, but only 95 of them are misbehaving" in scene.takeaway


def test_symptoms_change_the_answer_and_not_the_test():
    screened, referred = show()[0].screening, show(**PRESETS["symptoms"])[0].screening
    assert referred.likelihood_ratio_positive == screened.likelihood_ratio_positive
    assert screened.ppv < 0.5 < referred.ppv


def test_retesting_takes_equal_steps_and_the_third_passes_a_half():
    result, _, panels = show(**PRESETS["retesting"])
    assert [value > 0.5 for value in result.updates.posterior_after_each] == [False, False, True, True]
    assert np.diff(marks(panels["evidence"], Line)[-1].y) == pytest.approx([math.log10(0.8 / 0.096)] * 4)


def test_a_useless_test_is_accurate_and_teaches_nothing():
    result = show(**PRESETS["useless"])[0]
    assert round(result.screening.true_positive + result.screening.true_negative, 2) == 0.89
    assert set(result.updates.posterior_after_each) == {Inputs.prevalence}


@given(chances, chances, chances, st.integers(10, 1000) | st.integers(10, 10**9), st.text("+-", max_size=30))
def test_icons_tree_and_table_agree_and_sum_to_the_population(
    prevalence, sensitivity, specificity, population, results
):
    test = {"prevalence": prevalence, "sensitivity": sensitivity, "specificity": specificity}
    _, scene, panels = show(**test, population=population, results=results)
    table = np.array([[whole(cell) for cell in row[1:]] for row in panels["table"].rows])
    assert table[2, 2] == population
    assert (table[0] + table[1] == table[2]).all()
    assert (table[:, 0] + table[:, 1] == table[:, 2]).all()

    sizes = [table[1, 0], table[0, 0], table[0, 1], table[1, 1]]
    texts = [label.text for label in marks(panels["tree"], Label)]
    assert [whole(text) for text in texts if re.fullmatch(r"[\d,]+\*?", text)] == sizes
    assert {f"{table[2, 0]:,} ill", f"{table[2, 1]:,} healthy"} <= {text.replace("*", "") for text in texts}

    icons = {dots.name.rstrip("*"): dots for dots in marks(panels["icons"], Dots) if dots.name}
    places = [place for dots in icons.values() for place in zip(dots.x, dots.y, strict=True)]
    assert len(places) == len(set(places)) == min(population, 1000)
    for term, size in zip(TERMS, sizes, strict=True):
        assert abs(len(icons[term].x) * population - size * len(places)) < population
    assert "nan" not in scene.takeaway


def test_a_group_smaller_than_an_icon_or_a_person_is_starred():
    def starred(**values):
        panels = show(**values)[2]
        icons = [dots.name for dots in marks(panels["icons"], Dots) if "*" in dots.name]
        assert bool(icons) == any("smaller than one icon" in label.text for label in marks(panels["icons"], Label))
        cells = [cell.detail for row in panels["table"].rows[:2] for cell in row[1:3] if "*" in cell.text]
        assert bool(cells) == ("Fewer than one" in panels["tree"].note)
        return icons, cells

    both = ["False negative*", "True positive*"]
    assert starred(prevalence=1e-4, population=10**6) == (both, [])
    assert starred(prevalence=1e-4) == (both, ["0.080 expected", "0.020 expected"])
    assert starred(prevalence=0) == starred(prevalence=0.005) == ([], [])


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (
            {"prevalence": 0, "specificity": 1},
            "none can be positive, so the chance of being ill when positive is undef",
        ),
        (
            {"prevalence": 0},
            "96 are positive, but none of them is ill. The exact chance of being ill when positive is 0%",
        ),
        ({"prevalence": 1e-6}, "96 are positive, but fewer than one is expected to be ill"),
        ({"prevalence": 1e-6, "specificity": 1}, "fewer than one is expected to be positive"),
        ({"prevalence": 0.001, "sensitivity": 1, "specificity": 1}, "1 is positive, and 1 of them is ill"),
        (
            {"condition_label": "", "subjects_label": "<b>{0}"},
            "1,000 <b>{0}, 103 are positive, but only 8 of them are ill",
        ),
    ],
)
def test_the_takeaway_at_the_edges(values, words):
    assert words in show(**values)[1].takeaway


def test_only_true_certainty_reads_as_100_percent():
    def posterior(**values):
        result, scene, panels = show(**values)
        assert result.updates.final_posterior == 1
        assert scene.readouts[-1].write(1.0) == panels["odds"].rows[-1][-1].text
        return scene.readouts[-1].write(1.0)

    assert posterior(results="+" * 30) == ">99.9999%"
    assert posterior(results="+", specificity=1) == "100%"


def test_an_impossible_result_is_named():
    panels = show(sensitivity=1, specificity=1, results="+-+")[2]
    assert panels["updates"].note == "Result 2 is impossible"
    assert [row[2].text for row in panels["odds"].rows[1:]] == ["1 : 0", "undefined", "undefined"]


def test_odds_are_written_with_a_one():
    logs = [-math.log(99), 0, math.log(2.5), -math.inf, 1000 * math.log(10)]
    assert list(map(odds, logs)) == ["1 : 99", "1 : 1", "2.5 : 1", "0 : 1", "about 10¹⁰⁰⁰ : 1"]


@pytest.mark.parametrize("prevalence", [1e-9, 1e-6, 0.01, 0.7])
def test_the_handle_lies_on_the_ppv_curve(prevalence):
    result, _, panels = show(prevalence=prevalence)
    (handle,), curve = marks(panels["curves"], Handle), marks(panels["curves"], Line)[0]
    assert (handle.x, handle.y) == (prevalence, result.screening.ppv)
    assert np.interp(prevalence, curve.x, curve.y) == pytest.approx(handle.y, rel=0.01)


def test_the_script_prints_the_same_numbers(capsys):
    exec(FIGURE.python(Inputs(**PRESETS["monitor"])), {})
    assert f"PPV {show(**PRESETS['monitor'])[0].screening.ppv}" in capsys.readouterr().out


def test_no_group_is_named_while_the_answer_is_hidden():
    inputs = FIGURE.inputs()
    icons = next(panel for panel in FIGURE.draw(inputs, FIGURE.compute(inputs)).panels if panel.name == "icons")
    assert [mark.answer for mark in icons.marks if mark.keyed] == [True] * 4
