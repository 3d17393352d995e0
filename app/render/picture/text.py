"""Measures and wraps a picture's words. Lengths are pixels of the sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from matplotlib.font_manager import FontProperties, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.textpath import TextPath

from figurebook.app.render.picture.fonts import FONTS, Face, Font, Run, runs

_MEASURED_AT = 100
LEADING = 1.25


@dataclass(frozen=True)
class Span:
    text: str
    size: float
    role: str = "ink"
    face: Face = "sans"

    @property
    def width(self) -> float:
        return sum(map(self.advance, self.runs()))

    def runs(self) -> tuple[Run, ...]:
        return (Run(self.text, FONTS["tex"]),) if self.face == "tex" else runs(self.text, self.face)

    def advance(self, run: Run) -> float:
        if self.face == "tex":
            return self.size * run.font.scale * float(outline(run.text, run.font).vertices[:, 0].max(initial=0))
        return self.size * run.font.scale * _advance(run.text, run.font)


@lru_cache(maxsize=8192)
def _advance(text: str, font: Font) -> float:
    """The width at size 1. Fonts measure ink, so bars on both sides make spaces and side bearings count."""
    face = get_font([font.file, FONTS["sans"].file])
    face.set_size(_MEASURED_AT, 72)

    def ink(text: str) -> int:
        face.set_text(f"|{text}|", flags=LoadFlags.NO_HINTING)
        return face.get_width_height()[0]

    return (ink(text) - ink("")) / 64 / _MEASURED_AT


@lru_cache(maxsize=1024)
def outline(text: str, font: Font) -> TextPath:
    """The shapes of the letters at size 1."""
    # TeX's blackboard letters are upright, and mathtext's lean unless told not to.
    upright = re.sub(r"\\mathbb\{\w+\}", r"\\mathrm{\g<0>}", text)
    source = f"${upright}$" if font == FONTS["tex"] else text.replace("$", r"\$")
    return TextPath((0, 0), source, size=1, prop=FontProperties(fname=Path(font.file), math_fontfamily="stix"))


Line = tuple[Span, ...]


def line_width(line: Sequence[Span]) -> float:
    return sum(span.width for span in line)


def line_size(line: Line) -> float:
    return max(span.size for span in line)


@dataclass(frozen=True)
class Block:
    """Lines of text, one under another."""

    lines: tuple[Line, ...] = ()

    @property
    def width(self) -> float:
        return max(map(line_width, self.lines), default=0)

    @property
    def height(self) -> float:
        return LEADING * sum(map(line_size, self.lines))

    def __add__(self, below: "Block") -> "Block":
        return Block(self.lines + below.lines)


def unwrapped(span: Span) -> Block:
    return Block(tuple((replace(span, text=text),) for text in span.text.splitlines()))


def shrunk(span: Span, width: float) -> Block:
    """Unwrapped, in smaller type if that is what it takes to fit."""
    natural = unwrapped(span).width
    return unwrapped(span if natural <= width else replace(span, size=span.size * width / natural))


def _words(spans: Sequence[Span], width: float) -> Iterator[list[Span]]:
    """Words, runs of spaces and line breaks. A word may change face; one wider than `width` comes letter by letter."""
    pieces = [replace(span, text=text) for span in spans for text in re.findall(r"\n| +|[^ \n]+", span.text)]
    for is_word, group in groupby(pieces, key=lambda piece: piece.text[0] not in " \n"):
        word = list(group)
        if not is_word:
            yield from ([piece] for piece in word)
        elif line_width(word) <= width:
            yield word
        else:
            yield from ([replace(piece, text=letter)] for piece in word for letter in piece.text)


def _joined(pieces: Sequence[Span]) -> Line:
    styles = groupby(pieces, key=lambda piece: (piece.size, piece.role, piece.face))
    *first, last = (Span("".join(piece.text for piece in group), *style) for style, group in styles)
    return (*first, replace(last, text=last.text.rstrip(" ")))


def wrapped(spans: Span | Sequence[Span], width: float, most_lines: int = 99) -> Block:
    """Broken into lines of at most `width`. What is past `most_lines` gives way to an ellipsis."""
    spans = [spans] if isinstance(spans, Span) else spans
    width += 0.01  # So that words fit their own measured width.
    lines: list[list[Span]] = [[]]
    used = 0.0
    for word in _words(spans, width):
        first, needed = word[0], line_width(word)
        if first.text == "\n" or (used and used + needed > width and first.text[0] != " "):
            if len(lines) == most_lines:
                ellipsis = replace(first, text="…")
                while lines[-1] and line_width(lines[-1]) + ellipsis.width > width:
                    lines[-1].pop()
                lines[-1].append(ellipsis)
                break
            lines[-1] = lines[-1] or [replace(first, text="")]
            lines.append([])
            used = 0
        if first.text != "\n":
            lines[-1] += word
            used += needed
    return Block(tuple(_joined(line) for line in lines if line))
