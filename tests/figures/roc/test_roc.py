import numpy as np
import pytest

from figurebook.app.state.inputs import read_state
from figurebook.figures.roc import FIGURE


def state(**texts):
    return read_state(FIGURE, texts).checked()


def line(shown, chart, name):
    panel = next(panel for panel in shown.scene().panels if panel.name == chart)
    return next(mark for mark in panel.marks if getattr(mark, "name", None) == name)


def test_prevalence_moves_precision_and_leaves_the_roc_curve():
    balanced, rare = state(preset="balanced"), state(preset="rare-positives")
    assert balanced.result.point.precision > 0.8
    assert rare.result.point.precision < 0.01
    one, other = (line(shown, "roc", "ROC curve") for shown in (balanced, rare))
    assert np.array_equal((one.x, one.y), (other.x, other.y))


def test_a_high_auc_can_go_with_low_precision():
    result = state(preset="high-auc").result
    assert result.auc > 0.99
    assert result.point.precision < 0.02


def test_unequal_spread_dips_below_chance():
    result = state(preset="unequal-spread").result
    assert result.auc > 0.5
    assert result.point.tpr < result.point.fpr


def test_costly_misses_make_it_best_to_flag_most_negatives():
    shown = state(preset="costly-misses")
    assert shown.result.best_threshold == pytest.approx(shown.inputs.threshold, abs=0.05)
    assert shown.result.point.fpr > 0.5


def test_no_signal_gives_chance_everywhere():
    shown = state(preset="no-signal")
    assert shown.result.auc == 0.5
    assert line(shown, "precision", "Precision-recall curve").y == pytest.approx(0.3)


def test_the_drawn_curve_has_the_stated_area():
    shown = state(separation="1", spread="0.4")
    curve = line(shown, "roc", "ROC curve")
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(shown.result.auc, abs=1e-3)


def test_a_rate_that_underflows_is_not_called_zero():
    assert "about 1 in 10³⁴⁹ of negatives" in state(threshold="40").scene().takeaway
