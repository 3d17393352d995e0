"""Wording that figures share."""

import math
import re
from collections.abc import Callable

from figurebook.figures.digits import count, probability

_NUMBER = re.compile(r"((?<![\w.])[<>]?[−+]?\d(?:[\d,]*\d)?(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?%?(?!\w)|∞)")


def counted(amount: float, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "bin"), counted(1200, "case"), counted(2, "minimum", "minima")
    ('1 bin', '1,200 cases', '2 minima')
    """
    return f"{count(amount)} {noun if amount == 1 else plural or noun + 's'}"


def capital(text: str) -> str:
    """With its first letter in upper case, and the rest as they were."""
    return text[:1].upper() + text[1:]


def shortened(name: str, longest: int = 24) -> str:
    """A name on one line, cut in the middle, since names often differ only at the end.

    >>> shortened("gradient-boosting-depth-12", 17)
    'gradient…depth-12'
    """
    name = " ".join(name.split())
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[longest // 2 + 1 - longest :]}"


def clipped(text: str, longest: int) -> str:
    """The start of some prose."""
    return text if len(text) <= longest else text[: longest - 1] + "…"


def span(low: float, high: float, write: Callable[[float], str] = probability) -> str:
    return "undefined" if math.isnan(low) or math.isnan(high) else f"{write(low)} to {write(high)}"


def journey(start: float, end: float, write: Callable[[float], str] = probability) -> str:
    """A verb that follows from two numbers, as they are written.

    >>> journey(0.2, 0.7), journey(0.2, 0.2), journey(0.2, 0.19999)
    ('rises from 0.200 to 0.700', 'stays at 0.200', 'stays near 0.200')
    """
    if write(start) == write(end):
        return f"stays {'at' if start == end else 'near'} {write(start)}"
    verb = "rises" if end > start else "falls" if end < start else "goes"
    return f"{verb} from {write(start)} to {write(end)}"


def with_numbers_apart(sentence: str) -> list[tuple[str, bool]]:
    """The sentence in pieces, each with whether it is a number. Pages and pictures set those in bold."""
    return [(piece, bool(index % 2)) for index, piece in enumerate(_NUMBER.split(sentence)) if piece]
