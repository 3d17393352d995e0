"""An XLSX workbook as grids of strings."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase, digits
from typing import IO
from xml.etree import ElementTree

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from figurebook.app.predictions.errors import DataError, TooLarge
from figurebook.app.predictions.grid import UNSAVED_FORMULA, Grid, Progress, from_rows
from figurebook.app.predictions.limits import MAX_CELLS, MAX_COLUMNS, MAX_SHEETS, MAX_UNPACKED_BYTES, check_shape

_DAMAGED = "The workbook is damaged or incomplete. Save it again as XLSX or CSV."
_TOO_WIDE = (
    f"A sheet spans more than the limit of {MAX_CELLS:,} cells. "
    "Delete any stray cell far from the table, and keep only the label and score columns."
)
_HIDDEN_ROW = r'<(\w+:)?row [^>]*hidden="(1|true)"[^>]*>'
_FORMULA = r"<c [^>]*>\s*<f(\s[^>]*/>|/>|(\s[^>]*)?>[^<]*</f>)"


@dataclass
class _Markup:
    """What a sheet's XML shows, and calamine does not."""

    hidden_rows: list[int] = field(default_factory=list)
    formulas: int = 0
    unsaved: list[str] = field(default_factory=list)
    """The addresses of formulas with no value."""
    zeros: list[str] = field(default_factory=list)


def read_workbook(data: bytes, progress: Progress) -> Iterator[tuple[str, Grid, list[int]]]:
    """Each visible worksheet that is not empty, with its name and the numbers of its hidden rows."""
    markups = _survey(data, lambda share: progress(0.1 * share))
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            if len(names) > MAX_SHEETS:
                raise TooLarge(f"The workbook has {len(names):,} sheets, and the limit is {MAX_SHEETS}.")
            cells = 0
            for index, name in enumerate(names):
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                check_shape(sheet.height, sheet.width)
                if (cells := cells + sheet.height * sheet.width) > MAX_CELLS:
                    raise TooLarge(f"The workbook's sheets together are past the limit of {MAX_CELLS:,} cells.")
                if sheet.height:
                    markup, share = markups.get(name, _Markup()), 0.9 / len(names)
                    yield name, _grid(sheet, markup, progress, 0.1 + index * share, share), markup.hidden_rows
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise TooLarge(_TOO_WIDE) from None
        raise DataError(_DAMAGED) from error


def _survey(data: bytes, progress: Progress) -> dict[str, _Markup]:
    """Checks the archive's size, and returns what each sheet's XML shows, by the sheet's name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise DataError("This is a ZIP archive, but not an XLSX workbook. Save the table as CSV, TSV or XLSX.")
            if (unpacked := sum(member.file_size for member in archive.infolist())) > MAX_UNPACKED_BYTES:
                raise TooLarge(
                    f"The workbook unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                    f"{MAX_UNPACKED_BYTES // 10**6} MB. Save the label and score columns as CSV."
                )
            # The sizes above are only claims. A member that is really longer fails its checksum.
            done, found = 0, {}
            for member in archive.infolist():
                with archive.open(member) as file:
                    found[member.filename] = _scan(file)
                done += member.file_size
                progress(done / max(unpacked, 1))
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
            never_calculated = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
            for markup in found.values():
                # XlsxWriter saves 0 as every formula's value, and asks for them to be calculated on opening.
                if never_calculated and markup.formulas == len(markup.unsaved) + len(markup.zeros):
                    markup.unsaved += markup.zeros
            return {
                sheet.get("name", ""): found.get(paths[link], _Markup())
                for sheet in book.iterfind("{*}sheets/{*}sheet")
                for key, link in sheet.items()
                if key.endswith("}id")
            }
    except DataError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
        KeyError,
        SyntaxError,
    ) as error:
        raise DataError(_DAMAGED) from error


def _scan(file: IO[bytes]) -> _Markup:
    """Also checks the extent: calamine sets memory aside for the whole rectangle round a sheet's values."""
    markup, rows, columns, tail = _Markup(), 0, 0, b""
    while whole := tail + (chunk := file.read(2**21)):
        # Cut before the last cell begins, so that none is split.
        cut = max(whole.rfind(b"<c "), len(whole) - 2**16, 0) if chunk else len(whole)
        text, tail = pl.Series([whole[:cut].decode("latin-1")]), whole[cut:]
        # The addresses of cells that have content.
        if len(addresses := _addresses(text, r' r="[A-Z]{1,3}[0-9]{1,9}"[^>/]*>')):
            rows = max(rows, *addresses.str.strip_chars_start(ascii_uppercase).cast(pl.Int64).top_k(1))
            columns = max(columns, *map(_column_number, addresses.str.strip_chars_end(digits).unique()))
        if rows * columns > MAX_CELLS:
            raise TooLarge(_TOO_WIDE)
        markup.hidden_rows.extend(map(int, _addresses(text, _HIDDEN_ROW)))
        markup.formulas += text.str.count_matches(_FORMULA).item()
        markup.unsaved.extend(_addresses(text, _FORMULA + r"\s*(<v ?/>|<v></v>)?\s*</c>", unless=' t="str"'))
        markup.zeros.extend(_addresses(text, _FORMULA + "<v>0</v>"))
    return markup


def _addresses(text: pl.Series, pattern: str, unless: str = "^$") -> pl.Series:
    """The `r` attribute in each match."""
    found: pl.Series = text.str.extract_all(pattern).item()
    return found.filter(~found.str.contains(unless)).str.extract(r' r="([A-Z]{0,3}[0-9]{1,9})"').drop_nulls()


def _column_number(letters: str) -> int:
    return sum(26**place * (ascii_uppercase.index(letter) + 1) for place, letter in enumerate(reversed(letters)))


def _grid(sheet: CalamineSheet, markup: _Markup, progress: Progress, before: float, share: float) -> Grid:
    top, left = sheet.start or (0, 0)
    unsaved: dict[int, list[int]] = {}
    for address in markup.unsaved:
        column = _column_number(address.rstrip(digits)) - 1 - left
        if 0 <= column < MAX_COLUMNS:
            unsaved.setdefault(int(address.lstrip(ascii_uppercase)), []).append(column)
    width = max(sheet.width, 1 + max(map(max, unsaved.values()), default=0))

    def rows() -> Iterator[list[str]]:
        # The rows come from the top of the sheet, but the columns from the first that is used.
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True), 1):
            cells = [_text(cell) for cell in row]  # type: ignore[attr-defined]
            cells += [""] * (width - len(cells))
            for column in unsaved.get(number, ()):
                cells[column] = UNSAVED_FORMULA
            progress(before + share * number / (top + sheet.height))
            yield cells

    return Grid(list(from_rows(rows(), width)), first_column=left + 1)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)
