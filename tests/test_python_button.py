"""The script behind "Show the Python" prints every headline number of the state that it was written for."""

import contextlib
import io
import math
import re
from dataclasses import replace

import pytest
from scenes import preset_links, random_links

from figurebook.app.state.inputs import read_state
from figurebook.figures import SLUGS, load

NUMBER = re.compile(r"(?<![\w.])-?(?:inf\b|nan\b|\d+\.?\d*(?:e[-+]?\d+)?)")


def same(printed, value):
    return math.isclose(printed, value, rel_tol=1e-12) or (math.isnan(printed) and math.isnan(value))


def unprinted_readouts(figure, texts):
    state = read_state(figure, texts)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(figure.python(state.inputs), {})
    numbers = [float(text) for text in NUMBER.findall(output.getvalue())]
    readouts = state.scene().readouts
    assert readouts
    return [readout.label for readout in readouts if not any(same(number, readout.value) for number in numbers)]


@pytest.mark.parametrize("slug", SLUGS)
def test_the_script_prints_the_readouts(slug):
    figure = load(slug)
    for texts in [*preset_links(figure), *random_links(figure, 8)]:
        assert unprinted_readouts(figure, texts) == [], texts


def test_a_script_for_another_state_is_noticed():
    figure = load("roc")
    stale = replace(figure, python=lambda inputs: figure.python(figure.inputs()))
    assert "Precision" in unprinted_readouts(stale, {"prevalence": "0.11"})
