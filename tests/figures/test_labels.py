from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from figurebook.app.render.label_layout import placed_labels
from figurebook.figures.labels import Box, corner, end_label, free_place, point_label
from figurebook.figures.scene import Axis, Chart


def laid(*labels):
    return placed_labels(Chart("c", "", Axis("", 0, 1), Axis("", 0, 1), labels, ""))


def heights(placed):
    """In em, on a chart of the smallest size."""
    return [9 * each.y + each.label.offset[1] for each in placed]


def test_a_corner_does_not_depend_on_the_axes():
    chart = Chart("c", "", Axis("", 1e-9, 1, log=True), Axis("", -70, -3), corner("Total", "top-right"), "")
    ((label, x, y, _),) = placed_labels(chart)
    assert (x, y, label.side) == (1, 1, "below-left")


@given(st.lists(st.floats(0, 1), min_size=1, max_size=3))
def test_names_at_the_ends_of_curves_never_meet(ends):
    placed = laid(*(end_label("p(b)", 0.8, end) for end in ends))
    assert all(abs(one - other) > 0.7 for one, other in combinations(heights(placed), 2))
    assert all(-0.5 < height < 9.5 for height in heights(placed))


@pytest.mark.parametrize("ends", [(0, 0.01, 0.02), (0.97, 0.99, 1)])
def test_a_crowd_at_an_edge_keeps_its_order(ends):
    assert all(low < high for low, high in pairwise(heights(laid(*(end_label("p", 0.8, end) for end in ends)))))


def test_a_label_with_room_stays_where_it_was_put():
    assert [each.label.offset for each in laid(end_label("a", 0.8, 0.2), end_label("b", 0.8, 0.6))] == [(0, 0)] * 2


def test_a_points_name_changes_side_to_keep_clear():
    left, right = laid(point_label("First", 0.5, 0.5), point_label("Second", 0.58, 0.5))
    assert (left.label.side, right.label.side) == ("left", "right")


def test_with_no_room_the_solver_says_so():
    bounds = Box(0, 0, 4, 1)
    assert not free_place([bounds], [bounds], bounds, 1, sideways=True)[2]
