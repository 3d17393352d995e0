"""A chart's marks as lines, areas and dots in the unit square: all that any painter needs to know."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
from contourpy import FillType, contour_generator

from figurebook.app.render.axes import place, place_one
from figurebook.core.arrays import Floats
from figurebook.figures.marks import Area, Dots, Handle, Heat, Label, Line
from figurebook.figures.scene import Axis, Chart

GHOST_OPACITY = 0.4


@dataclass(frozen=True)
class Placed:
    mark: Line | Area | Dots
    """For its style. The coordinates to paint are `x` and `y`."""
    x: Floats
    y: Floats

    def pieces(self) -> Iterator[tuple[Floats, Floats]]:
        """The runs of points between NaNs."""
        gaps = [-1, *np.flatnonzero(np.isnan(self.x + self.y)), len(self.x)]
        for before, after in pairwise(gaps):
            if after - before > 1:
                yield self.x[before + 1 : after], self.y[before + 1 : after]


_traced: WeakKeyDictionary[Heat, tuple[tuple[Axis, Axis], list[Placed]]] = WeakKeyDictionary()


def _corners(points: Floats) -> Floats:
    """Without the points in the middle of straight runs, which are most of those along a chart's edge."""
    before, after = np.diff(points[:-1], axis=0), np.diff(points[1:], axis=0)
    turning = abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]) > 1e-12
    onward = (before * after).sum(axis=1) > 0
    corners: Floats = points[np.concatenate([[True], turning | ~onward, [True]])]
    return corners


def _contours(chart: Chart, heat: Heat) -> Iterator[Placed]:
    """Translucent regions, one a level, that stack up to the heat map's shades."""
    sign = 1 if heat.levels[-1] >= heat.levels[0] else -1
    reach = 4 * (max(map(abs, heat.levels)) + 1)
    heights = np.clip(sign * heat.z, -reach, reach)
    x, y = place(chart.x, heat.x), place(chart.y, heat.y)
    generator = contour_generator(x, y, heights, fill_type=FillType.ChunkCombinedOffset)
    opacity = 1 - (1 - heat.opacity) ** (1 / len(heat.levels))
    style = Area("", (), (), heat.role, opacity=opacity, answer=heat.answer)
    for level in heat.levels:
        (points,), (offsets,) = generator.filled(sign * level, np.inf)  # type: ignore[misc]
        if points is not None and offsets is not None:
            # Returning to the first point after each ring makes one polygon of islands and holes alike.
            joined = np.insert(points, offsets[2:].astype(int), points[0], axis=0)
            yield Placed(style, *_corners(joined).T)


def _kept_contours(chart: Chart, heat: Heat) -> list[Placed]:
    """A figure that keeps a heat map from one frame to the next has it traced once."""
    axes, areas = _traced.get(heat, (None, []))
    if axes != (chart.x, chart.y):
        _traced[heat] = _, areas = (chart.x, chart.y), list(_contours(chart, heat))
    return areas


def _placed(chart: Chart, mark: Line | Area | Dots) -> Placed:
    x, y = place(chart.x, mark.x), place(chart.y, mark.y)
    if x.shape != y.shape:
        x, y = np.broadcast_arrays(x, y)
    if isinstance(mark, Dots):
        # Dots are painted unclipped, so that those on an axis stay whole.
        x = np.where(np.maximum(abs(x - 0.5), abs(y - 0.5)) <= 0.505, x, np.nan)
    return Placed(mark, x, y)


def _ghosts(chart: Chart, pinned: Chart, live: list[Placed]) -> Iterator[Placed]:
    """Faint copies of the pinned chart's named marks, on the live chart's axes, where they have moved."""
    if chart.x.ticks == () and chart.y.ticks == ():
        return
    here = {(mark.name, mark.x, mark.y) for mark in chart.marks if isinstance(mark, Handle)}
    for mark in pinned.marks:
        if isinstance(mark, Handle) and (mark.name, mark.x, mark.y) not in here:
            mark = Dots(mark.name, mark.x, mark.y, mark.role)
        if not isinstance(mark, Line | Area | Dots) or not mark.name:
            continue
        old = _placed(chart, mark)
        twins = (new for new in live if new.mark.name == mark.name)
        if not any(np.array_equal((old.x, old.y), (new.x, new.y), equal_nan=True) for new in twins):
            # A ghost stays in view while the answer is hidden: it is what the room guesses from.
            ghost = replace(mark, name=f"{mark.name} (pinned)", opacity=GHOST_OPACITY * mark.opacity, answer=False)
            ghost = replace(ghost, outline=None, hatched=False) if isinstance(ghost, Area) else ghost
            yield replace(old, mark=ghost if isinstance(ghost, Line) else replace(ghost, tips=()))


def placed_marks(chart: Chart, pinned: Chart | None = None) -> list[Placed]:
    """Everything to paint. Within each kind, later marks lie on top."""
    heat = [area for mark in chart.marks if isinstance(mark, Heat) for area in _kept_contours(chart, mark)]
    live = [_placed(chart, mark) for mark in chart.marks if isinstance(mark, Line | Area | Dots)]
    return [*heat, *(_ghosts(chart, pinned, live) if pinned else ()), *live]


def placed_labels(chart: Chart) -> Iterator[tuple[Label, float, float]]:
    """The labels that lie on the chart or just beside it, with their positions."""
    for mark in chart.marks:
        if isinstance(mark, Label) and mark.text:
            x, y = place_one(chart.x, mark.x), place_one(chart.y, mark.y)
            if abs(x - 0.5) < 0.6 and abs(y - 0.5) < 0.6:
                yield mark, x, y


def dot_cell(chart: Chart, dots: Dots) -> tuple[float, float] | None:
    """The dots' cell as shares of the chart's width and height."""
    if dots.cell is None:
        return None
    return abs(dots.cell[0] / (chart.x.high - chart.x.low)), abs(dots.cell[1] / (chart.y.high - chart.y.low))
