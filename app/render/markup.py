"""The words of a scene as HTML. Every piece of a scene's text is escaped here, on its way into a page."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from latex2mathml.converter import convert

from figurebook.app.render.axes import ticks
from figurebook.app.render.geometry import placed_labels
from figurebook.figures.marks import Area, Dots, Heat, Line, Series
from figurebook.figures.scene import Axis, Cell, Chart, Readout, Table

_NUMBER = re.compile(r"((?<![\w.])[−+>]?\d(?:[\d,]*\d)?(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?%?(?!\w)|∞)")
_CELL_STYLES = ("strong", "shaded", "mono", "prose", "answer")
SHAPE_SIGNS = {
    "circle": "●○",
    "square": "■□",
    "diamond": "◆◇",
    "star": "★☆",
    "cross": "✕✕",
    "up": "▲△",
    "down": "▼▽",
    "left": "◀◁",
    "right": "▶▷",
}


@lru_cache(maxsize=2048)
def mathml(tex: str, display: bool = False) -> str:
    converted = convert(tex, display="block" if display else "inline")
    # TeX leaves room around a function's name, and MathML does not.
    return re.sub(r"<mi>(?=(log|ln|exp)<)", '<mi class="function">', converted)


def takeaway_html(sentence: str) -> str:
    """The sentence with its numbers set in bold."""
    pieces = _NUMBER.split(sentence)
    return "".join(f"<b>{escape(piece)}</b>" if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def readout_note(readout: Readout) -> str:
    return " · ".join(filter(None, ["sampled" * (readout.sampled and "sampl" not in readout.note), readout.note]))


def change_text(readout: Readout, pinned: Readout) -> str:
    """How a readout differs from its pinned value."""
    if readout.value == pinned.value or (math.isnan(readout.value) and math.isnan(pinned.value)):
        return "as pinned"
    change = float(readout.value) - float(pinned.value)
    if not math.isfinite(change):
        return f"was {pinned.write(pinned.value)}"
    size = readout.write(abs(change)).removeprefix("+").removesuffix("%")
    return f"{'▲' if change > 0 else '▼'}{size} from {pinned.write(pinned.value)}"


def readouts_html(readouts: Sequence[Readout], pinned: Sequence[Readout] = ()) -> str:
    before = {readout.label: readout for readout in pinned}
    html = []
    for readout in readouts:
        value = readout.write(readout.value)
        change = escape(change_text(readout, before[readout.label])) if readout.label in before else ""
        change = change and "<small class=change>" + re.sub(" from .*", r"<span>\g<0></span>", change) + "</small>"
        html.append(
            f'<div class="readout{" answer" * readout.answer}"><dt>{escape(readout.label)}</dt>'
            f'<dd><span class="value {readout.role}{" long" * (len(value) > 8)}">{escape(value)}</span>'
            f"<small>{escape(readout_note(readout))}</small>{change}</dd></div>"
        )
    return "".join(html)


def _cell_html(cell: str | Cell, scope: str = "") -> str:
    if isinstance(cell, str):
        content, classes = escape(cell), ""
    else:
        content = mathml(cell.text) if cell.tex else escape(cell.text)
        content = f"<s>{content}</s>" if cell.struck else content
        content += f"<small>{escape(cell.detail)}</small>" if cell.detail else ""
        classes = f' class="{" ".join([cell.role, *(style for style in _CELL_STYLES if getattr(cell, style))])}"'
    if scope and content:
        return f'<th scope="{scope}"{classes}><span>{content}</span></th>'
    return f"<td{classes}><span>{content}</span></td>"


def table_html(table: Table) -> str:
    head = "".join(_cell_html(cell, "col") for cell in table.columns)
    rows = "".join(f"<tr>{_cell_html(row[0], 'row')}{''.join(map(_cell_html, row[1:]))}</tr>" for row in table.rows)
    return f"<table{' class=answer' * table.answer}><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"


def _swatch(mark: Series) -> str:
    if isinstance(mark, Dots):
        sign = SHAPE_SIGNS[mark.shape][mark.hollow]
        return f'<i class="{mark.role}" style="opacity:{max(mark.opacity, 0.4)}" aria-hidden="true">{sign}</i>'
    if isinstance(mark, Line):
        return f'<i class="stroke {mark.role}" style="border-top-style:{mark.dash}"></i>'
    hatched = " hatched" * (isinstance(mark, Area) and mark.hatched)
    return (
        f'<i class="fill{hatched} {mark.role}" style="opacity:{max(mark.opacity, 0.6 if hatched else 0.25):.2f}"></i>'
    )


def keyed_marks(chart: Chart) -> list[Series]:
    marks = (mark for mark in chart.marks if isinstance(mark, Line | Area | Dots | Heat) and mark.keyed)
    return list({mark.name: mark for mark in marks}.values())


def key_html(panel: Chart | Table) -> str:
    """The line under a panel's title: its key, then its note."""
    marks = keyed_marks(panel) if isinstance(panel, Chart) else []
    entries = [f"<span{' class=answer' * mark.answer}>{_swatch(mark)}{escape(mark.name)}</span> " for mark in marks]
    return "".join(entries) + escape(panel.note)


def _axis_html(axis: Axis, name: str, edge: str) -> str:
    marks = "".join(f'<span style="{edge}:{100 * at:.2f}%"><i>{escape(text)}</i></span>' for at, text in ticks(axis))
    classes = f"axis {name}{' ruled' * bool(marks)}{' gridded' * axis.grid}"
    return f'<div class="{classes}">{marks}<b>{escape(axis.label)}</b></div>'


def axes_html(chart: Chart) -> str:
    return _axis_html(chart.x, "x", "left") + _axis_html(chart.y, "y", "bottom")


def labels_html(chart: Chart) -> str:
    return "".join(
        f'<span class="{label.role} {label.side} {label.size}{" strong" * label.strong}{" mono" * label.mono}'
        f'{" answer" * label.answer}" style="left:{100 * x:.1f}%;top:{100 - 100 * y:.1f}%">{escape(label.text)}</span>'
        for label, x, y in placed_labels(chart)
    )
