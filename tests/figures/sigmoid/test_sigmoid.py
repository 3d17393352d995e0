import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from figurebook.figures.marks import Handle, Heat
from figurebook.figures.sigmoid import FIGURE, Inputs, from_log
from figurebook.figures.sigmoid.charts import ARROW_SCALE

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}


def show(**values):
    inputs = Inputs(**values)
    result = FIGURE.compute(inputs)
    scene = FIGURE.draw(inputs, result)
    return result, scene, {panel.name: panel for panel in scene.panels}


def named(chart, name):
    (mark,) = (mark for mark in chart.marks if getattr(mark, "name", "") == name)
    return mark


def readouts(scene):
    return {readout.label: readout.write(readout.value) for readout in scene.readouts}


def test_the_slope_peaks_at_even_odds():
    result, _, panels = show(**PRESETS["even-odds"])
    assert result.choice.p == 0.5
    assert result.choice.gradient_p[0] == max(named(panels["rates"], "Slope of p").y) == 0.25


def test_a_rare_action_has_a_small_slope_and_a_large_score():
    choice = show(**PRESETS["rare-action"])[0].choice
    assert choice.gradient_p[0] < 0.01
    assert choice.gradient_log_p[0] > 0.99


def test_a_near_certain_action_has_neither():
    choice = show(**PRESETS["near-certain"])[0].choice
    assert max(choice.gradient_p + choice.gradient_log_p) < 0.01


def test_unlike_logits_share_a_gradient():
    choice = show(**PRESETS["two-logits"])[0].choice
    assert choice.logits[0] > 0 > choice.logits[1]
    assert choice.gradient_p == show(z1=choice.x)[0].choice.gradient_p == (choice.gradient_p[0],) * 2


def test_a_big_step_overshoots_within_the_chart():
    curve = show(**PRESETS["overshoot"])[2]["curve"]
    assert named(curve, "True p after the nudge").y < 1 < named(curve, "Tangent’s forecast").y < curve.y.high


def test_the_far_tail_keeps_its_digits():
    result, scene, _ = show(**PRESETS["far-tail"])
    assert (result.choice.log_p, result.choice.gradient_log_p) == (-700, (1, 1))
    assert readouts(scene)["Probability p"] == readouts(scene)["Slope of p"] == "9.86×10⁻³⁰⁵"


def test_p_never_reads_as_0_or_1():
    high = readouts(show(z1=700)[1])
    assert (high["Probability p"], high["Score"]) == (">0.999999", "9.86×10⁻³⁰⁵")
    low = readouts(show(z1=-800)[1])
    assert (low["Probability p"], low["True change in p"]) == ("3.67×10⁻³⁴⁸", "nearly 0")


@pytest.mark.parametrize("log_value", [-708.5, -745, -1600, -400 * np.log(10) - 1e-6])
def test_numbers_too_small_for_a_double_match_mpmath(log_value):
    text = from_log(log_value).replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    assert text == mpmath.nstr(mpmath.exp(log_value), 3, strip_zeros=False)


@given(st.floats(-5, 5), st.floats(-4, 4))
def test_the_tangents_touch_their_curves_and_the_arrows_are_the_gradient(z1, z2):
    panels, x = show(z1=z1, z2=z2)[2], z1 + z2
    for name, function in [("curve", mpmath.sigmoid), ("log", lambda t: mpmath.log(mpmath.sigmoid(t)))]:
        tangent = named(panels[name], "Tangent")
        (handle,) = (mark for mark in panels[name].marks if isinstance(mark, Handle))
        assert [handle.y, np.interp(x, tangent.x, tangent.y)] == pytest.approx([float(function(x))] * 2)
        assert np.ptp(tangent.y) / np.ptp(tangent.x) == pytest.approx(float(mpmath.diff(function, x)))
        assert np.interp(handle.x, handle.moves[0].x, handle.moves[0].values) == pytest.approx(z1)
        assert (panels[name].x.low, panels[name].x.high) == (-9, 9)
    arrows = named(panels["surface"], "Gradient of p")
    length = ARROW_SCALE * float(mpmath.diff(mpmath.sigmoid, x))
    assert [np.nanmax(arrows.x) - z1, np.nanmax(arrows.y) - z2] == pytest.approx([length, length])
    assert panels["outcomes"].rows[-1][-1].text == "0"


@pytest.mark.parametrize(("z1", "z2"), [(1, -2), (700, -699), (800, 800), (-800, -800)])
def test_the_point_stays_in_view_and_the_surface_is_p(z1, z2):
    result, _, panels = show(z1=z1, z2=z2)
    assert panels["curve"].x.low <= z1 + z2 <= panels["curve"].x.high
    (heat,) = (mark for mark in panels["surface"].marks if isinstance(mark, Heat))
    assert heat.z[list(heat.y).index(z2), list(heat.x).index(z1)] == result.choice.p


def test_the_script_prints_the_same_numbers(capsys):
    exec(FIGURE.python(Inputs(z1=700, z2=-699)), {})
    assert f"p {show(z1=700, z2=-699)[0].choice.p}" in capsys.readouterr().out
