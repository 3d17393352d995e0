import math

import numpy as np
import pytest
from scipy import integrate

from figurebook.core.kl_descent import ARRIVAL, descend_forward, descend_reverse
from figurebook.core.kl_divergences import forward_kl, reverse_kl
from figurebook.core.kl_fits import forward_fit, reverse_minima
from figurebook.core.mixture import Gaussian, Mixture


def pair(separation):
    return Mixture([1, 1], [-separation / 2, separation / 2], [1, 1])


def random_mixture(kind, random):
    size = random.integers(2, 4)
    if kind == "flat":  # Near the spacing at which minima appear and vanish.
        means = np.cumsum(random.uniform(4.3, 6, size))
        return Mixture(random.uniform(0.8, 1, size), means - means.mean(), random.uniform(0.9, 1.05, size))
    if kind == "symmetric":  # From a mean of 0, the gradient may lead to a saddle.
        mean, sd = random.uniform(1, 7), random.uniform(0.25, 2)
        return Mixture([1, random.choice([0, 0.01, 0.1, 1, 3]), 1], [-mean, 0, mean], [sd, random.uniform(0.25, 3), sd])
    if kind == "dragged":
        return Mixture(random.uniform(0.01, 1, size), random.uniform(-7, 7, size), random.uniform(0.25, 3, size))
    return Mixture(10 ** random.uniform(-6, 0, size), random.uniform(-20, 20, size), 10 ** random.uniform(-2, 1, size))


def assert_both_descents_arrive(p, q):
    for descend, divergence, minima in (
        (descend_forward, forward_kl, [forward_fit(p)]),
        (descend_reverse, reverse_kl, reverse_minima(p)),
    ):
        path = descend(p, q, ARRIVAL)
        assert path.after(0) == q
        assert path.after(ARRIVAL) in [Gaussian(fit.mean, fit.sd) for fit in minima], (p, q)
        assert np.all(np.diff(path.losses) <= 0)
        expected = [divergence(p, path.after(steps)) for steps in (0, 7, 26, ARRIVAL)]
        assert path.losses[[0, 7, 26, ARRIVAL]] == pytest.approx(expected, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize("kind", ["flat", "symmetric", "dragged", "typed"])
def test_every_start_goes_downhill_to_a_minimum_and_reports_the_true_loss(kind):
    random = np.random.default_rng(0)
    for _ in range(20):
        p = random_mixture(kind, random)
        for mean in (0, *random.uniform(-1, 1, 3)):
            wild = Gaussian(30 * mean, 0.01 * 3000 ** random.random())
            assert_both_descents_arrive(p, wild if kind == "typed" else Gaussian(8 * mean, 0.2 * 40 ** random.random()))


@pytest.mark.parametrize("separation", [4, 4.8, 4.82, 4.8244, 4.8245, 4.8246, 5.6])
def test_a_valley_is_crossed_however_flat(separation):
    for mean in (-7, -2.2, 0.01, 1, 2, 2.15, 4):
        for sd in (0.2, 1.15, 8):
            assert_both_descents_arrive(pair(separation), Gaussian(mean, sd))


@pytest.mark.parametrize(
    ("p", "start"),
    [
        (pair(4.8), Gaussian(2, 1.15)),
        (pair(4.8), Gaussian(-7, 0.3)),
        (Mixture([9, 1], [-3, 3], [1, 1]), Gaussian(1, 7)),
    ],
)
def test_the_path_follows_the_natural_gradients_flow_in_short_steps(p, start):
    def flow(_, point, h=1e-5):
        def loss(across, up):
            return reverse_kl(p, Gaussian(point[0] + across, math.exp(point[1] + up)))

        return math.exp(2 * point[1]) * (loss(-h, 0) - loss(h, 0)) / (2 * h), (loss(0, -h) - loss(0, h)) / (4 * h)

    exact = integrate.solve_ivp(flow, (0, 2000), (start.mean, math.log(start.sd)), "LSODA", dense_output=True)
    means, log_sds = exact.sol(np.append(0, np.geomspace(1e-3, 2000, 20_000)))
    path = descend_reverse(p, start, ARRIVAL)
    gaps = np.hypot((path.means[:, None] - means) / path.sds[:, None], np.log(path.sds)[:, None] - log_sds)
    assert gaps.min(axis=1).max() < 0.15
    assert gaps[-1, -1] < 0.01
    assert np.abs(np.diff(np.log(path.sds))).max() < 0.1501
    assert np.abs(np.diff(path.means) / path.sds[:-1])[20:].max() < 0.25


def test_a_path_is_the_same_however_many_steps_are_asked_for():
    p, start = Mixture([1, 1], [-20, -19], [0.01, 0.01]), Gaussian(30, 0.01)
    whole = descend_forward(p, start, 100)
    assert [descend_forward(p, start, steps).after(steps) for steps in (0, 33)] == [start, whole.after(33)]
    assert whole.after(ARRIVAL) == whole.after(100)
    with pytest.raises(ValueError, match="0 or more"):
        descend_forward(p, start, -1)


@pytest.mark.parametrize(("descend", "divergence"), [(descend_forward, forward_kl), (descend_reverse, reverse_kl)])
def test_a_step_follows_the_natural_gradient(descend, divergence):
    p, mean, sd, h = Mixture([3, 2], [-3, 3], [1, 1]), 0.7, 3.0, 1e-5
    by_mean = (divergence(p, Gaussian(mean + h, sd)) - divergence(p, Gaussian(mean - h, sd))) / (2 * h)
    by_sd = (divergence(p, Gaussian(mean, sd + h)) - divergence(p, Gaussian(mean, sd - h))) / (2 * h)
    moved = descend(p, Gaussian(mean, sd), 1).after(1)
    assert math.log(moved.sd / sd) / (moved.mean - mean) == pytest.approx(sd * by_sd / 2 / (sd**2 * by_mean), rel=1e-6)


def test_descent_can_end_at_each_minimum():
    p = Mixture([3, 2], [-3, 3], [1, 1])
    starts = [Gaussian(-7, 0.3), Gaussian(0, 6), Gaussian(5, 1)]
    for start, minimum in zip(starts, reverse_minima(p), strict=True):
        for descend, goal in ((descend_reverse, minimum), (descend_forward, forward_fit(p))):
            end = descend(p, start, 200).after(200)
            assert (end.mean, end.sd) == pytest.approx((goal.mean, goal.sd), abs=1e-3)
