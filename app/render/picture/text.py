"""Measures and wraps a picture's words, in the fonts that come with matplotlib. Lengths are pixels of the sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal

import matplotlib
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.textpath import TextPath

Face = Literal["sans", "bold", "mono", "mono-bold", "serif", "serif-bold", "serif-italic", "tex"]

# Each face's file, and the factor that gives it the apparent size of the page's type.
_FACES: dict[Face, tuple[str, float]] = {
    "sans": ("DejaVuSans", 0.92),
    "bold": ("DejaVuSans-Bold", 0.87),
    "mono": ("DejaVuSansMono", 0.96),
    "mono-bold": ("DejaVuSansMono-Bold", 0.96),
    "serif": ("STIXGeneral", 1.14),
    "serif-bold": ("STIXGeneralBol", 1.14),
    "serif-italic": ("STIXGeneralItalic", 1.14),
    "tex": ("STIXGeneral", 1.2),
}
_MEASURED_AT = 100
LEADING = 1.25


@dataclass(frozen=True)
class Span:
    text: str
    size: float
    role: str = "ink"
    face: Face = "sans"

    @property
    def font_size(self) -> float:
        return self.size * _FACES[self.face][1]

    @property
    def width(self) -> float:
        if self.face == "tex":
            return self.font_size * float(outline(self.text, "tex").vertices[:, 0].max(initial=0))
        return sum(_advance(run.text, run.face) * run.font_size for run in self.runs())

    def runs(self) -> Iterator["Span"]:
        """Pieces that one font each can set."""
        for text, face in [(self.text, self.face)] if self.face == "tex" else _runs(self.text, self.face):
            yield Span(text, self.size, self.role, face)


def font_file(face: Face) -> Path:
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{_FACES[face][0]}.ttf")


@cache
def _font(face: Face) -> FT2Font:
    font = FT2Font(str(font_file(face)))
    font.set_size(_MEASURED_AT, 72)
    return font


def _glyph(character: str, face: Face) -> tuple[str, Face]:
    """The character and a face that has it, or else the replacement character."""
    spare: Face = "bold" if "bold" in face else "sans"
    # STIX has only three of the superscript digits, and an exponent should be in one font.
    faces: tuple[Face, ...] = (spare,) if character in "¹²³" and "serif" in face else (face, spare, "sans", "serif")
    found = (candidate for candidate in faces if _font(candidate).get_char_index(ord(character)))
    chosen = next(found, None) if character.isprintable() else None
    return (character, chosen) if chosen else (" ", face) if character.isspace() else ("\ufffd", "sans")


@lru_cache(maxsize=8192)
def _runs(text: str, face: Face) -> tuple[tuple[str, Face], ...]:
    glyphs = groupby((_glyph(character, face) for character in text), key=lambda glyph: glyph[1])
    return tuple(("".join(character for character, _ in run), chosen) for chosen, run in glyphs)


@lru_cache(maxsize=8192)
def _advance(text: str, face: Face) -> float:
    """The width at size 1. Fonts measure ink, so bars on both sides make spaces and side bearings count."""
    font = _font(face)

    def ink(text: str) -> int:
        font.set_text(f"|{text}|", flags=LoadFlags.NO_HINTING)
        return font.get_width_height()[0]

    return (ink(text) - ink("")) / 64 / _MEASURED_AT


@lru_cache(maxsize=1024)
def outline(text: str, face: Face) -> TextPath:
    """The shapes of the letters at size 1."""
    # TeX's blackboard letters are upright, and mathtext's lean unless told not to.
    upright = re.sub(r"\\mathbb\{\w+\}", r"\\mathrm{\g<0>}", text)
    source = f"${upright}$" if face == "tex" else text.replace("$", r"\$")
    return TextPath((0, 0), source, size=1, prop=FontProperties(fname=font_file(face), math_fontfamily="stix"))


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
