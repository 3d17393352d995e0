import numpy as np
import pytest

from figurebook.app.render.axes import Scale
from figurebook.figures.scene import Axis

SCALE = Scale(Axis("", 0, 2))


@pytest.mark.parametrize(("length", "is_kept"), [(100, True), (100_000, False)])
def test_only_short_marks_are_kept(length, is_kept):
    first, again = (SCALE.place(np.ones(length)) for _ in range(2))
    assert (first is again) == is_kept and again.tolist() == [0.5] * length


def test_nothing_can_change_what_is_kept():
    values = np.array([1.0, 2.0])
    positions = SCALE.place(values)
    values[0] = 0
    with pytest.raises(ValueError, match="read-only"):
        positions[1] = 0
    assert (SCALE.place([1, 2]).tolist(), SCALE.place(values).tolist()) == ([0.5, 1], [0, 1])
    assert Scale(Axis("", 0, 2), 0.5).place([1, 2]).tolist() == [0.75, 1]
