import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from figurebook.figures.reward_to_behavior import FIGURE

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}


def view(**values):
    inputs = FIGURE.inputs(**values)
    result = FIGURE.compute(inputs)
    scene = FIGURE.draw(inputs, result)
    return result, scene.takeaway, {panel.name: panel for panel in scene.panels}


def struck(panels):
    return [[cell.struck for cell in row[3:]] for row in panels["paths"].rows[:4]]


@pytest.mark.parametrize(
    ("preset", "low", "high", "verb"),
    [("rides-along", 0.6, 1, "rises"), ("fades", -1, -0.3, "falls"), ("unrelated", -1e-15, 1e-15, "stays at")],
)
def test_p_b_follows_p_r_while_the_conditionals_stay_flat(preset, low, high, verb):
    result, takeaway, panels = view(**PRESETS[preset])
    curves = {mark.name: mark.y for mark in panels["ascent"].marks if hasattr(mark, "name")}
    assert np.ptp(curves["p(b|r), exact"]) == np.ptp(curves["p(b|~r), exact"]) == 0
    assert (np.diff(curves["p(r), exact"]) > 0).all()
    assert curves["p(b), exact"][-1] == result.after_steps.p_b
    assert low < result.after_steps.p_b - result.table.p_b < high
    assert f"p(b) {verb}" in takeaway


def test_the_cancelling_terms_are_struck_and_the_rest_sum_to_the_formula():
    panels = view(z_r=0.0)[2]
    assert struck(panels) == [[False, True, False]] * 2 + [[False, False, True]] * 2
    assert [cell.text for cell in panels["paths"].rows[4][3:]] == ["+0.500", "0", "0"]
    assert panels["paths"].rows[4][3].detail == "2 p(r)(1−p(r))"


def test_a_bonus_moves_the_behaviours_logits():
    result, takeaway, panels = view(**PRESETS["real-bonus"])
    assert (result.after_steps.theta > result.table.theta).all()
    assert "p(b|r) rises" in takeaway
    assert not np.any(struck(panels))


def test_a_punished_behaviour_can_still_spread():
    result = view(behavior_bonus=-0.1)[0]
    assert result.after_steps.p_b_given_r < result.table.p_b_given_r
    assert result.after_steps.p_b > result.table.p_b


def test_single_episodes_drift_further():
    assert view(**PRESETS["single-episodes"])[0].sampled_drift.p_b_given_r > 2 * view()[0].sampled_drift.p_b_given_r


def test_the_mean_of_a_pair_halves_the_step_and_ignores_equal_rewards():
    result = view(**PRESETS["baseline"])[0]
    assert_allclose(result.batch_gradient.mean, result.table.expected_gradient / 2)
    still = (np.diff(result.runs.theta, axis=1) == 0).all(axis=2)
    p_r = result.runs.p_r[:, :-1]
    assert still.mean() == pytest.approx(np.mean(p_r**2 + (1 - p_r) ** 2), abs=0.03)


def test_the_tables_symbols_evaluate_to_its_numbers():
    result, _, panels = view(behavior_bonus=0.3, z_b_given_not_r=-0.4)
    table = result.table
    for index, row in enumerate(panels["paths"].rows[:4]):
        letters = {"c": table.p_r, "u": table.p_b_given_r, "v": table.p_b_given_not_r, "R": table.path_reward[index]}
        formulas = [cell.detail.replace("−", "-") or "0" for cell in (row[1], *row[3:])]
        values = [eval(re.sub(r"(?<=[cuvR)])[ ·]*(?=[cuv(])", "*", formula), letters) for formula in formulas]
        assert_allclose(values, [table.path_probability[index], *table.path_contribution[index]])
