"""Classes, weights, counts and stacked models, against scikit-learn."""

import math
from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from figurebook.core.calibration import binned, rank
from figurebook.core.class_scores import OneClass
from figurebook.core.consistency import consistency_band, perfect_ece
from figurebook.core.corp import decompose, isotonic
from figurebook.core.empirical_roc import delong_interval, empirical_roc, operating_point
from figurebook.core.predictions import TOP_LABEL, Classes, Predictions
from figurebook.core.temperature import fit_temperature


def weighted(rows, seed, decimals):
    random = np.random.default_rng(seed)
    scores = random.uniform(0.01, 0.99, rows).round(decimals)
    return random.random(rows) < scores, scores, random.exponential(size=rows) * (random.random(rows) > 0.1)


SAMPLES = pytest.mark.parametrize(("rows", "seed", "decimals"), [(40, 0, 2), (500, 1, 2), (80_000, 2, 12)])


@SAMPLES
@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_weighted_curves(rows, seed, decimals, scale):
    outcomes, scores, weights = weighted(rows, seed, decimals)
    roc = empirical_roc(outcomes, scores, weights * scale)
    fpr, tpr, thresholds = metrics.roc_curve(outcomes, scores, sample_weight=weights, drop_intermediate=False)
    np.testing.assert_allclose([roc.fpr, roc.tpr, roc.thresholds], [fpr[1:], tpr[1:], thresholds[1:]], atol=1e-12)
    assert roc.auc == pytest.approx(metrics.roc_auc_score(outcomes, scores, sample_weight=weights), rel=1e-11)
    expected = metrics.average_precision_score(outcomes, scores, sample_weight=weights)
    assert roc.average_precision == pytest.approx(expected, rel=1e-11)
    expected = metrics.precision_score(outcomes, scores >= 0.4, sample_weight=weights)
    assert operating_point(roc, 0.4).precision == pytest.approx(expected, rel=1e-11)
    assert all(map(math.isnan, astuple(delong_interval(roc))))


@SAMPLES
def test_weighted_calibration(rows, seed, decimals):
    outcomes, scores, weights = weighted(rows, seed, decimals)
    cases = rank(scores, outcomes, weights=weights)
    split, bins = decompose(cases), binned(cases, 7)
    assert split.brier == pytest.approx(metrics.brier_score_loss(outcomes, scores, sample_weight=weights))
    assert split.log_loss == pytest.approx(metrics.log_loss(outcomes, scores, sample_weight=weights))
    assert split.brier == pytest.approx(
        split.brier_miscalibration - split.brier_discrimination + split.brier_uncertainty
    )
    fitted, blocks = IsotonicRegression().fit(scores, outcomes, weights), isotonic(cases)
    expected = fitted.predict([block.lowest_forecast for block in blocks])
    np.testing.assert_allclose([block.frequency for block in blocks], expected, atol=1e-12)
    gaps = np.bincount(np.ceil(scores * 7).astype(int), weights * (outcomes - scores))
    assert bins.ece == pytest.approx(np.abs(gaps).sum() / weights.sum())
    assert np.isnan([*bins.bin_frequency_low, perfect_ece(cases, bins), *consistency_band(cases).low]).all()


def test_whole_weights_fit_the_temperature_of_repeated_rows():
    outcomes, scores, weights = weighted(200, 3, 3)
    counts = np.ceil(weights).astype(int)
    repeated = fit_temperature(rank(scores.repeat(counts), outcomes.repeat(counts)))
    assert astuple(fit_temperature(rank(scores, outcomes, weights=counts))) == pytest.approx(astuple(repeated))


@pytest.mark.parametrize("logits", [False, True])
def test_each_class_against_the_rest_and_the_top_label(logits):
    random = np.random.default_rng(4)
    names, outputs = np.array(["dog", "cat", "eel", "ant"]), 3 * random.normal(size=(300, 4))
    truth, chances = names[(outputs + random.gumbel(size=outputs.shape)).argmax(1)], softmax(outputs, axis=1)

    def view(positive):
        found = Predictions.from_arrays(
            truth, outputs if logits else chances, classes=names, positive=positive, logits=logits
        )
        return found.outcomes.tolist(), expit(found.scores["score"]) if logits else found.scores["score"]

    for place, name in enumerate(names):
        assert view(name) == ((truth == name).tolist(), pytest.approx(chances[:, place]))
    assert view(TOP_LABEL) == ((names[chances.argmax(1)] == truth).tolist(), pytest.approx(chances.max(1)))


def test_a_prediction_with_its_confidence():
    two = Predictions.from_arrays([1, 0, 1], [0.9, 0.7, 0.6], predicted=[1, 0, 0])
    assert two.scores["score"].tolist() == [0.9, 0.3, 0.4]
    three = Predictions.from_arrays(["a", "b", "c"], [0.9, 0.7, 0.6], predicted=["a", "c", "c"])
    assert (three.view, three.outcomes.tolist()) == (TOP_LABEL, [True, False, True])
    with pytest.raises(ValueError, match="only the top label"):
        Predictions.from_arrays(["a", "b", "c"], [0.9, 0.7, 0.6], predicted=["a", "c", "c"], positive="a")


def test_tiny_probabilities_of_the_negative_class_keep_their_order():
    scores = {"p0": OneClass(np.array([1e-30, 1e-20, 0.5]), of=0)}
    found = Classes.of(("0", "1"), np.array([1, 0, 0]), scores).view(1)
    assert found.logits and empirical_roc(found.outcomes, found.scores["p0"]).auc == 1


def test_counts_repeat_rows_and_stacked_models_keep_their_own():
    found = Predictions.from_arrays([1, 0, 0, 1], [0.9, 0.2, 0.3, 0.4], counts=[2, 1, 0, 3], by=["z", "z", "a", "a"])
    rows = {name: (sample.outcomes.tolist(), sample.scores.tolist()) for name, sample in found.samples.items()}
    assert list(rows.items()) == [("z", ([1, 1, 0], [0.9, 0.9, 0.2])), ("a", ([1] * 3, [0.4] * 3))]
    assert (found.paired, found.rows, found.positives) == (False, 6, 5)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"weights": [1, -1]}, "at least 0"),
        ({"weights": [0, 0]}, "positive, finite sum"),
        ({"counts": [1, 0.5]}, "whole"),
        ({"by": ["a"]}, "2 rows"),
        ({"classes": [0, 2]}, "lacks the label 1"),
        ({"classes": [0, 1]}, "shape"),
    ],
)
def test_bad_arguments(given, message):
    with pytest.raises(ValueError, match=message):
        Predictions.from_arrays([1, 0], [0.9, 0.2], **given)
