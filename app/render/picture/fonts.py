"""Which font draws each character: one that comes with matplotlib, or else any on this computer that has it."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import matplotlib
import numpy as np
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FaceFlags, FT2Font, StyleFlags
from numpy.typing import NDArray

Face = Literal["sans", "bold", "mono", "mono-bold", "serif", "serif-bold", "serif-italic", "tex"]


class Font(NamedTuple):
    file: str
    scale: float = 0.95
    """Gives it the apparent size of the page's type."""


class Run(NamedTuple):
    text: str
    font: Font
    missing: str = ""
    """The characters that no font has, where `text` stands in for them."""


class _Installed(NamedTuple):
    font: Font
    is_bold: bool
    is_plain: bool
    characters: NDArray[np.uint32]


def _own(name: str, scale: float) -> Font:
    return Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")), scale)


FONTS: dict[Face, Font] = {
    "sans": _own("DejaVuSans", 0.92),
    "bold": _own("DejaVuSans-Bold", 0.87),
    "mono": _own("DejaVuSansMono", 0.96),
    "mono-bold": _own("DejaVuSansMono-Bold", 0.96),
    "serif": _own("STIXGeneral", 1.14),
    "serif-bold": _own("STIXGeneralBol", 1.14),
    "serif-italic": _own("STIXGeneralItalic", 1.14),
    "tex": _own("STIXGeneral", 1.2),
}


@lru_cache(maxsize=32)
def opened(font: Font) -> FT2Font:
    return FT2Font(font.file)


@cache
def _installed() -> list[_Installed]:
    """Read only when a character calls for it. matplotlib's own list misses fonts installed since it was made."""
    found = []
    for file in sorted(findSystemFonts()):
        try:
            face = FT2Font(file)
        except (OSError, RuntimeError):
            continue
        has_outlines = FaceFlags.SCALABLE in face.face_flags and FaceFlags.COLOR not in face.face_flags
        if has_outlines and "lastresort" not in face.family_name.lower().replace(" ", ""):
            is_plain = face.style_name in ("Regular", "Book", "Bold") and "Serif" not in face.family_name
            characters = np.sort(np.fromiter(face.get_charmap(), np.uint32))
            found.append(_Installed(Font(file), StyleFlags.BOLD in face.style_flags, is_plain, characters))
    return found


def _has(font: Font, character: str) -> bool:
    return bool(opened(font).get_char_index(ord(character)))


@lru_cache(maxsize=8192)
def _installed_with(character: str, bold: bool) -> Font | None:
    def holds(characters: NDArray[np.uint32]) -> bool:
        at = characters.searchsorted(np.uint32(ord(character)))
        return bool(at < len(characters) and characters[at] == ord(character))

    able = (each for each in _installed() if holds(each.characters))
    best = max(able, key=lambda each: (each.is_plain, each.is_bold == bold, len(each.characters)), default=None)
    return best and best.font


def _fonts(text: str, face: Face) -> Iterator[Font | None]:
    spare: Face = "bold" if "bold" in face else "sans"
    last: Font | None = None
    for character, following in pairwise(text + " "):
        # STIX has only three of the superscript digits, and an exponent should be in one font.
        faces: tuple[Face, ...] = (spare,) if character in "¹²³" and "serif" in face else (face, spare, "sans", "serif")
        own = [FONTS[each] for each in faces]
        # Marks, joiners and the spaces of right-to-left text must stay in one run with the letters before them.
        joins = unicodedata.category(character) in ("Mn", "Mc", "Cf")
        joins |= character == " " and unicodedata.bidirectional(following) in ("R", "AL")
        stays = [last] if last and (joins or (last not in own and not character.isascii())) else []
        if unicodedata.category(character) in ("Cc", "Cs"):
            last = None
        else:
            found = next((font for font in (*stays, *own) if _has(font, character)), None)
            last = found or _installed_with(character, "bold" in face)
        yield last


@lru_cache(maxsize=8192)
def runs(text: str, face: Face) -> tuple[Run, ...]:
    """Pieces that one font each can set."""
    pieces: list[Run] = []
    for character, font in zip(text, _fonts(text, face), strict=True):
        if font:
            piece = Run(character, font)
        elif character.isspace() or unicodedata.category(character) == "Cf":
            piece = Run(" " * character.isspace(), FONTS[face])
        else:
            piece = Run("\ufffd", FONTS["sans"], character * (unicodedata.category(character) not in ("Cc", "Cs")))
        if pieces and pieces[-1].font == piece.font:
            before = pieces.pop()
            piece = Run(before.text + piece.text, piece.font, before.missing + piece.missing)
        pieces.append(piece)
    return tuple(pieces)
