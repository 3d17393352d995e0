"""A 16:9 sheet to paint on, measured like a page of 1280 by 720 pixels with y running down. Colours go by role."""

import logging
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, TransformedBbox
from numpy.typing import ArrayLike

from figurebook.app.render.picture.fonts import FONTS, Run
from figurebook.app.render.picture.text import LEADING, Block, Span, line_size, line_width, outline, wrapped
from figurebook.figures.labels import Box

WIDTH, HEIGHT = 1280, 720
PIXELS_PER_INCH = 96
"""Makes the sheet 13⅓ by 7½ inches, the usual size of a slide."""
_POINTS = 72 / PIXELS_PER_INCH
_BASELINE = 0.95
"""From the top of a line, as a share of its type size."""


def box_path(box: Box) -> Path:
    corners = [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
    return Path([*corners, corners[0]], closed=True)


def _runs_of(line: Sequence[Span]) -> list[tuple[Span, Run]]:
    return [(span, run) for span in line for run in span.runs()]


class Sheet:
    """Whatever is painted later lies on top."""

    def __init__(self, colours: Mapping[str, str]) -> None:
        self._colours = colours
        self._missing: dict[str, None] = {}
        self.figure = Figure((WIDTH / PIXELS_PER_INCH, HEIGHT / PIXELS_PER_INCH), facecolor=colours["paper"])
        self._transform = Affine2D().scale(1 / WIDTH, -1 / HEIGHT).translate(0, 1) + self.figure.transFigure

    def _colour(self, role: str | None, opacity: float = 1) -> Any:
        return to_rgba(self._colours[role], opacity) if role else "none"

    def _add(self, artist: Artist, clip: Box | None = None) -> None:
        artist.set_zorder(1)
        self.figure.add_artist(artist)
        if clip:
            bounds = Bbox.from_bounds(clip.left, clip.top, clip.width, clip.height)
            artist.set_clip_box(TransformedBbox(bounds, self._transform))

    def _patch(self, path: Path, clip: Box | None, **style: Any) -> None:
        self._add(PathPatch(path, transform=self._transform, joinstyle="round", snap=False, **style), clip)

    def fill(self, path: Path, role: str, opacity: float = 1, clip: Box | None = None) -> None:
        self._patch(path, clip, facecolor=self._colour(role, opacity), edgecolor="none", linewidth=0)

    def hatch(self, path: Path, role: str, opacity: float, gap: float, within: Box) -> None:
        """Lines that rise two for one across, `gap` apart."""
        run = within.height / 2
        starts = np.arange(within.left - run, within.right, gap)
        lines = Path.make_compound_path(*(Path([(x, within.bottom), (x + run, within.top)]) for x in starts))
        style = {"fill": False, "edgecolor": self._colour(role, opacity), "linewidth": _POINTS}
        patch = PathPatch(lines, transform=self._transform, snap=False, **style)
        self._add(patch)
        corners = np.clip(path.vertices, (within.left, within.top), (within.right, within.bottom))
        patch.set_clip_path(Path(corners, path.codes), self._transform)

    def stroke(
        self,
        path: Path,
        role: str,
        width: float = 1,
        opacity: float = 1,
        dashes: Sequence[float] = (),
        clip: Box | None = None,
    ) -> None:
        if width > 0:
            # matplotlib measures dashes in line widths.
            pattern = (0, tuple(length / width for length in dashes)) if dashes else "solid"
            colour = self._colour(role, opacity)
            self._patch(path, clip, fill=False, edgecolor=colour, linewidth=width * _POINTS, linestyle=pattern)

    def rule(self, left: float, right: float, y: float, role: str = "rule", width: float = 1) -> None:
        self.stroke(Path([(left, y), (right, y)]), role, width)

    def stamp(
        self,
        shape: Path,
        centres: ArrayLike,
        sizes: ArrayLike,
        fill: str | None,
        edge: str | None = None,
        width: float = 0,
        opacity: float = 1,
    ) -> None:
        """Copies of a shape of diameter 1."""
        stamps = PathCollection(
            [shape],
            sizes=(np.atleast_1d(np.asarray(sizes)) * _POINTS) ** 2,
            offsets=centres,
            offset_transform=self._transform,
            transform=IdentityTransform(),
            facecolors=self._colour(fill, opacity),
            edgecolors=self._colour(edge, opacity),
            linewidths=width * _POINTS if edge else 0,
            snap=False,
        )
        self._add(stamps)

    def _run(self, span: Span, run: Run, x: float, y: float, *, halo: bool = False, upright: bool = False) -> None:
        if not run.text.strip():
            return
        self._missing |= dict.fromkeys(run.missing)
        size = span.size * run.font.scale
        # Not every kind of installed font can be embedded in a PDF, but any letter's shape can.
        as_shapes = span.face == "tex" or run.font not in FONTS.values()
        if as_shapes or halo:
            to_sheet = Affine2D().rotate_deg(90 * upright).scale(size, -size).translate(x, y)
            letters = to_sheet.transform_path(outline(run.text, run.font))
        if halo:
            self.stroke(letters, "paper", 0.22 * span.size, opacity=0.85)
        if as_shapes:
            return self.fill(letters, span.role)
        text = Text(
            x,
            y,
            run.text,
            color=self._colour(span.role),
            fontproperties=FontProperties(fname=pathlib.Path(run.font.file), size=size * _POINTS),
            rotation=90 * upright,
            rotation_mode="anchor",
            parse_math=False,
            transform=self._transform,
        )
        self._add(text)

    def write(self, block: Block, x: float, top: float, align: float = 0, *, halo: bool = False) -> float:
        """Lines start at `x`, or are centred on it or end at it when `align` is 0.5 or 1. Returns their bottom."""
        for line in block.lines:
            left, size = x - align * line_width(line), line_size(line)
            for span, run in _runs_of(line):
                self._run(span, run, left, top + _BASELINE * size, halo=halo)
                left += span.advance(run)
            top += LEADING * size
        return top

    def write_upwards(self, block: Block, left: float, middle: float) -> None:
        for line in block.lines:
            y, size = middle + line_width(line) / 2, line_size(line)
            for span, run in _runs_of(line):
                self._run(span, run, left + _BASELINE * size, y, upright=True)
                y -= span.advance(run)
            left += LEADING * size

    def note_missing_characters(self, box: Box) -> None:
        """Says, on the sheet and in the log, which characters no font had."""
        if codes := [f"U+{ord(character):04X}" for character in self._missing]:
            listed = ", ".join(codes[:4]) + (f" and {len(codes) - 4} more" if len(codes) > 4 else "")
            note = f"No font on the computer that drew this has {listed}. Install one for that script."
            logging.getLogger(__name__).warning(note)
            self.write(wrapped(Span(note, 11, "positive"), box.width, 2), box.left, box.top, halo=True)
