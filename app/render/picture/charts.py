"""Paints a chart on a sheet: its axes, marks, handles and labels, and the swatches of its key."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from figurebook.app.render.axes import place_one, ticks
from figurebook.app.render.geometry import Placed, dot_cell, placed_labels, placed_marks
from figurebook.app.render.picture.sheet import Box, Sheet
from figurebook.app.render.picture.text import Block, Face, Span, shrunk, unwrapped, wrapped
from figurebook.core.arrays import Floats
from figurebook.figures.marks import Area, Dots, Handle, Label, Line, Series
from figurebook.figures.scene import Chart

_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "star": "*", "cross": "x"}
_MARKERS |= {"up": "^", "down": "v", "left": "<", "right": ">"}
_LABEL_SIZES = {"small": 0.78, "normal": 0.88, "large": 1.1}
_PAGE_EM = 14
"""The type size at which a mark's pixels are the sheet's."""


def _shape(name: str) -> Path:
    marker = MarkerStyle(_MARKERS[name])
    return (marker.get_transform() + Affine2D().scale(0.8 if name == "diamond" else 1)).transform_path(
        marker.get_path()
    )


def _points(frame: Box, x: Floats | float, y: Floats | float) -> Floats:
    return np.column_stack([frame.left + frame.width * x, frame.bottom - frame.height * y])


def _path(frame: Box, placed: Placed, closed: bool) -> Path:
    pieces = (_points(frame, x, y) for x, y in placed.pieces() if len(x) > 1)
    return Path.make_compound_path(*(Path(np.vstack([p, p[0]]), closed=True) if closed else Path(p) for p in pieces))


def _paint_area(sheet: Sheet, mark: Area, path: Path, clip: Box | None) -> None:
    sheet.fill(path, mark.role, mark.opacity, clip)
    if mark.hatched:
        sheet.hatch(path, mark.role, 0.6, clip)
    if mark.outline:
        sheet.stroke(path, mark.outline, clip=clip)


def _paint_dots(sheet: Sheet, mark: Dots, centres: Floats, sizes: Floats | float, edge_width: float) -> None:
    fill, edge = (None, mark.role) if mark.hollow or mark.shape == "cross" else (mark.role, None)
    sheet.stamp(_shape(mark.shape), centres, sizes, fill, edge, edge_width, mark.opacity)


def paint_swatch(sheet: Sheet, mark: Series, box: Box) -> None:
    """What stands for a mark in the key."""
    middle, size = box.top + box.height / 2, 0.6 * box.height
    if isinstance(mark, Dots):
        _paint_dots(sheet, mark, np.array([[box.left + box.width / 2, middle]]), size, 1.4)
    elif isinstance(mark, Line):
        path = Path([(box.left, middle), (box.right, middle)])
        sheet.stroke(path, mark.role, min(max(mark.width, 1.5), size / 2), max(mark.opacity, 0.5), mark.dash)
    else:
        area = mark if isinstance(mark, Area) else Area("", (), (), mark.role, opacity=mark.opacity)
        opacity = area.opacity if area.hatched or area.outline else max(area.opacity, 0.25)
        _paint_area(
            sheet, replace(area, opacity=opacity), Box(box.left, middle - size / 2, box.width, size).path(), None
        )


def _paint_marks(sheet: Sheet, chart: Chart, marks: Sequence[Placed], frame: Box, zoom: float) -> None:
    # The margin keeps the whole width of a line that runs along an axis.
    clip = frame.inset(*[-1.5 * zoom] * 4)
    for placed in sorted(marks, key=lambda placed: (Area, Line, Dots).index(type(placed.mark))):
        mark = placed.mark
        if isinstance(mark, Dots):
            cell, shown = dot_cell(chart, mark), ~np.isnan(placed.x + placed.y)
            unit = min(cell[0] * frame.width, cell[1] * frame.height) if cell else zoom
            sizes = unit * np.asarray(mark.size, dtype=float)
            sizes = sizes[shown] if sizes.size > 1 else sizes
            if shown.any():
                edge_width = min(1.5 * zoom, unit / 6) if cell else 1.75 * zoom
                _paint_dots(sheet, mark, _points(frame, placed.x, placed.y)[shown], sizes, edge_width)
        elif len(path := _path(frame, placed, closed=isinstance(mark, Area))):
            if isinstance(mark, Area):
                _paint_area(sheet, mark, path, frame)
            else:
                sheet.stroke(path, mark.role, mark.width * zoom, mark.opacity, mark.dash, clip)


def _paint_handle(sheet: Sheet, chart: Chart, handle: Handle, frame: Box, em: float) -> None:
    x, y = place_one(chart.x, handle.x), place_one(chart.y, handle.y)
    if not math.isnan(x) and not math.isnan(y):
        centre = _points(frame, min(max(x, 0), 1), min(max(y, 0), 1))
        size, ring = (0.55, 0.15) if handle.small else (0.8, 0.2)
        sheet.stamp(_shape("circle"), centre, size * em, "paper", handle.role, ring * em)


def _spaced(named: Sequence[tuple[float, str]], length: float, size: float, across: bool) -> list[tuple[float, Block]]:
    """Ticks' words with room between them: in smaller type if need be, and then only every second, third and so on."""

    def extent(block: Block) -> float:
        return block.width + size / 3 if across else 0.85 * block.height

    for step, scale in product(range(1, len(named) + 1), (1, 0.88, 0.76)):
        kept = [(at, unwrapped(Span(text, size * scale, "muted"))) for at, text in sorted(named)[::step]]
        if all((b - a) * length >= (extent(first) + extent(second)) / 2 for (a, first), (b, second) in pairwise(kept)):
            return kept
    return []


def _paint_axes(sheet: Sheet, chart: Chart, box: Box, em: float) -> tuple[Box, list[Box]]:
    """Returns the frame that is left for the marks, and the places that words have taken."""
    size, gap = 0.82 * em, 0.4 * em
    x_ticks, y_ticks = ticks(chart.x), ticks(chart.y)
    x_words, y_words = ([unwrapped(Span(text, size)) for _, text in named] for named in (x_ticks, y_ticks))
    x_title = wrapped(Span(chart.x.label, size, "muted"), box.width - 3 * em, 2)
    y_title = wrapped(Span(chart.y.label, size, "muted"), box.height - 2 * em, 2)
    widest = min(max((block.width for block in y_words), default=0), box.width / 3)
    gutter = y_title.height + (max(widest, 1.4 * em) + 1.5 * gap if widest else 0.7 * em)
    foot = x_title.height + max((block.height for block in x_words), default=0) + gap
    frame = box.inset(gutter, 0.6 * em, 0.9 * em, foot)

    grid = [[(at, 0), (at, 1)] for at, _ in x_ticks if chart.x.grid] + [
        [(0, at), (1, at)] for at, _ in y_ticks if chart.y.grid
    ]
    if grid:
        sheet.stroke(Path.make_compound_path(*(Path(_points(frame, *np.transpose(ends))) for ends in grid)), "grid")
    if x_ticks:
        sheet.rule(frame.left, frame.right, frame.bottom, "muted")
    taken = []
    for at, block in _spaced(x_ticks, frame.width, size, across=True):
        x = min(frame.left + at * frame.width, box.right + em / 2 - block.width / 2)
        taken.append(Box(x - block.width / 2, frame.bottom + gap, block.width, block.height))
        sheet.write(block, x, taken[-1].top, 0.5)
    for at, block in _spaced(y_ticks, frame.height, size, across=False):
        block = sum((shrunk(line[0], widest) for line in block.lines), Block())
        top = min(frame.bottom - at * frame.height - block.height / 2, frame.bottom + 1.3 * gap - block.height)
        taken.append(Box(frame.left - gap - block.width, top, block.width, block.height))
        sheet.write(block, frame.left - gap, top, 1)
    x = min(frame.left + frame.width / 2, box.right - x_title.width / 2)
    sheet.write(x_title, x, box.bottom - x_title.height, 0.5)
    y = max(frame.top + frame.height / 2, box.top + y_title.width / 2)
    sheet.write_upwards(y_title, box.left, y)
    taken.append(Box(x - x_title.width / 2, box.bottom - x_title.height, x_title.width, x_title.height))
    taken.append(Box(box.left, y - y_title.width / 2, y_title.height, y_title.width))
    return frame, taken


def _align(label: Label) -> float:
    return 1 if "left" in label.side else 0 if "right" in label.side else 0.5


def _within(box: Box, bounds: Box) -> Box:
    left = max(min(box.left, bounds.right - box.width), bounds.left)
    return replace(box, left=left, top=max(min(box.top, bounds.bottom - box.height), bounds.top))


def _label_box(label: Label, x: float, y: float, bounds: Box, em: float) -> tuple[Block, Box]:
    size = _LABEL_SIZES[label.size] * em
    faces: tuple[Face, Face] = ("mono", "mono-bold") if label.mono else ("sans", "bold")
    block = shrunk(Span(label.text, size, label.role, faces[label.strong]), bounds.width)
    rise = 1 if "above" in label.side else 0 if "below" in label.side else 0.5
    left = x - _align(label) * block.width + (0.5 - _align(label)) * 0.9 * size
    top = y - rise * block.height + (0.5 - rise) * 0.5 * size
    return block, _within(Box(left, top, block.width, block.height), bounds)


def _is_clear(box: Box, taken: Sequence[Box]) -> bool:
    # Lines of text may share the blank space above and below their letters.
    ink = box.inset(-0.5, 2, -0.5, 2)
    return not any(ink.overlaps(other) for other in taken)


def _nearby(box: Box, bounds: Box, em: float) -> Iterator[Box]:
    """The box, then copies of it further and further away."""
    yield box
    for across, down in sorted(product(range(-8, 9), repeat=2), key=lambda steps: math.hypot(*steps)):
        yield _within(replace(box, left=box.left + across * em / 4, top=box.top + down * em / 4), bounds)


def _paint_labels(sheet: Sheet, chart: Chart, frame: Box, bounds: Box, taken: list[Box], em: float) -> None:
    """Crowded labels shrink together, and then step aside. One with no room anywhere near is left out."""
    labels = [
        (label, frame.left + frame.width * x, frame.bottom - frame.height * y) for label, x, y in placed_labels(chart)
    ]
    for scale in (1, 0.92, 0.84):
        laid = [_label_box(label, x, y, bounds, em * scale) for label, x, y in labels]
        boxes = [box for _, box in laid]
        if sum(not _is_clear(box, boxes[:index]) for index, box in enumerate(boxes)) < 3:
            break
    for (label, _, _), (block, wanted) in zip(labels, laid, strict=True):
        reach = wanted.inset(*[-3.5 * em] * 4)
        near = [other for other in taken if reach.overlaps(other)]
        if box := next((box for box in _nearby(wanted, bounds, em) if _is_clear(box, near)), None):
            taken.append(box)
            align = _align(label)
            sheet.write(block, box.left + align * box.width, box.top, align, halo=label.role != "paper")


def paint_chart(sheet: Sheet, chart: Chart, pinned: Chart | None, box: Box, em: float) -> None:
    frame, taken = _paint_axes(sheet, chart, box, em)
    _paint_marks(sheet, chart, placed_marks(chart, pinned), frame, em / _PAGE_EM)
    _paint_labels(sheet, chart, frame, box.inset(right=-em / 2), taken, em)
    for mark in chart.marks:
        if isinstance(mark, Handle):
            _paint_handle(sheet, chart, mark, frame, em)
