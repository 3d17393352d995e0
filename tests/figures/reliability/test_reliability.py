import math

import numpy as np
import pytest

from figurebook.figures.marks import Handle
from figurebook.figures.reliability import FIGURE

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}


def view(preset=None, **values):
    inputs = FIGURE.inputs(**{**PRESETS.get(preset, {}), **values})
    result = FIGURE.compute(inputs)
    return result, FIGURE.draw(inputs, result)


def mark(scene, chart, name):
    panel = next(panel for panel in scene.panels if panel.name == chart)
    return next(mark for mark in panel.marks if getattr(mark, "name", None) == name)


def steepness(scene):
    dots = mark(scene, "binned", "Sampled bins")
    return np.polyfit(dots.x, dots.y, 1)[0]


def test_overconfidence_flattens_the_curve_and_underconfidence_steepens_it():
    (_, over), (_, under) = view("overconfident"), view("underconfident")
    assert steepness(over) < 0.7 and steepness(under) > 1.3
    assert "overconfident forecaster says 90%, the event happens 67.5%" in over.takeaway  # 9^⅓ / (1 + 9^⅓)
    assert "underconfident forecaster says 70%, the event happens 89.3%" in under.takeaway


def test_a_perfect_forecaster_shows_a_large_ece_that_the_readout_predicts():
    result, _ = view("perfect")
    assert result.bins.ece == 0 and result.sample.bins.ece > 0.05
    samples = [FIGURE.compute(FIGURE.inputs(**PRESETS["perfect"], seed=seed)).sample for seed in range(150)]
    assert np.mean([seen.bins.ece for seen in samples]) == pytest.approx(result.sample.perfect_ece, rel=0.06)


def test_the_useless_forecaster_is_calibrated_and_scores_worse_than_an_overconfident_one():
    result, scene = view("useless")
    assert result.bins.ece == result.scores.brier_discrimination == 0
    assert result.scores.brier > view("overconfident")[0].scores.brier
    assert "useless" in scene.takeaway


def test_temperature_cures_a_slope_but_not_a_shift():
    assert view("rescaled")[0].bins.ece < 0.1 * view("rescaled", rescale=False)[0].bins.ece
    assert view("shifted")[0].bins.ece > 0.7 * view("shifted", rescale=False)[0].bins.ece


def test_a_rare_event_hides_a_large_relative_error():
    bins = view("rare")[0].bins
    assert bins.ece < 0.015
    assert bins.bin_mass @ bins.bin_mean_forecast > 2 * bins.bin_mass @ bins.bin_frequency


def test_the_temperature_comes_from_the_held_out_cases_alone():
    fitted = view()[0].scaling.fitted_temperature
    assert view(n=77)[0].scaling.fitted_temperature == fitted != view(held_out=77)[0].scaling.fitted_temperature
    scaling = view(rescale=True)[0].scaling
    assert scaling.log_loss_before == view()[0].sample.scores.log_loss
    assert scaling.log_loss_after == pytest.approx(view(rescale=True)[0].sample.scores.log_loss)


@pytest.mark.parametrize(
    ("values", "words"), [({"slope": -1}, "higher"), ({"slope": 0}, "equally"), ({"mean": 20}, "lower")]
)
def test_a_temperature_at_a_limit_is_not_applied_and_the_page_says_so(values, words):
    result, scene = view(rescale=True, **values)
    assert not result.rescaled and result.forecaster == result.original
    assert "No temperature is applied" in scene.takeaway and words in scene.takeaway


def test_the_random_numbers_hold_still_during_a_drag():
    first, second = (mark(view(**values)[1], "isotonic", "Happened") for values in ({}, {"slope": 0.5, "shift": 1}))
    assert np.array_equal(first.y, second.y) and not np.allclose(first.x, second.x)


@pytest.mark.parametrize("binning", ["width", "count"])
def test_the_pictures_agree_with_the_numbers(binning):
    result, scene = view(shift=0.5, binning=binning)
    dots, counts = mark(scene, "binned", "Sampled bins"), result.sample.bins.bin_count
    assert np.average(np.abs(dots.y - dots.x), weights=counts) == pytest.approx(scene.readouts[0].value)
    heights = np.ptp(np.append(mark(scene, "binned", "Cases in each bin").y, 0).reshape(-1, 5)[:, :4], axis=1)
    assert heights / heights.sum() == pytest.approx(counts / counts.sum())

    fit, cases = mark(scene, "isotonic", "Sampled fit"), result.cases
    drawn_score = np.mean((np.interp(cases.forecasts, fit.x, fit.y) - cases.outcomes) ** 2)
    assert result.sample.scores.brier - drawn_score == pytest.approx(result.sample.scores.brier_miscalibration)

    true = result.scores
    lengths = np.ptp(np.append(mark(scene, "split", "Exact").x, 0).reshape(-1, 5)[:, :4], axis=1)
    assert lengths == pytest.approx(
        [true.brier_uncertainty, true.brier_discrimination, true.brier_miscalibration, true.brier]
    )

    losses, lowest = mark(scene, "temperature", "Held-out cases"), mark(scene, "temperature", "Fitted temperature")
    assert lowest.y <= losses.y.min() < lowest.y + 0.002


def test_the_handles_sit_on_the_true_curve_and_read_back_their_inputs():
    values = {"slope": 1.5, "shift": -0.6}
    _, scene = view(**values)
    curve = mark(scene, "binned", "True curve")
    handles = [mark for mark in scene.panels[0].marks if isinstance(mark, Handle)]
    assert [np.interp(handle.x, curve.x, curve.y) for handle in handles] == pytest.approx([0.75, 0.5], abs=1e-3)
    tracks = {handle.x: handle.moves[0] for handle in handles}
    assert {track.input: np.interp(x, track.x, track.values) for x, track in tracks.items()} == pytest.approx(values)


@pytest.mark.parametrize("slope", [-20, 0, 5e-324, 1e-99, 20])
@pytest.mark.parametrize("world", [{"sd": 0}, {"mean": -20, "sd": 10}, {"mean": 20, "shift": 20}])
def test_extreme_forecasters_keep_finite_scores(slope, world):
    result, scene = view(slope=slope, rescale=True, n=1, held_out=30, **world)
    assert math.isfinite(result.bins.mce + result.scores.log_loss + result.sample.perfect_ece)
    assert "undefined" not in scene.takeaway


def test_the_python_prints_the_numbers_on_screen(capsys):
    inputs = FIGURE.inputs(rescale=True, binning="count", shift=0.3)
    exec(FIGURE.python(inputs), {})
    printed, result = capsys.readouterr().out, FIGURE.compute(inputs)
    assert all(repr(readout.value) in printed for readout in FIGURE.draw(inputs, result).readouts)
