"""Names for the covariance figure's points, kept clear of each other and of the chart's edges."""

from collections.abc import Sequence
from typing import NamedTuple

from figurebook.figures.marks import Label, Side
from figurebook.figures.scene import Axis

# Sizes are shares of the chart, at the smallest that it is drawn.
_LETTER, _LINE, _CLEAR = 0.032, 0.095, 0.035
_STEPS: dict[Side, tuple[int, int]] = {"right": (1, 0), "left": (-1, 0), "above": (0, 1), "below": (0, -1)}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        across = (self.width + other.width) / 2 - abs(self.x - other.x)
        up = (self.height + other.height) / 2 - abs(self.y - other.y)
        return max(0, min(across, self.width, other.width)) * max(0, min(up, self.height, other.height))


_TICKS, _TOTAL = Box(-0.54, 0.5, 1, 1), Box(0.4, 0.95, 0.8, 0.1)


def _beside(x: float, y: float, side: Side, names: Sequence[str]) -> Box:
    width, height = _LETTER * max(map(len, names)), _LINE * len(names)
    across, up = _STEPS[side]
    return Box(x + across * (_CLEAR + width / 2), y + up * (_CLEAR + height / 2), width, height)


def point_labels(
    names: Sequence[str], xs: Sequence[float], ys: Sequence[float], axes: tuple[Axis, Axis], corner: tuple[float, float]
) -> list[Label]:
    """Each goes on the side away from the corner if that is free. Points that look like one share a label."""
    x_axis, y_axis = axes
    width, height = x_axis.high - x_axis.low, y_axis.high - y_axis.low
    spots: dict[tuple[float, float], list[str]] = {}
    for name, x, y in zip(names, xs, ys, strict=True):
        near = (at for at in spots if max(abs(at[0] - x) / width, abs(at[1] - y) / height) < _CLEAR / 2)
        spots.setdefault(next(near, (x, y)), []).append(name)
    shares = [((x - x_axis.low) / width, (y - y_axis.low) / height) for x, y in spots]
    taken = [_TICKS, _TOTAL, *(Box(*share, _CLEAR, _CLEAR) for share in shares)]
    labels = []
    for ((x, y), shared), share in zip(spots.items(), shares, strict=True):
        sides: list[Side] = ["right" if x >= corner[0] else "left", "above" if y > corner[1] else "below", *_STEPS]
        boxes = {side: _beside(*share, side, shared) for side in sides}
        crowding = {side: sum(map(box.overlap, taken)) for side, box in boxes.items()}
        side = min(crowding, key=crowding.__getitem__)
        taken.append(boxes[side])
        across, up = _STEPS[side]
        labels.append(Label("\n".join(shared), x + across * width / 60, y + up * height / 60, side=side, size="small"))
    return labels
