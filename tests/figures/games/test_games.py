import csv
import io
import re
from decimal import Decimal

import pytest
from scenes import name_of, random_states, show

from figurebook.app.render.plotted_data import plotted_csv
from figurebook.app.state.view import read_view
from figurebook.figures import load
from figurebook.figures.marks import Series
from figurebook.figures.scene import Chart

pytestmark = pytest.mark.parametrize("slug", ["coin-game", "reward-to-behavior"])


def shown_sum(texts, direction):
    plain = " ".join(texts).replace("×10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    return sum(map(Decimal, re.findall(rf"([-+]\S+){direction}", plain)))


def test_the_pushes_add_up_as_shown(slug):
    exact = 0
    for shown in random_states(slug, 30):
        columns = list(zip(*shown.cells("paths"), strict=True))
        for *pushes, total in columns[-1:] if slug == "coin-game" else columns[3:]:
            if "≈" not in total:
                exact += 1
                for direction in (" d₁", " d₂") if slug == "coin-game" else ("",):
                    assert shown_sum(pushes, direction) == shown_sum([total], direction), shown
    assert exact > 20


def test_what_is_left_while_hidden_does_not_depend_on_training(slug):
    def visible(shown):
        charts = (panel for panel in shown.scene.panels if isinstance(panel, Chart))
        marks = [mark for chart in charts for mark in chart.every_mark if not mark.answer]
        readouts = [readout for readout in shown.scene.readouts if not readout.answer]
        return [
            [(name_of(mark), str(mark.x), str(mark.y), isinstance(mark, Series) and mark.tips) for mark in marks],
            [(readout.label, readout.value, readout.note) for readout in readouts],
        ]

    assert visible(show(slug, "real-bonus")) == visible(show(slug, "real-bonus", learning_rate=0))
    shown = show(slug, "real-bonus")
    assert all(row[-1].answer for row in shown.panel("paths").rows)
    assert shown.panel("estimates").answer
    assert all(mark.answer for mark in shown.marks("arrows") if name_of(mark))


def test_a_lanes_marks_are_listed_under_its_parameter(slug):
    rows = list(csv.reader(io.StringIO(plotted_csv(read_view(load(slug), {"preset": "real-bonus"})).decode())))
    gradient = show(slug, "real-bonus").result.table.expected_gradient.tolist()
    names = ["z(b)" if slug == "coin-game" else "z(r)", "z(b|r)", "z(b|~r)"]
    for mark in (["arrows", "Sum"], ["batches", "Exact mean"]):
        assert [(float(row[2]), row[3]) for row in rows if row[:2] == mark] == list(zip(gradient, names, strict=True))
    assert {row[3] for row in rows if row[:2] == ["batches", "z(b|r), sampled"]} == {"z(b|r)"}


def test_no_logit_is_said_to_give_certainty(slug):
    shown = show(slug, z_b_given_r=60, z_b_given_not_r=60)
    assert shown.readouts["p(b) at the end"] == ">0.999999"


def test_a_probability_that_nothing_moves_ends_where_it_began(slug):
    for shown in random_states(slug, 10):
        still = show(slug, **shown.state.texts() | {"steps": 0})
        assert not re.search("rises|falls|near", still.panel("runs").description), still
