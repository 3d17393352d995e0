"""Delimited text as a grid of strings. The work on each piece is done in polars, which releases the GIL."""

import csv
import io
import re
import statistics
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import polars as pl

from figurebook.app.predictions.errors import NOT_A_TABLE, DataError
from figurebook.app.predictions.grid import Grid, Progress, from_rows, stripped
from figurebook.app.predictions.limits import HEAD_ROWS, check_shape
from figurebook.app.predictions.words import is_number

_HEAD_BYTES = 1_000_000
_PIECE_BYTES = 1_000_000
_LINE_END = re.compile(rb"\r{0,9}\n|\r")
_CLUTTER = (
    (b"\r", r"\r*\n|\r", "\n"),
    (b"`", r"(?m)^```\w*$", ""),
    (b"\x00", r"\x00", ""),
    (b"\x1a", r"\x1a", ""),
    (b"\xef", r"\x{feff}", ""),
)
_PADDING = b' \t\v\f"'
"""Quotes may enclose a line end."""
_WEKA_PRINTED = r"(?m)^ *inst# +actual +predicted +error "


def read_delimited(text: bytes, progress: Progress) -> Grid:
    """`text` is UTF-8."""
    start = text[:4096].decode(errors="ignore")
    if start.startswith("%PDF") or len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) > len(start) / 50:
        raise DataError(NOT_A_TABLE)
    if re.match(r'\s*(\[\s*[\[{]|\{\s*"|<[?!a-zA-Z][^,;\t]*>\s*<)', start):
        raise DataError(f"The text looks like a JSON document, HTML or XML. {NOT_A_TABLE}")
    lines = max(text.count(b"\n"), 0 if b"\n" in text[:_HEAD_BYTES] else text.count(b"\r")) + 1
    check_shape(lines, 1, spare_rows=HEAD_ROWS)
    opening = _plain(text[:_HEAD_BYTES].decode(errors="ignore").encode())
    is_weka = bool(opening.str.contains(_WEKA_PRINTED).item())
    separator = " " if is_weka else _separator(_head(opening))

    def tidy(plain: pl.Series) -> pl.Series:
        if is_weka:  # Its error column is blank in the rows that are right, so the columns would not line up.
            plain = plain.str.replace_all(r" \+ | error |,", " ")
        if separator == " ":
            plain = plain.str.replace_all(r"(?m)^#? +| +$", "").str.replace_all(r" {2,}", " ")
        return plain

    widths = [_unquoted(line).count(separator) + 1 for line in _head(tidy(opening))] or [1]
    check_shape(lines, max(widths), spare_rows=HEAD_ROWS)
    pieces = (tidy(_plain(piece)) for piece in _pieces(text, max(_PIECE_BYTES, 10_000 * max(widths)), progress))
    # One column more than the first rows have, to catch a later row that runs over.
    batches = _batches(pieces, separator, max(widths) + 1)
    return Grid(batches, separator, ragged=statistics.mode(reversed(widths)) - 1 in widths)


def _pieces(text: bytes, size: int, progress: Progress) -> Iterator[bytes]:
    """Whole lines. A line end after an odd number of quotes is inside a cell, so a later one is tried."""
    start, is_quoted = 0, b'"' in text
    while start < len(text):
        stop, quotes = start, 0
        for reach in (size, *[0] * HEAD_ROWS):
            end = found.end() if (found := _LINE_END.search(text, stop + reach)) else len(text)
            stop, quotes = end, quotes + (is_quoted and text.count(b'"', stop, end))
            if quotes % 2 == 0:
                break
        yield text[start:stop]
        progress((start := stop) / len(text))


def _plain(piece: bytes) -> pl.Series:
    """One kind of line end. Code fences, NUL padding and DOS's end-of-file mark go, and every row keeps its number."""
    text = pl.Series([piece]).cast(pl.String)
    for sign, pattern, replacement in _CLUTTER:
        if sign in piece:
            text = text.str.replace_all(pattern, replacement)
    return text


def _batches(pieces: Iterator[pl.Series], separator: str, width: int) -> Iterator[pl.DataFrame]:
    done = 0
    for piece in pieces:
        raw: bytes = piece.cast(pl.Binary).item()
        if b'"' in raw and not _quotes_are_regular(piece, separator):
            lines = (line for text in chain([piece], pieces) for line in io.StringIO(text.item()))
            yield from from_rows(_loosely_quoted_rows(lines, separator, done), width)
            return
        batch = pl.read_csv(
            # A first line of its own, since polars skips blank ones and unpacks what starts like a compressed file.
            b"-\n" + raw,
            has_header=False,
            separator=separator,
            schema=dict.fromkeys(map(str, range(width)), pl.String),
            truncate_ragged_lines=True,
            missing_columns="insert",
            empty_string_is_null=False,
        ).slice(1)
        done += len(batch)
        # Stripping costs as much as splitting, and a program's output seldom needs it.
        is_bare = raw.isascii() and not any(sign in raw for sign in _PADDING if sign != ord(separator))
        yield batch.fill_null("") if is_bare else stripped(batch)


def _head(text: pl.Series) -> list[str]:
    return list(islice(filter(str.strip, _unquoted(text.item()).split("\n")), HEAD_ROWS))


def _unquoted(text: str) -> str:
    """Without the separators and line ends that stand inside quoted cells."""
    if '"' not in text:
        return text
    return re.sub(r'(?<![^\n\t;|, ])"((?:[^"]|"")*+)"', lambda cell: re.sub(r"[\n\t;|, ]", "", cell[1]), text)


def _separator(lines: list[str]) -> str:
    """Of the separators found on most lines, the one that leaves the most digits standing as whole numbers."""
    if lines and (declared := re.fullmatch(r"sep=([\t;|,])", lines[0], re.IGNORECASE)):
        return declared[1]
    body = [line[:1000] for line in lines[len(lines) // 2 :][-20:]]
    common = [mark for mark in "\t;|," if 2 * sum(mark in line for line in body) >= len(body)]

    def digits(mark: str) -> int:
        return sum(len(cell.strip()) for line in body for cell in line.split(mark) if is_number(cell))

    if not common and digits(" ") > digits(","):
        return " "
    return max(common, key=digits, default=",")


def _quotes_are_regular(text: pl.Series, separator: str) -> bool:
    """Whether quotes only ever enclose whole cells. Polars reads nothing else reliably."""
    cell = f'(?:"(?:[^"]|"")*"|[^"\\n{separator}]*)'
    return bool(text.str.contains(f"\\A{cell}(?:[\\n{separator}]{cell})*\\z").item())


def _loosely_quoted_rows(lines: Iterable[str], separator: str, row: int) -> Iterator[list[str]]:
    """For text such as `5" nail` or `1, "a, b"`. `row` rows have gone before."""
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            row += 1
            yield cells
    except csv.Error:
        raise DataError(
            f"Row {row + 1:,} has a quotation mark that is not closed at the end of its cell. Remove it, or close it."
        ) from None
