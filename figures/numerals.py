"""Numbers to and from the text of links, commands and fields, with no digit lost. `digits` rounds for a reader."""

import re
from decimal import Decimal

from figurebook.core.decimals import as_decimal

_DECIMAL = re.compile(r"([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:e([+-]?\d{1,4}))?\s*(%?)", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[, \u00a0\u202f]\d{3})+(?![\d])", re.ASCII)
_OVER = re.compile(r"/| in ")


def _decimal(text: str) -> Decimal:
    match = _DECIMAL.fullmatch(_GROUPED.sub(lambda digits: re.sub(r"\D", "", digits[0]), text.strip()))
    if match is None:
        raise ValueError(text)
    return Decimal(f"{match[1]}e{int(match[2] or 0) - 2 * len(match[3])}")


def read_number(text: str) -> float:
    """A number such as `0.01`, `1e-6`, `1%`, `10,000`, `1/4` or `1 in 500`."""
    top, *bottom = map(_decimal, _OVER.split(text.replace("−", "-"), maxsplit=1))
    if bottom and not bottom[0]:
        raise ValueError(text)
    return float(top / bottom[0] if bottom else top) + 0.0


def read_typed_number(text: str, *, percent: bool = False) -> float:
    """From a field, where a comma that does not set off thousands is a decimal point, and % may go without saying."""
    is_bare = "%" not in text and not _OVER.search(text)
    return read_number((text if _GROUPED.search(text) else text.replace(",", ".")) + "%" * (percent and is_bare))


def write_percent(value: float) -> str:
    hundredths = as_decimal(float(value)).scaleb(2).normalize()
    return f"{hundredths:{'f' if not value or 1e-8 <= abs(value) < 1e8 else 'e'}}%"


def write_number(value: float) -> str:
    """The shortest text that reads back as the same double."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")
