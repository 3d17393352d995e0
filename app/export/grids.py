"""A lesson's figures as grids of frames: for an exported lecture, and for a figure that a browser cannot run."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from figurebook.app.export import single_file
from figurebook.app.lessons.model import Block, Exercise, FigureBlock, Prose
from figurebook.app.lessons.slides import block_html
from figurebook.app.pages.figure import Stored
from figurebook.app.state.inputs import read_state

_MOST_CHAINED = 8
"""Settings of one figure, past which a link is stored only as it acts on the block's own values."""


def _link_settings(block: FigureBlock, heading: str, around: Iterable[Block]) -> list[dict[str, str]]:
    """What each link among these sets in this figure."""
    parts = [heading]
    for each in around:
        if isinstance(each, Prose | Exercise | FigureBlock):
            parts.append(each.caption if isinstance(each, FigureBlock) else block_html(each))
    found = re.findall(f'data-figure="{block.number}" data-sets="([^"]*)"', "".join(parts))
    return [json.loads(html.unescape(text)) for text in found]


@dataclass(frozen=True)
class Plan:
    block: FigureBlock
    grid: single_file.Grid
    linked: Sequence[dict[str, str]]
    """The settings of other inputs that links can reach, each of which needs the whole grid again."""

    def stored(self) -> Stored:
        view, live, linked = self.block.view(), ",".join(self.block.live), []
        for sets in self.linked:
            other = replace(view, state=read_state(self.block.figure, view.state.texts() | sets))
            if not other.state.problems:
                linked.append((sets, single_file.store(other, self.grid, live=live).frames))
        return replace(single_file.store(view, self.grid, live=live), linked=linked)


def plan(block: FigureBlock, grid: single_file.Grid, heading: str, around: Iterable[Block]) -> Plan:
    """Widens a grid for the links in a heading and the blocks `around`. Raises `ValueError` if it is too large."""
    view, links, grid = block.view(), _link_settings(block, heading, around), dict(grid)
    for name, stops in grid.items():
        if more := {link[name] for link in links if name in link} - {*stops}:
            grid[name] = sorted({*stops, *more}, key=float)
    single_file.require_within_limits(view, grid)
    reached = [{name: text for name, text in view.state.texts().items() if name not in grid}]
    for number, before in enumerate(reached):  # It grows, by one link after another.
        for link in links:
            after = {name: link.get(name, text) for name, text in before.items()}
            if after not in reached and (not number or len(reached) < _MOST_CHAINED):
                reached.append(after)
    return Plan(block, grid, reached[1:])
