import math

import numpy as np
import pytest

from figurebook.figures.kl_fits import FIGURE, covered
from figurebook.figures.marks import Handle, Track

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}


def show(preset=None, **values):
    inputs = FIGURE.inputs(**{**PRESETS.get(preset, {}), **values})
    result = FIGURE.compute(inputs)
    return result, FIGURE.draw(inputs, result)


def panel(scene, name):
    return next(panel for panel in scene.panels if panel.name == name)


def mark(scene, chart, name):
    return next(mark for mark in panel(scene, chart).marks if getattr(mark, "name", "") == name)


def test_cover_or_pick():
    result, scene = show("cover-or-pick")
    p = result.mixture
    assert p.density(result.forward_fit.mean) < 0.001 * p.density(4)
    assert [covered(p, fit) for fit in result.best_minima] == [[-4], [4]]
    assert result.best_minima[0].reverse_kl == pytest.approx(math.log(2), abs=1e-3)
    assert "those at −4 and 4 tie" in scene.takeaway


def test_reverse_kl_can_cover_both_modes():
    result, scene = show("reverse-covers")
    (only,) = result.reverse_minima
    assert result.mixture.density(0) < result.mixture.density(2) / 3
    assert covered(result.mixture, only) == [-2, 2]
    assert "one minimum, which covers both" in scene.takeaway


def test_heavy_beats_tall():
    result, scene = show("heavy-beats-tall")
    heavy, tall = result.reverse_minima
    assert result.mixture.density(tall.mean) > 1.4 * result.mixture.density(heavy.mean)
    assert result.best_minima == [heavy]
    assert (heavy.reverse_kl, tall.reverse_kl) == pytest.approx(-np.log([0.7, 0.3]), abs=1e-3)
    assert "picks the component at −3" in scene.takeaway


def test_only_the_reverse_descent_is_trapped():
    result, _ = show("trapped")
    heavier, lighter = result.reverse_minima
    assert result.after_forward_descent.forward_kl == pytest.approx(result.forward_fit.forward_kl, abs=1e-6)
    assert result.after_reverse_descent.mean == pytest.approx(lighter.mean, abs=1e-3)
    assert result.after_reverse_descent.reverse_kl > heavier.reverse_kl + 1


def test_minima_outnumber_modes():
    result, scene = show("four-minima")
    assert result.reverse_minimum_count == 4
    assert [covered(result.mixture, fit) for fit in result.best_minima] == [list(result.mixture.means[:2])]
    assert "spans the components" in scene.takeaway


def test_one_gaussian_is_recovered_both_ways_but_the_losses_differ():
    result, _ = show("one-gaussian")
    for fit in (result.forward_fit, *result.reverse_minima):
        assert (fit.mean, fit.sd, fit.forward_kl, fit.reverse_kl) == (0, 2.5, 0, 0)
    assert result.your_fit.forward_kl > 4 * result.your_fit.reverse_kl


@pytest.mark.parametrize("preset", [None, *PRESETS])
def test_the_pictures_agree_with_the_numbers(preset):
    result, scene = show(preset, descent_steps=7)
    for name, area in (
        ("Forward: p log(p/q)", result.your_fit.forward_kl),
        ("Reverse: q log(q/p)", result.your_fit.reverse_kl),
    ):
        curve = mark(scene, "integrands", name)
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(area, rel=0.01)
    for chart, symbol, least, reached in (
        ("forward_landscape", "KL(p‖q)", result.forward_fit.forward_kl, result.after_forward_descent),
        ("reverse_landscape", "KL(q‖p)", result.best_minima[0].reverse_kl, result.after_reverse_descent),
    ):
        heat, star, dot = (mark(scene, chart, name) for name in (symbol, "Best", "Descent so far"))
        row, column = np.unravel_index(heat.z.argmin(), heat.z.shape)
        assert heat.z.min() == pytest.approx(least, abs=2e-3)
        assert np.hypot(np.array(star.x) - heat.x[column], np.array(star.y) - heat.y[row]).min() < 0.05
        assert (dot.x, dot.y) == (reached.mean, reached.sd)


@pytest.mark.parametrize("preset", [None, *PRESETS])
def test_grabbing_a_handle_does_not_change_its_input(preset):
    inputs = FIGURE.inputs(**PRESETS.get(preset, {}))
    handles = [mark for mark in panel(show(preset)[1], "densities").marks if isinstance(mark, Handle)]
    assert len(handles) == 2 * len(inputs.means) + 1
    for handle in handles:
        for move in handle.moves:
            value = getattr(inputs, move.input) if move.index is None else getattr(inputs, move.input)[move.index]
            if isinstance(move, Track):
                along, at = (move.y, handle.y) if move.x is None else (move.x, handle.x)
                order = np.argsort(along)
                assert np.interp(at, np.take(along, order), np.take(move.values, order)) == pytest.approx(value, 0.01)
            else:
                assert getattr(handle, move.axis) == value


def test_axes_hold_still_while_the_fit_or_a_mode_moves():
    def axes(**values):
        return [(chart.x, chart.y) for chart in show(**values)[1].panels[:4]]

    for moved in ({"fit_mean": -8, "fit_sd": 0.2}, {"fit_sd": 8}, {"means": (-7, 7)}, {"weights": (4, 0.01)}):
        assert axes(**moved) == axes()


@pytest.mark.parametrize(
    ("values", "weights", "note"),
    [
        ({"means": (-4, 0, 4), "weights": (2, 1), "sds": (1, 1, 1)}, (0.5, 0.25, 0.25), "Last weight repeated"),
        ({"means": (1,)}, (1,), "Extra weights ignored. Extra sds ignored"),
        ({"weights": (0, 0)}, (0.5, 0.5), "Weights of 0 taken as equal"),
        ({"weights": (0, 3)}, (0, 1), ""),
    ],
)
def test_lists_that_disagree_are_reconciled_in_view(values, weights, note):
    result, scene = show(**values)
    assert result.mixture.weights == weights
    assert panel(scene, "densities").note == note
