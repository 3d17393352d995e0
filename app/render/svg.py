"""A chart's marks as inline SVG in the page's own colours: what a page shows until its plots are live."""

import numpy as np

from figurebook.app.render.geometry import Placed, dot_cell, placed_marks
from figurebook.app.render.palette import DASHES
from figurebook.figures.marks import Area, Dots, Line
from figurebook.figures.scene import Chart

_SIDE = 1000
_OUTLINES = {
    "square": "M-1-1H1V1H-1z",
    "diamond": "M0-1.1 1.1 0 0 1.1-1.1 0z",
    "up": "M0-1.2 1 .6H-1z",
    "down": "M0 1.2 1-.6H-1z",
    "left": "M-1.2 0 .6 1V-1z",
    "right": "M1.2 0-.6 1V-1z",
}
_FEW = 40


def _runs(placed: Placed) -> list[list[str]]:
    return [[f"{_SIDE * x:.0f} {_SIDE * (1 - y):.0f}" for x, y in zip(*run, strict=True)] for run in placed.pieces()]


def _path(placed: Placed) -> str:
    return "".join(f"M{' '.join(run)}" for run in _runs(placed))


def _dots(chart: Chart, placed: Placed, dots: Dots) -> str:
    if np.isnan(placed.x + placed.y).all():
        return ""
    size = float(np.median(np.asarray(dots.size)))
    if dots.shape in _OUTLINES and not dots.cell and len(placed.x) <= _FEW:
        sign = f'<path d="{_OUTLINES[dots.shape]}" transform="scale({size / 2:.1f})" fill="currentColor"/>'
        at = (point for run in placed.pieces() for point in zip(*run, strict=True))
        return "".join(f'<svg x="{x:.1%}" y="{1 - y:.1%}" overflow="visible">{sign}</svg>' for x, y in at)
    cell = dot_cell(chart, dots)
    width = f"min({100 * size * cell[0]:.2f}cqw,{100 * size * cell[1]:.2f}cqh)" if cell else f"{size:.1f}px"
    # A round cap on a stroke of no length stays round however the chart is stretched.
    path = "".join(f"M{point}h0" for run in _runs(placed) for point in run)
    return _stretched(path, f'stroke="currentColor" stroke-linecap="round" style="stroke-width:{width}"', "visible")


def _stretched(path: str, style: str, overflow: str = "hidden") -> str:
    box = f'viewBox="0 0 {_SIDE} {_SIDE}" preserveAspectRatio="none" overflow="{overflow}"'
    return f'<svg {box}><path d="{path}" {style}/></svg>'


def _paint(chart: Chart, placed: Placed) -> str:
    mark, opacity = placed.mark, placed.mark.opacity
    if isinstance(mark, Area):
        body = _stretched(_path(placed), 'fill="currentColor"')
    elif isinstance(mark, Line):
        dashes = " ".join(map(str, DASHES[mark.dash])) or "none"
        body = _stretched(
            _path(placed), f'stroke="currentColor" stroke-width="{mark.width}" stroke-dasharray="{dashes}"'
        )
    else:
        body, opacity = _dots(chart, placed, mark), opacity / (1 + mark.hollow)
    classes = mark.role + " answer" * mark.answer
    return f'<g class="{classes}" fill-opacity="{opacity:.2f}" stroke-opacity="{opacity:.2f}">{body}</g>'


def still_svg(chart: Chart) -> str:
    marks = sorted(placed_marks(chart), key=lambda placed: (Area, Line, Dots).index(type(placed.mark)))
    painted = "".join(_paint(chart, placed) for placed in marks)
    return f'<svg class="still" fill="none" overflow="visible">{painted}</svg>'
