import math

import numpy as np
import pytest

from figurebook.app.state.results import plain
from figurebook.figures.importance_sampling import FIGURE
from figurebook.figures.importance_sampling.charts import from_log10
from figurebook.figures.marks import Dots, Handle, Label

PRESETS = {preset.name: preset.values for preset in FIGURE.presets}


def view(preset=None, **values):
    inputs = FIGURE.inputs(**{**PRESETS.get(preset, {}), **values})
    result = FIGURE.compute(inputs)
    scene = FIGURE.draw(inputs, result)
    return result, scene, {panel.name: panel for panel in scene.panels}


def named(chart, name):
    return next(mark for mark in chart.marks if not isinstance(mark, Label) and mark.name == name)


def test_a_rare_tail_is_pinned_down_despite_its_ess():
    result = view("rare-tail")[0]
    assert result.exact.true_value == pytest.approx(1e-9, rel=0.02)
    assert not result.sampled.direct_estimate.any()
    assert result.sampled.estimate == pytest.approx(result.exact.true_value, rel=0.2, abs=0)
    assert result.sampled.ess.max() < 20


def test_too_narrow_runs_mostly_fall_short_whatever_the_seed():
    result, scene, _ = view("too-narrow")
    assert plain(result)["plain_variance"] == "inf"
    assert "infinite" in scene.takeaway
    assert result.sampled.estimate[0] < 0.8
    estimates = np.concatenate([view("too-narrow", seed=seed)[0].sampled.estimate for seed in range(20)])
    assert np.mean(estimates < 1) > 0.65
    assert estimates.max() > 3


def test_a_hidden_mode_leaves_a_healthy_ess_and_a_wrong_answer():
    result, scene, _ = view("hidden-mode")
    assert result.sampled.ess.min() > 900
    assert np.abs(result.sampled.estimate).max() < 0.15
    assert result.exact.true_value == pytest.approx(2.7)
    assert "looks healthy" in scene.takeaway
    widened = view("hidden-mode", proposal_sd=FIGURE.inputs.param.proposal_sd.stops[-1], proposal_mean=4)[0]
    assert widened.sampled.ess.max() < 500
    assert widened.sampled.estimate == pytest.approx(2.7, abs=0.6)


def test_a_wider_proposal_beats_the_target_itself():
    result = view("wider-is-better")[0]
    assert result.exact.plain_variance < result.exact.direct_sampling_variance / 4
    assert result.log10_variance == pytest.approx(result.curves.log10_plain_variance.min(), abs=0.005)


def test_self_normalising_ruins_a_good_tail_estimate():
    result = view("self-normalising")[0]
    exact = result.exact
    assert 1000 * exact.plain_variance < exact.direct_sampling_variance < exact.self_normalised_variance / 1000
    unnormalised = view("self-normalising", estimator="plain")[0]
    assert result.sampled.estimate.std() > 10 * unnormalised.sampled.estimate.std()


def test_a_variance_past_a_double_is_shown_and_returned_as_finite():
    result, scene, panels = view("barely-finite")
    returned = plain(result)
    assert returned["log10_plain_variance"] == pytest.approx(693.9701345329413)
    assert "plain_variance" not in returned
    assert "inf" not in returned.values()
    assert "9.34×10⁶⁹³" in scene.takeaway
    assert all(math.isfinite(readout.value) and readout.value for readout in scene.readouts[1:])
    assert not any("∞" in cell.text for row in panels["estimators"].rows for cell in row)


@pytest.mark.parametrize(
    ("log10", "text"),
    [(2, "100"), (400.9999, "1.00×10⁴⁰¹"), (-400.5, "3.16×10⁻⁴⁰¹"), (3e15, "10^(3.00×10¹⁵)"), (math.inf, "∞")],
)
def test_numbers_are_written_from_their_logarithms(log10, text):
    assert from_log10(log10) == text


def test_dots_have_areas_in_proportion_to_their_weights():
    dots = named(view("wider-is-better")[2]["densities"], "Sample")
    assert isinstance(dots, Dots)
    weights = 1.74 * np.exp(-(dots.x**2) / 2 + (dots.x / 1.74) ** 2 / 2)
    visible = dots.size > dots.size.min()
    assert visible.sum() > 100
    assert np.ptp((dots.size**2 / weights)[visible]) < 1e-9


@pytest.mark.parametrize("estimator", ["plain", "self_normalised"])
def test_the_charts_end_on_the_readouts(estimator):
    result, scene, panels = view(integrand="x^2", proposal_mean=0.5, proposal_sd=1.3, estimator=estimator)
    shown = {readout.label: readout.value for readout in scene.readouts}
    assert shown["Variance"] == pytest.approx(getattr(result.exact, f"{estimator}_variance"))
    assert named(panels["running"], "Weighted").y[-1] == shown["Estimate"]
    assert named(panels["ess"], "Sampled").y[-1] == shown["Run’s ESS ÷ n"]
    band = named(panels["running"], "Exact ±2 se")
    assert np.ptp(band.y[band.x == 1000]) == pytest.approx(4 * math.sqrt(shown["Variance"] / 1000))
    curve = named(panels["variance"], "Plain weights" if estimator == "plain" else "Self-normalised")
    (handle,) = (mark for mark in panels["variance"].marks if isinstance(mark, Handle))
    assert handle.y == pytest.approx(math.log10(shown["Variance"] / 2))
    assert np.interp(1.3, curve.x, curve.y) == pytest.approx(handle.y, abs=0.005)


@pytest.mark.parametrize("preset", [None, "hidden-mode", "wider-is-better"])
def test_the_axes_hold_still_while_the_proposal_moves(preset):
    def axes(**values):
        charts = [view(preset, **values)[2][name] for name in ("densities", "ess", "running", "variance")]
        return [(chart.x, chart.y) for chart in charts]

    assert axes(proposal_mean=-4, proposal_sd=0.3) == axes(proposal_mean=6, proposal_sd=3) == axes()


def test_runs_that_leave_the_chart_are_counted():
    result, _, panels = view("self-normalising", proposal_mean=4.8)
    above = int((result.sampled.estimate / result.exact.true_value > panels["running"].y.high).sum())
    assert 1 < above < 8
    assert f"{above} of 8 end above the chart" in [
        mark.text for mark in panels["running"].marks if isinstance(mark, Label)
    ]
