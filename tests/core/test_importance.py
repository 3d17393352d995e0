import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from figurebook.core.importance import CRITICAL_SD, Integrand, Proposal, Target, exact_error, variance_by_sd

TWO_MODES = Target((0, 5), (0.7, 0.3))
LOGS = ("log10_plain_variance", "log10_self_normalised_variance", "log10_weight_second_moment")

targets = st.builds(
    lambda mean, weight: Target((0, mean), (1 - weight, weight)), st.floats(-12, 12), st.floats(0, 1)
) | st.just(Target())
integrands = st.builds(Integrand, st.sampled_from(["x", "x^2", "1[x>t]"]), st.floats(-12, 12))


def by_quadrature(target, proposal, integrand):
    """The definitions, integrated numerically."""
    t, mean, sd = (mp.mpf(repr(value)) for value in (integrand.threshold, proposal.mean, proposal.sd))
    f = {"x": lambda x: x, "x^2": lambda x: x * x, "1[x>t]": lambda x: int(x > t)}[integrand.kind]

    def p(x):
        return sum(weight * mp.npdf(x, centre) for centre, weight in zip(target.means, target.weights, strict=True))

    def integral(function):
        return mp.quad(function, sorted({t, *range(-30, 31, 6)}), method="gauss-legendre")

    def weighted(function):
        return integral(lambda x: function(x) * p(x) ** 2 / mp.npdf(x, mean, sd))

    truth = integral(lambda x: f(x) * p(x))
    return {
        "true_value": truth,
        "direct_sampling_variance": integral(lambda x: (f(x) - truth) ** 2 * p(x)),
        "plain_variance": weighted(lambda x: f(x) ** 2) - truth**2,
        "self_normalised_variance": weighted(lambda x: (f(x) - truth) ** 2),
        "ess_fraction": 1 / weighted(lambda x: 1),
    }


@pytest.mark.parametrize(
    ("target", "proposal", "integrand"),
    [
        (Target(), Proposal(2.5, 0.9), Integrand("1[x>t]", 3)),
        (Target((-2, 3), (0.5, 0.5)), Proposal(1, 2), Integrand("x")),
        (TWO_MODES, Proposal(-1, 1.3), Integrand("x^2")),
        (TWO_MODES, Proposal(2, 3), Integrand("1[x>t]", -1)),
    ],
)
def test_closed_forms_match_quadrature(target, proposal, integrand):
    error = exact_error(target, proposal, integrand)
    for name, expected in by_quadrature(target, proposal, integrand).items():
        assert getattr(error, name) == pytest.approx(float(expected), rel=1e-11, abs=0), name


def test_a_nearly_ideal_proposal_keeps_the_digits_of_its_tiny_variance():
    case = Target((0, 12), (0.5, 0.5)), Proposal(12, 1), Integrand("1[x>t]", 6)
    with mp.workdps(28):
        expected = float(by_quadrature(*case)["plain_variance"])
    assert expected < 1e-9
    assert exact_error(*case).plain_variance == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize("threshold", [-12, -8, 0, 8, 12])
def test_sampling_from_the_target_is_plain_monte_carlo_however_far_the_tail(threshold):
    error = exact_error(Target(), Proposal(), Integrand("1[x>t]", threshold))
    expected = pytest.approx(float(mp.ncdf(threshold) * mp.ncdf(-threshold)), rel=1e-12, abs=0)
    assert error.plain_variance == expected
    assert error.self_normalised_variance == expected
    assert error.direct_sampling_variance == expected


def test_the_variance_turns_infinite_between_two_neighbouring_doubles():
    below, above = (
        exact_error(Target(), Proposal(0, sd), Integrand()) for sd in (math.nextafter(CRITICAL_SD, 0), CRITICAL_SD)
    )
    assert (below.variance_is_finite, below.plain_variance, below.ess_fraction) == (False, math.inf, 0)
    with mp.workdps(50):
        sd = mp.mpf(repr(CRITICAL_SD))
        assert above.plain_variance == pytest.approx(float(sd**4 / (2 * sd**2 - 1) ** 1.5), rel=1e-12)


def test_a_well_aimed_tail_proposal_stays_modest_right_up_to_the_edge():
    case = Target(), Proposal(4, CRITICAL_SD), Integrand("1[x>t]", 4)
    with mp.workdps(25):
        expected = float(by_quadrature(*case)["plain_variance"])
    assert exact_error(*case).plain_variance == pytest.approx(expected, rel=1e-11, abs=0)


def test_a_finite_variance_past_a_double_is_never_called_infinite():
    error = exact_error(Target(), Proposal(2, 0.708), Integrand())
    assert error.variance_is_finite
    assert 309 < error.log10_plain_variance < math.inf
    with pytest.raises(OverflowError, match="log10_plain_variance"):
        _ = error.plain_variance


@given(targets, st.floats(-12, 12), st.floats(0.1, 10), integrands)
def test_variances_are_positive_and_finite_exactly_above_the_edge(target, mean, sd, integrand):
    error = exact_error(target, Proposal(mean, sd), integrand)
    curves = variance_by_sd(target, mean, integrand, [0.5, sd])
    assert error.variance_is_finite == (sd >= CRITICAL_SD)
    assert 0 <= error.ess_fraction <= 1 + 1e-14
    for name in LOGS:
        assert math.isfinite(getattr(error, name)) == error.variance_is_finite
        np.testing.assert_allclose(getattr(curves, name), [math.inf, getattr(error, name)], rtol=1e-9, atol=1e-12)


def test_a_mode_of_no_weight_changes_nothing():
    case = Proposal(1, 0.8), Integrand("x^2")
    assert exact_error(Target((0, 9), (3, 0)), *case) == exact_error(Target(), *case)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Target((0, 1), (1,)), "one finite weight for each"),
        (lambda: Target((0, 1), (2, -1)), "at least 0"),
        (lambda: Proposal(0, 0), "sd must be positive"),
        (lambda: Integrand("x^3"), "one of x, x"),
        (lambda: Integrand("1[x>t]", math.nan), "threshold"),
        (lambda: variance_by_sd(Target(), 0, Integrand(), [1, -1]), "above 0"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
