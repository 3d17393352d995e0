"""Every number in examples/cross-entropy, against scipy and scikit-learn."""

import math
from itertools import product
from pathlib import Path

import pytest
from scipy import stats
from sklearn.metrics import log_loss

from figurebook.app.lessons.model import Prose
from figurebook.app.lessons.reading import open_lesson
from figurebook.app.lessons.slide_layout import fit_warnings
from figurebook.app.state.authored.files import named_figure
from figurebook.app.state.inputs import read_state, write_values
from figurebook.app.state.live import Quantities

FOLDER = Path(__file__).parents[2] / "examples" / "cross-entropy"
WEATHER = [4, 2, 1, 1]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def lesson():
    return open_lesson(FOLDER / "cross-entropy.md")


def quantities(chance, forecast):
    values = write_values({"chance": chance, "forecast": forecast})
    state = read_state(named_figure(FOLDER / "log_loss.py"), values).checked()
    return Quantities(state, state.scene())


def bits(p, q):
    """Cross-entropy, entropy and KL."""
    entropy, kl = stats.entropy(p, base=2), stats.entropy(p, q, base=2)
    return entropy + kl, entropy, kl


def rain(chance, forecast):
    return bits([chance, 1 - chance], [forecast, 1 - forecast])


def test_it_reads_with_no_mistake_or_warning(lesson):
    assert (lesson.title, lesson.warnings + fit_warnings(lesson)) == ("Cross-entropy is the loss", ())


@pytest.mark.parametrize(("chance", "forecast"), list(product((0, 0.3, 1), (0, 0.01, 0.3, 1))))
def test_the_figure(chance, forecast):
    shown = quantities(chance, forecast)
    assert [shown.require(key) for key in ("loss", "entropy", "kl")] == pytest.approx(rain(chance, forecast))


def test_the_numbers_in_the_prose(lesson):
    blocks = (block for section in lesson.sections for block in section.blocks if isinstance(block, Prose))
    text = " ".join(line for block in blocks for line in block.lines)
    assert "is {:.3f} bits: {:.3f} of entropy and {:.3f} of KL".format(*bits(WEATHER, WEATHER[::-1])) in text
    assert "is {:.2f} bits a day. Of that, the entropy is {:.3f}, and the KL is {:.3f}".format(*rain(0.3, 0.8)) in text
    assert f"≈{math.log(2):.3f} nats" in text


def test_the_four_answers(lesson):
    forecast, uniform, days, goal = (each.answer for each in lesson.exercises)
    losses = [rain(0.3, choice)[0] for choice in (0, 0.3, 0.5)]
    assert forecast.right == losses.index(min(losses))
    assert uniform.value == pytest.approx(bits(WEATHER, [1] * 4)[2])
    assert days.value == pytest.approx(log_loss([1, 1, 1], [1 / 2, 1 / 4, 1 / 16], labels=[0, 1]) / math.log(2))
    assert quantities(0.5, 0.5).meets(goal.expression)
    assert not any(quantities(*state).meets(goal.expression) for state in [(0.1, 0.1), (0.1, 0.5)])
