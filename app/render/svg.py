"""Marks as inline SVG in the page's own colours: what a page shows until its plots are live, and a key's swatches.

Each mark is an element of its own that fills the chart, whatever its size. Lengths are in em.
"""

from functools import lru_cache

from figurebook.app.render.geometry import Placed, placed_marks, sample
from figurebook.app.render.style import HATCH_GAP, HATCH_OPACITY, PAGE_EM, Style
from figurebook.core.arrays import Floats
from figurebook.figures.scene import Chart

_SIDE = 1000
_STRETCHED = f'viewBox="0 0 {_SIDE} {_SIDE}" preserveAspectRatio="none"'
_CAPS: dict[tuple[str, float], str] = {("circle", 0): "round", ("square", 0): "square"}


def _em(pixels: float) -> str:
    return f"{pixels / PAGE_EM:.4g}em"


def _css(style: Style) -> str:
    css = f"fill:var(--{style.fill});fill-opacity:{style.fill_opacity:.3g};" if style.fill else ""
    if style.stroke:
        width = _em(style.stroke_width)
        css += f"stroke:var(--{style.stroke});stroke-opacity:{style.stroke_opacity:.3g};"
        css += f"stroke-width:calc({width}*var(--boost,1));" if style.kind == "lines" else f"stroke-width:{width};"
    return css + (f"stroke-dasharray:{' '.join(map(_em, style.dashes))};" if style.dashes else "")


def slug_attribute(slug: str) -> str:
    """By which a page shows or hides a part of a chart."""
    return slug and f' data-mark="{slug}"'


def _element(placed: Placed, css: str, body: str, attributes: str = "") -> str:
    classes = placed.style.kind + " answer" * placed.mark.answer
    return f'<svg class="{classes}" style="{css}"{slug_attribute(placed.slug)} {attributes}>{body}</svg>'


def _points(x: Floats, y: Floats) -> list[str]:
    return [f"{_SIDE * across:.0f} {_SIDE * (1 - up):.0f}" for across, up in zip(x.tolist(), y.tolist(), strict=True)]


def _path(placed: Placed) -> str:
    style = placed.style
    runs = (f"M{' '.join(_points(*run))}{'z' * (style.kind == 'areas')}" for run in placed.pieces())
    path = "".join(f'<path d="{run}"/>' for run in (runs if style.kind == "areas" else ["".join(runs)]))
    drawn = _element(placed, _css(style), path, _STRETCHED)
    if style.hatch:
        stripes = f"repeating-linear-gradient(116.57deg,#000 0 1px,#0000 0 {HATCH_GAP * 0.8**0.5:.3f}px)"
        css = f"fill:var(--{style.hatch});opacity:{HATCH_OPACITY};mask:{stripes}"
        drawn += _element(placed, css, path, _STRETCHED)
    return drawn


def _dots(placed: Placed) -> str:
    style, (x, y, sizes) = placed.style, placed.dots()
    # With a cell for its unit, the element's em is that many cells.
    unit = (
        placed.cell
        and f"font-size:min({100 * PAGE_EM * placed.cell[0]:.2f}cqw,{100 * PAGE_EM * placed.cell[1]:.2f}cqh);"
    )
    if unit and style.fill and (cap := _CAPS.get(style.symbol[:2])) and len(set(sizes)) == 1:
        # The caps of strokes with no length: one small element for a thousand icons.
        css = f"stroke:var(--{style.fill});stroke-opacity:{style.fill_opacity:.3g};stroke-width:{_em(sizes[0])}"
        path = "".join(f"M{point}h.001" for point in _points(x, y))
        return _element(placed, unit + css, f'<path stroke-linecap="{cap}" d="{path}"/>', _STRETCHED)
    runs = ("M" + " ".join(f"{x:.3f} {-y:.3f}" for x, y in run) for run in style.symbol.outline())
    shape = '<circle r=".5"/>' if style.symbol.marker == "circle" else f'<path d="{"z".join(runs)}z"/>'
    body = "".join(
        f'<svg x="{across:.2%}" y="{1 - up:.2%}" width="{size}" height="{size}" viewBox="0 0 1 1">{shape}</svg>'
        for across, up, size in zip(x.tolist(), y.tolist(), map(_em, sizes.tolist()), strict=True)
    )
    return _element(placed, (unit or "") + _css(style), body)


def _draw(placed: Placed) -> str:
    return _dots(placed) if placed.style.kind == "dots" else _path(placed)


def still_svg(chart: Chart, pinned: Chart | None = None) -> str:
    return f'<div class="still drawn">{"".join(map(_draw, placed_marks(chart, pinned)))}</div>'


@lru_cache(maxsize=512)
def swatch_svg(style: Style) -> str:
    return f'<i class="drawn {style.kind}" aria-hidden="true">{_draw(sample(style))}</i>'
