import numpy as np
import pytest

from figurebook.core.trajectories import coin_game, trajectories
from figurebook.figures.covariance import FIGURE
from figurebook.figures.marks import Area, Handle, Label

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}
STATES = {"default": {}, "moved": {"centring": 0.37, "shift_y": -0.5}, **PRESETS}
THETA = (0, np.log(0.8 / 0.2), np.log(0.3 / 0.7))


def view(**values):
    inputs = FIGURE.inputs(**values)
    result = FIGURE.compute(inputs)
    scene = FIGURE.draw(inputs, result)
    return result, scene, {panel.name: panel for panel in scene.panels}


def inked_area(chart):
    """The area of the filled rectangles, with the hatched ones negative."""
    total = 0
    for mark in chart.marks:
        if isinstance(mark, Area) and mark.name in ("Adds", "Subtracts"):
            x, y = (np.append(values, np.nan).reshape(-1, 5)[:, :4] for values in (mark.x, mark.y))
            total += (-1 if mark.hatched else 1) * np.ptp(x, axis=1) @ np.ptp(y, axis=1)
    return total


@pytest.mark.parametrize("values", STATES.values(), ids=STATES)
def test_the_inked_areas_and_the_derivation_give_the_numbers(values):
    result, _, panels = view(**values)
    moments = result.moments
    assert inked_area(panels["product"]) == pytest.approx(moments.mean_xy)
    (gap,) = (mark for mark in panels["product"].marks if isinstance(mark, Area) and mark.name.startswith("Gap"))
    assert np.ptp(gap.x) * np.ptp(gap.y) == pytest.approx(abs(moments.mean_xy - moments.covariance))
    assert inked_area(panels["centred"]) == pytest.approx(moments.covariance)
    assert inked_area(panels["half-centred"]) == pytest.approx(moments.covariance)
    for _, working, value in panels["derivation"].rows:
        first, rest = working.text.split(" − ")
        factors = [float(factor.strip("()").replace("−", "-")) for factor in rest.split(" × ")]
        assert float(first.replace("−", "-")) - np.prod(factors) == pytest.approx(moments.covariance, abs=2e-4)
        assert float(value.text.replace("−", "-")) == pytest.approx(moments.covariance, rel=1e-3)


def test_centring_moves_only_the_mean_product():
    before, after = view()[0].moments, view(**PRESETS["mean-zero"])[0].moments
    assert before.mean_xy != before.covariance == after.covariance == after.mean_xy
    assert after.mean_y == 0 != after.mean_x


def test_both_sliders_land_on_exactly_zero():
    assert view(probabilities=(0.1, 0.1, 0.1), x=(1, 2, 4), y=(0, 0, 1), centring=1)[0].moments.mean_y == 0
    assert [stop for stop in FIGURE.inputs.param.shift_y.stops if view(shift_y=stop)[0].moments.mean_y == 0] == [-0.4]


@pytest.mark.parametrize(
    ("preset", "parameter", "bonus"),
    [("context-score", 1, 0), ("shared-score", 0, 0), ("real-bonus", 0, 0.25)],
)
def test_a_scores_covariance_with_reward_is_the_games_gradient(preset, parameter, bonus):
    game = trajectories(coin_game(THETA, p_r=0.7, behavior_bonus=bonus))
    result = view(**PRESETS[preset])[0]
    moments = result.moments
    assert moments.probabilities == pytest.approx(game.path_probability)
    assert result.x == tuple(game.path_reward)
    assert result.y == pytest.approx(game.path_score[:, parameter])
    assert moments.mean_y == 0 != moments.mean_x
    assert moments.covariance == moments.mean_xy == pytest.approx(game.expected_gradient[parameter], abs=0, rel=1e-12)
    assert (moments.covariance > 0) == (bonus > 0)


def test_the_centred_behaviour_has_mean_zero_but_is_not_the_gradient():
    game = trajectories(coin_game(THETA, p_r=0.7))
    moments = view(**PRESETS["centred-behaviour"])[0].moments
    assert moments.mean_y == 0 != moments.mean_x
    assert moments.covariance == moments.mean_xy == pytest.approx(game.covariance_reward_behavior)
    assert moments.covariance > 0.2
    assert not game.expected_gradient.any()


def test_only_a_fair_coin_lets_any_y_pass():
    assert view(**PRESETS["fair-coin"])[0].moments.mean_y != 0
    for shift in (0, 0.3):
        assert view(**PRESETS["fair-coin"], shift_y=shift)[0].moments.covariance_equals_mean_xy
    assert not view(**PRESETS["shared-score"], shift_y=0.3)[0].moments.covariance_equals_mean_xy


def test_an_edited_score_is_no_longer_called_one():
    assert "score" in view(**PRESETS["shared-score"])[1].takeaway
    assert "score" not in view(**PRESETS["shared-score"], shift_y=0.1)[1].takeaway
    assert "score" not in view(**{**PRESETS["shared-score"], "y": (0.25, -0.8, 0.7, -0.3)})[1].takeaway


def test_awkward_lists_are_reconciled_in_plain_sight():
    result, scene, _ = view(probabilities=(0, 0, 0.5), x=(1, 3))
    assert (result.moments.probabilities, result.moments.mean_x) == ((0.5, 0.5), 2)
    assert "cut to 2" in scene.takeaway
    assert "count as equal" in scene.takeaway


@pytest.mark.parametrize("centring", [0, 0.6, 1])
def test_a_dragged_point_arrives_under_the_pointer(centring):
    chart = view(centring=centring, shift_y=0.2)[2]["product"]
    track = [mark for mark in chart.marks if isinstance(mark, Handle)][2].moves[1]
    y = list(FIGURE.inputs.y)
    y[2] = float(np.interp(0.25, track.y, track.values))
    assert view(centring=centring, shift_y=0.2, y=tuple(y))[0].y[2] == pytest.approx(0.25)


def test_the_axes_hold_still_along_each_slider():
    states = [{"centring": 1}, {"shift_y": -0.5}, {"shift_y": 0.5}, {"y": (-1.25, 0.8, 1.25, 0)}, {}]
    for name in ("product", "centred", "gap"):
        charts = [view(**values)[2][name] for values in states]
        assert len({(chart.x.high, chart.y.high) for chart in charts}) == 1


def test_large_offsets_are_shown_close_up():
    result, _, panels = view(probabilities=(0.25, 0.5, 0.25), x=(1e9 + 1, 1e9 + 2, 1e9 + 4), y=(1e9 + 3, 1e9 + 1, 1e9))
    assert result.moments.covariance == -1.0625
    assert panels["centred"].x.high - panels["centred"].x.low < 10


def name_labels(**values):
    return {mark.text: mark for mark in view(**values)[2]["product"].marks if isinstance(mark, Label)}


def test_close_points_are_named_on_different_sides():
    labels = name_labels(x=(0.5, 0.5, 0.6, -1), y=(0.5, 0.42, 0.5, -1))
    assert len({labels[name].side for name in "ABC"}) == 3


def test_points_that_look_like_one_share_a_label():
    assert "A\nB" in name_labels(x=(0.5, 0.51, 1, -1), y=(0.5, 0.5, 1, -1))


def test_a_long_name_stays_off_the_ticks():
    assert name_labels(**PRESETS["fair-coin"])["~r, ~b"].side != "left"
