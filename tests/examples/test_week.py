"""Every number in examples/week, against scipy."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from figurebook.app.lessons.reading import open_lesson
from figurebook.app.state.authored.files import named_figure
from figurebook.app.state.inputs import read_state, write_values
from figurebook.app.state.live import Quantities

WEEK = Path(__file__).parents[2] / "examples" / "week"


def state(**values):
    return read_state(named_figure(WEEK / "beta.py"), write_values(values)).checked()


def posterior(hits, misses, a=1, b=1):
    return stats.beta(a + hits, b + misses)


@pytest.mark.parametrize(("hits", "misses", "a", "b", "shots"), [
    *product((0, 3, 300), (0, 300), (1, 40), (2,), (30,)), (0, 0, 1, 1, 1), (300, 0, 40, 1, 10),
])  # fmt: skip
def test_the_figure(hits, misses, a, b, shots):
    shown, belief, k = (
        state(hits=hits, misses=misses, a=a, b=b, shots=shots),
        posterior(hits, misses, a, b),
        range(shots + 1),
    )
    result = shown.result
    assert [result["mean"], result["low"], result["high"]] == pytest.approx([belief.mean(), *belief.interval(0.95)])
    np.testing.assert_allclose(result["forecast"], stats.betabinom(shots, a + hits, b + misses).pmf(k), rtol=1e-9)
    np.testing.assert_allclose(result["binomial"], stats.binom(shots, belief.mean()).pmf(k), rtol=1e-9)
    curves = {mark.name: mark for mark in shown.scene().panels[0].marks}
    for name, truth in {"Prior": stats.beta(a, b), "Posterior": belief, "Likelihood": posterior(hits, misses)}.items():
        np.testing.assert_allclose(curves[name].y, truth.pdf(curves[name].x), rtol=1e-9, atol=1e-200)


def test_the_numbers_in_the_prose():
    assert stats.binom(3, 0.5).pmf(3) == pytest.approx(1 / 8)
    assert stats.binom(3, 0.8).pmf(3) / stats.binom(3, 0.4).pmf(3) == pytest.approx(8)
    assert [posterior(*record).mean() for record in [(3, 0), (7, 1), (79, 19)]] == pytest.approx([0.8] * 3)
    sceptic = [posterior(4 * times, times, 10, 10).mean() for times in (1, 4, 16)]
    assert sceptic == pytest.approx([0.56, 0.65, 0.74])
    assert stats.betabinom(10, 4, 1).var() / stats.binom(10, 0.8).var() == pytest.approx((4 + 1 + 10) / (4 + 1 + 1))
    assert posterior(16, 4).mean() == pytest.approx(0.773, abs=5e-4)
    assert posterior(2, 0).mean() == pytest.approx(0.75)


def test_the_five_answers():
    pick, start, twice, goal, sceptic = (each.answer for each in open_lesson(WEEK / "free-throws.md").exercises)
    assert pick.right == np.argmax([posterior(2, 0).mean(), posterior(16, 4).mean()])
    assert start.value == pytest.approx(posterior(2, 8, 7, 3).mean())
    assert twice.value == pytest.approx(stats.betabinom(2, 4, 1).pmf(2))
    assert abs(0.64 - twice.value) > twice.tolerance
    solved = state(hits=60, misses=20)
    assert Quantities(solved, solved.scene()).meets(goal.expression)
    assert round(50 * np.diff(posterior(60, 20).interval(0.95))[0]) == 9
    assert sceptic.value == next(hits for hits in range(99) if posterior(hits, 0, 10, 10).mean() >= 0.75)
