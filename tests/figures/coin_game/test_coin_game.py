import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from figurebook.figures.coin_game import FIGURE

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}


def view(**values):
    inputs = FIGURE.inputs(**values)
    result = FIGURE.compute(inputs)
    scene = FIGURE.draw(inputs, result)
    return result, scene.takeaway, {panel.name: panel for panel in scene.panels}


@pytest.mark.parametrize(("preset", "correlation"), [("near-perfect", 0.905), ("biased-coin", 0.52)])
def test_correlation_brings_no_gradient_but_runs_still_drift(preset, correlation):
    result, takeaway, panels = view(**PRESETS[preset])
    assert result.table.correlation_reward_behavior == pytest.approx(correlation, abs=0.005)
    assert "exactly 0:" in takeaway
    assert all(row[-1].struck for row in panels["paths"].rows[:4])
    assert 0 < result.sampled_drift.p_b_given_r == pytest.approx(float(takeaway.split()[-1][:-1]), rel=0.005)


@pytest.mark.parametrize(("preset", "sign", "verb"), [("real-bonus", 1, "rises"), ("penalised", -1, "falls")])
def test_the_bonus_sets_the_direction_whatever_the_correlation(preset, sign, verb):
    result, takeaway, panels = view(**PRESETS[preset])
    assert result.table.correlation_reward_behavior > 0.2
    assert sign * (result.after_steps.p_b - result.table.p_b) > 0.3
    assert verb in takeaway
    assert not any(row[-1].struck for row in panels["paths"].rows[:4])


def test_an_offset_adds_noise_that_the_baseline_removes():
    plain, noisy, centred = view()[0], view(**PRESETS["noisy"])[0], view(**PRESETS["baseline"])[0]
    assert not noisy.table.expected_gradient.any()
    assert (noisy.sampled_drift.theta > 2 * plain.sampled_drift.theta).all()
    assert_allclose(centred.runs.theta, view(baseline="group_mean")[0].runs.theta, atol=1e-12)
    assert (centred.batch_gradient.sd < plain.batch_gradient.sd).all()


def test_sampling_is_biased_on_the_boundary():
    result, takeaway, panels = view(**PRESETS["boundary"])
    assert "is (0, 0)" in takeaway
    assert "averages (0.5, 0.5)" in takeaway
    assert result.batch_gradient.sampled_mean[0] == pytest.approx(0.5, abs=4 * result.batch_gradient.standard_error[0])
    assert panels["paths"].rows[1][4].text == "undefined"
    assert result.sampled_drift.p_b_given_r == 0 < result.sampled_drift.p_b_given_not_r


def test_the_arrows_axis_holds_still_along_the_bonus_slider():
    assert len({view(behavior_bonus=bonus, steps=0)[2]["arrows"].x.high for bonus in (-0.5, 0.0, 0.5)}) == 1


@pytest.mark.parametrize(
    ("values", "words"),
    [({"p_r": 1.0}, "is undefined"), ({"z_b_given_r": -1.4}, "uncorrelated"), ({"reward_r": -2.0}, "of −0.604")],
)
def test_the_takeaway_follows_the_correlation(values, words):
    assert words in view(**values)[1]


@pytest.mark.parametrize("parameterisation", ["shared_logit", "two_logits", "probabilities"])
def test_the_tables_symbols_evaluate_to_its_numbers(parameterisation):
    result, _, panels = view(
        parameterisation=parameterisation, p_r=0.7, z_b=0.3, p_b_given_not_r=0.35, behavior_bonus=-0.2
    )
    table = result.table
    letters = {"c": table.p_r, "u": table.p_b_given_r, "v": table.p_b_given_not_r}

    paths = panels["paths"]
    letters |= zip("de", (np.array(eval(text)) for text in re.findall(r"d. = (\(.*?\))", paths.note)), strict=True)

    def value(text):
        plain = text.replace("−", "-").replace("d₁", "d").replace("d₂", "e")
        return eval(re.sub(r"(?<=[cuv\d)])[ ·]*(?=[cuvde(])", "*", plain), letters)

    for column, numbers in ((1, table.path_probability), (3, table.path_gradient), (4, table.path_score)):
        assert_allclose([value(row[column].detail) for row in paths.rows[:4]], numbers)
        assert_allclose([value(row[column].text) for row in paths.rows[:4]], numbers, rtol=0.005)
    assert_allclose([value(row[5].text) for row in paths.rows[:4]], table.path_contribution, rtol=0.005)
    assert_allclose(value(paths.rows[4][5].text), table.expected_gradient, rtol=0.005)
    written = [[value(text) for text in row[1:]] for row in panels["vectors"].rows]
    assert_allclose(written, np.stack([table.path_gradient, table.path_score], axis=1), rtol=0.005)


def test_curves_that_end_together_have_their_names_on_either_side():
    marks = view(z_b_given_r=0.0, z_b_given_not_r=0.0)[2]["runs"].marks
    low, high = sorted(mark.y for mark in marks if hasattr(mark, "text"))
    assert 0.5 - low == pytest.approx(high - 0.5)
    assert high - low > 0.08


def test_arrows_run_head_to_tail_and_end_at_the_gradient():
    result, _, panels = view(behavior_bonus=0.4, p_r=0.7)
    marks = panels["arrows"].marks
    shafts = [mark for mark in marks if type(mark).__name__ == "Line" and mark.name.startswith("Paths")]
    arrows = [arrow for mark in shafts for arrow in zip(mark.y[::3], mark.x[::3], mark.x[1::3], strict=True)]
    _, tails, heads = np.array(sorted(arrows, reverse=True)).T
    pushes = result.table.path_contribution
    assert_allclose(heads - tails, [*pushes[:, 0], *pushes[:2, 1], *pushes[2:, 2]])
    assert_allclose(tails, [0, *heads[:3], 0, heads[4], 0, heads[6]])
    assert_allclose(heads[[3, 5, 7]], result.table.expected_gradient)


def test_tiles_have_the_paths_probabilities_as_areas():
    result, _, panels = view(p_r=0.3, z_b=0.5)
    tiles = [mark for mark in panels["episodes"].marks if type(mark).__name__ == "Area"]
    assert_allclose([np.ptp(tile.x) * np.ptp(tile.y) for tile in tiles], result.table.path_probability)


def test_dragging_a_knob_allows_for_the_shared_logit():
    knob = next(mark for mark in view(z_b=1.0)[2]["episodes"].marks[::-1] if getattr(mark, "name", "") == "p(b|r)")
    (track,) = knob.moves
    assert np.interp(knob.y, track.y, track.values) == pytest.approx(1.4)


def test_the_script_prints_the_figures_numbers(capsys):
    inputs = FIGURE.inputs(parameterisation="two_logits", behavior_bonus=0.3, baseline="group_mean", seed=5)
    exec(FIGURE.python(inputs), {})
    result, lines = FIGURE.compute(inputs), capsys.readouterr().out.splitlines()
    printed = [float(line.split()[-1]) for line in lines[2:]]
    assert_allclose(printed, [result.after_steps.p_b, result.sampled_drift.p_b_given_r])
