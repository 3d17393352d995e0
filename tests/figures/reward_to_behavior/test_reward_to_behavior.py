import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scenes import random_states, show

from figurebook.figures.marks import Line

SLUG = "reward-to-behavior"
NEARLY_CERTAIN = {"z_r": 3, "learning_rate": 0.001, "z_b_given_r": -5, "z_b_given_not_r": 5}


def struck(shown):
    return [[cell.struck for cell in row[3:]] for row in shown.panel("paths").rows[:4]]


@pytest.mark.parametrize(
    ("preset", "low", "high", "verb"),
    [("rides-along", 0.6, 1, "rises"), ("fades", -1, -0.3, "falls"), ("unrelated", -1e-15, 1e-15, "stays at")],
)
def test_p_b_follows_p_r_while_the_conditionals_stay_flat(preset, low, high, verb):
    shown = show(SLUG, preset)
    curves = {mark.name: mark.y for mark in shown.marks("ascent", kind=Line)}
    assert np.ptp(curves["p(b|r), exact"]) == np.ptp(curves["p(b|~r), exact"]) == 0
    assert (np.diff(curves["p(r), exact"]) > 0).all()
    assert curves["p(b), exact"][-1] == shown.result.after_steps.p_b
    assert low < shown.result.after_steps.p_b - shown.result.table.p_b < high
    assert f"p(b) {verb}" in shown.takeaway


def test_the_cancelling_terms_are_struck_and_the_rest_sum_to_the_formula():
    shown = show(SLUG, z_r=0)
    assert struck(shown) == [[False, True, False]] * 2 + [[False, False, True]] * 2
    assert [cell.text for cell in shown.panel("paths").rows[4][3:]] == ["+0.5", "0", "0"]
    assert shown.panel("paths").rows[4][3].detail == "2 p(r)(1−p(r))"


def test_a_bonus_moves_the_behaviours_logits():
    shown = show(SLUG, "real-bonus")
    assert (shown.result.after_steps.theta > shown.result.table.theta).all()
    assert "p(b|r) rises" in shown.takeaway
    assert not np.any(struck(shown))


def test_a_punished_behaviour_can_still_spread():
    shown = show(SLUG, behavior_bonus=-0.1)
    assert shown.result.after_steps.p_b_given_r < shown.result.table.p_b_given_r
    assert shown.result.after_steps.p_b > shown.result.table.p_b


def test_single_episodes_drift_further():
    assert (
        show(SLUG, "single-episodes").result.sampled_drift.p_b_given_r > 2 * show(SLUG).result.sampled_drift.p_b_given_r
    )


def test_the_mean_of_a_pair_halves_the_step_and_ignores_equal_rewards():
    shown = show(SLUG, "baseline")
    assert_allclose(shown.result.batch_gradient.mean, shown.result.table.expected_gradient / 2)
    still = (np.diff(shown.result.runs.theta, axis=1) == 0).all(axis=2)
    p_r = shown.result.runs.p_r[:, :-1]
    assert still.mean() == pytest.approx(np.mean(p_r**2 + (1 - p_r) ** 2), abs=0.03)


def test_the_tables_symbols_evaluate_to_its_numbers():
    shown = show(SLUG, behavior_bonus=0.3, z_b_given_not_r=-0.4)
    table = shown.result.table
    for index, row in enumerate(shown.panel("paths").rows[:4]):
        letters = {"c": table.p_r, "u": table.p_b_given_r, "v": table.p_b_given_not_r, "R": table.path_reward[index]}
        formulas = [cell.detail.replace("−", "-") or "0" for cell in (row[1], *row[3:])]
        values = [eval(re.sub(r"(?<=[cuvR)])[ ·]*(?=[cuv(])", "*", formula), letters) for formula in formulas]
        assert_allclose(values, [table.path_probability[index], *table.path_contribution[index]])


def test_a_rise_under_a_penalty_is_put_down_to_p_r():
    said = show(SLUG, behavior_bonus=-0.1).takeaway
    assert re.search(r"costs 0.1, so p\(b\|r\) falls .* Yet p\(b\) rises .*, because p\(r\) rises from 0.269", said)


def test_a_bonus_is_shown_at_work_in_the_context_where_it_does_most():
    said = show(SLUG, behavior_bonus=0.3, reward_r=-2, reward_not_r=3, z_r=-2, z_b_given_r=5).takeaway
    assert said.startswith("Now b itself earns 0.3, so p(b|~r) rises from 0.231")


def test_a_cause_too_small_for_its_digits_is_given_as_a_difference():
    assert show(SLUG, **NEARLY_CERTAIN).takeaway.endswith("only because p(r) rises by 0.00040.")


def test_the_sentence_follows_from_the_training():
    edges = [NEARLY_CERTAIN, {"steps": 0}, {"reward_r": -1}, {"preset": "unrelated"}, {"behavior_bonus": -0.1}]
    edges += [{"behavior_bonus": 0.2, "learning_rate": 0}, {"z_r": 40, "z_b_given_r": -200}]
    seen = set()
    for shown in (*(show(SLUG, **values) for values in edges), *random_states(SLUG, 80)):
        said, start, end = shown.takeaway, shown.result.table, shown.result.after_steps
        for name, key in {"p(r)": "p_r", "p(b)": "p_b", "p(b|r)": "p_b_given_r", "p(b|~r)": "p_b_given_not_r"}.items():
            before, after = getattr(start, key), getattr(end, key)
            verbs = {
                "rises": after > before,
                "falls": after < before,
                "stays at": after == pytest.approx(before, rel=1e-12, abs=0),
                "stays near": after == pytest.approx(before, rel=0.01, abs=0),
            }
            for text in (said, shown.panel("ascent").description):
                assert all(holds for verb, holds in verbs.items() if f"{name} {verb}" in text), (shown, text)
        # What p(b) would have done had only p(r) moved, and where it would be had p(r) been held.
        held = start.p_r * end.p_b_given_r + (1 - start.p_r) * end.p_b_given_not_r
        by_route = (end.p_r - start.p_r) * (start.p_b_given_r - start.p_b_given_not_r)
        change, bonus = end.p_b - start.p_b, shown.inputs.behavior_bonus
        truths = {
            "no gradient": not start.expected_gradient[1:].any(),
            "as likely": start.p_b_given_r == start.p_b_given_not_r,
            "only because": change != 0 and change == pytest.approx(by_route),
            ", because": (held - start.p_b) * change <= 1e-15,
            "Yet": change * bonus < 0,
            "so p(b|r)": (end.p_b_given_r - start.p_b_given_r) * bonus > 0,
            "so p(b|~r)": (end.p_b_given_not_r - start.p_b_given_not_r) * bonus > 0,
            "but p(b|r)": "p(b|r) stays" in said and end.p_b_given_not_r == pytest.approx(start.p_b_given_not_r, 0.01),
            "Meanwhile": bonus != 0,
            "Under exact ascent": "p(b) stays" in said,
        }
        made = {claim for claim in truths if claim in said}
        assert all(truths[claim] for claim in made), (shown, said)
        assert "p(r)" in said
        assert "because p(r) stays" not in said
        assert len(said) <= 185, said
        seen |= made
    assert seen == set(truths)
