import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtri
from sklearn.metrics import average_precision_score, roc_auc_score

from figurebook.core.binormal import (
    Binormal,
    auc,
    average_precision,
    best_threshold,
    curves,
    diagonal_crossing,
    expected_cost,
    log_shares,
    operating_point,
)

models = st.builds(Binormal, st.floats(-10, 10), st.floats(0.1, 10) | st.just(1.0), st.floats(1e-9, 1 - 1e-9))


@pytest.mark.parametrize(
    "model", [Binormal(1.5, 1, 0.1), Binormal(-3, 0.1, 0.5), Binormal(2, 10, 1e-6), Binormal(10, 0.3, 1e-30)]
)
def test_average_precision_against_mpmath(model):
    def weighted_precision(z):
        hits = model.prevalence * mp.ncdf(-z)
        alarms = (1 - mp.mpf(model.prevalence)) * mp.ncdf(-(model.separation + model.spread * z))
        return mp.npdf(z) * hits / (hits + alarms)

    exact = mp.quad(weighted_precision, [*np.arange(-12, -1), *np.arange(-1, 1, 0.1), *np.arange(1, 15, 0.5)])
    assert average_precision(model) == pytest.approx(float(exact), rel=1e-9, abs=0)


def test_the_areas_match_scikit_learn_on_quantiles():
    standard = ndtri((np.arange(20_000) + 0.5) / 20_000)
    scores = np.concatenate([1 + 1.5 * standard, np.repeat(standard, 3)])
    outcomes = np.arange(len(scores)) < len(standard)
    model = Binormal(1, 1.5, 0.25)
    assert auc(model) == pytest.approx(roc_auc_score(outcomes, scores), abs=1e-4)
    assert average_precision(model) == pytest.approx(average_precision_score(outcomes, scores), abs=2e-4)


@given(models, st.floats(0, 100), st.floats(0, 100))
def test_no_threshold_costs_less_than_the_best(model, miss_cost, false_alarm_cost):
    thresholds = np.concatenate([np.linspace(-60, 60, 4001), [-np.inf, np.inf]])
    least = expected_cost(model, thresholds, miss_cost, false_alarm_cost).min()
    assert best_threshold(model, miss_cost, false_alarm_cost).cost <= least * (1 + 1e-12) + 1e-300


def test_the_best_threshold_in_the_textbook_case_and_at_the_ends():
    assert best_threshold(Binormal(2, 1, 0.2), 1, 1).threshold == pytest.approx(1 + math.log(4) / 2)
    assert best_threshold(Binormal(0.01, 1, 0.2), 1, 1).threshold == pytest.approx(0.005 + math.log(4) / 0.01)
    assert best_threshold(Binormal(0, 1, 0.2), 1, 1).threshold == math.inf
    assert best_threshold(Binormal(2, 1, 0.2), 1, 0).threshold == -math.inf
    assert math.isnan(best_threshold(Binormal(0, 1, 0.5), 1, 1).threshold)


@given(models, st.floats(-50, 50))
def test_the_outcomes_sum_to_one_and_precision_is_defined(model, threshold):
    point = operating_point(model, threshold)
    assert point.true_positive + point.false_negative + point.false_positive + point.true_negative == pytest.approx(1)
    assert 0 <= point.precision <= 1


def test_unequal_spreads_cross_the_diagonal():
    model = Binormal(1, 0.5)
    at = curves(model, diagonal_crossing(model))
    assert at.tpr == pytest.approx(at.fpr)
    assert math.isnan(diagonal_crossing(Binormal(1, 1)))


def test_without_positives_precision_is_zero_and_its_average_undefined():
    assert operating_point(Binormal(1, 1, 0), 0).precision == 0
    assert math.isnan(average_precision(Binormal(1, 1, 0)))


@pytest.mark.parametrize("arguments", [(math.nan, 1, 0.5), (1, 0, 0.5), (1, 1, 2)])
def test_a_bad_model_is_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        Binormal(*arguments)


@pytest.mark.parametrize("threshold", [-50, 0.3, 50])
def test_log_shares_survive_underflow(threshold):
    logs = log_shares(Binormal(separation=1, spread=0.5, prevalence=0.25), threshold)
    hits, misses = (mp.ncdf(side * (1 - threshold) / 0.5) / 4 for side in (1, -1))
    alarms, rejections = (3 * mp.ncdf(side * threshold) / 4 for side in (-1, 1))
    expected = [float(mp.log(share)) for share in (hits / (hits + alarms), hits, misses, alarms, rejections)]
    assert list(vars(logs).values()) == pytest.approx(expected, rel=1e-12)
