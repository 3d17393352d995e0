"""Placing text: in a corner, beside points, at the ends of curves, and clear of other text."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from figurebook.figures.marks import Label, Role, Side

Corner = Literal["top-left", "top-right", "bottom-left", "bottom-right"]

TYPE_SIZES = {"small": 0.78, "normal": 0.88, "large": 1.1}
"""In the page's em."""

_INWARD: dict[Corner, Side] = {
    "top-left": "below-right",
    "top-right": "below-left",
    "bottom-left": "above-right",
    "bottom-right": "above-left",
}
_GAP_ACROSS, _GAP_DOWN = 0.4, 0.3
"""Between a label and its point, in the label's own em. panels.css has the same numbers."""


def corner(text: str, where: Corner, role: Role = "ink", *, small: bool = False, strong: bool = False) -> Label:
    """Text just inside a corner of the chart, whatever its axes."""
    size: Literal["small", "normal"] = "small" if small else "normal"
    x: Literal["left", "right"] = "left" if "left" in where else "right"
    return Label(text, x, "top" if "top" in where else "bottom", role, _INWARD[where], size=size, strong=strong)


def end_label(text: str, x: float, y: float, role: Role = "ink") -> Label:
    """A curve's name, to the right of its end. Those that would meet slide apart."""
    return Label(text, x, y, role, "right", size="small", strong=True, dodge=("right",))


def point_label(text: str, x: float, y: float, role: Role = "ink", side: Side = "right") -> Label:
    """A point's name, on `side` if that is free and otherwise on another."""
    return Label(text, x, y, role, side, size="small", dodge=("right", "left", "above", "below"))


class Box(NamedTuple):
    """With y running down."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.width, self.height)

    def within(self, bounds: "Box") -> "Box":
        left = max(min(self.left, bounds.right - self.width), bounds.left)
        return Box(left, max(min(self.top, bounds.bottom - self.height), bounds.top), self.width, self.height)

    def overlap(self, other: "Box") -> float:
        """The area that they share."""
        (left, top, width, height), (x, y, across, down) = self, other
        if top >= y + down or y >= top + height or left >= x + across or x >= left + width:
            return 0
        return (min(top + height, y + down) - max(top, y)) * (min(left + width, x + across) - max(left, x))


def alignment(side: Side) -> float:
    """The share of a label's width that lies to the left of its point."""
    return 1 if "left" in side else 0 if "right" in side else 0.5


def beside(x: float, y: float, side: Side, width: float, height: float, em: float) -> Box:
    """Where text of this size stands on one side of a point."""
    across, rise = alignment(side), 1 if "above" in side else 0 if "below" in side else 0.5
    left = x - across * width + (1 - 2 * across) * _GAP_ACROSS * em
    return Box(left, y - rise * height + (1 - 2 * rise) * _GAP_DOWN * em, width, height)


def _moves(reach: int, sideways: bool) -> list[tuple[int, int]]:
    steps = range(-reach, reach + 1)
    moves = ((across, down) for across in (steps if sideways else [0]) for down in steps)
    return sorted(moves, key=lambda move: move[0] ** 2 + move[1] ** 2)


_SLIDES, _STEPS = _moves(12, False), _moves(8, True)


def free_place(
    wanted: Sequence[Box], taken: Sequence[Box], bounds: Box, em: float, *, sideways: bool = False
) -> tuple[int, Box, bool]:
    """The first of the `wanted` boxes that is clear, or else the one that clears after the least move.

    Returns its index, its place within `bounds`, and whether it is clear. If none is, it is the least covered.
    """

    def places() -> Iterator[tuple[int, Box]]:
        for across, down in _STEPS if sideways else _SLIDES:
            for index, box in enumerate(wanted):
                yield index, box.moved(across * em / 4, down * em / 4).within(bounds)

    reach = wanted[0].within(bounds).inset(*[-4 * em - wanted[0].width * (len(wanted) > 1)] * 4)
    near = [other for other in taken if reach.overlap(other)]
    best = None
    for index, box in places():
        # Lines of text may share the blank space above and below their letters.
        covered = sum(map(box.inset(0, em / 7, 0, em / 7).overlap, near))
        if not covered:
            return index, box, True
        if best is None or covered < best[0]:
            best = covered, index, box
    assert best is not None
    return best[1], best[2], False
