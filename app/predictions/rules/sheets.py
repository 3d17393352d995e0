"""Which of a workbook's sheets, and which of its rows."""

from collections.abc import Sequence

from figurebook.app.predictions.columns import Column
from figurebook.app.predictions.errors import DataError, Question, find, listed, quoted
from figurebook.app.predictions.sheet import Sheet
from figurebook.app.predictions.table import Table


def likely_sheet(table: Table) -> str:
    def has_predictions(columns: Sequence[Column]) -> bool:
        labels = [
            column for column in columns if column.is_whole and 0 < 2 * len(column.labels) <= max(len(column.codes), 4)
        ]
        return any(other.values is not None and other is not label for label in labels for other in columns)

    likely = [name for name, sheet in table.sheets.items() if has_predictions(list(sheet.columns.values()))]
    if len(likely := likely or list(table.sheets)) > 1:
        raise Question("sheet", "Which sheet holds the predictions?", likely)
    return likely[0]


def rows_of(table: Table, sheet: str, rows: str | None) -> Sheet:
    if sheet in table.unreadable:
        raise DataError(table.unreadable[sheet])
    whole = table.sheets[sheet]
    visible = table.filtered.get(sheet, whole)
    if rows is None and visible is not whole:
        shown = visible.rows.count if isinstance(visible, Sheet) else 0
        hidden = f"Sheet {quoted(sheet)} is filtered or has hidden rows: it shows {shown:,} of {whole.rows.count:,}."
        raise Question("rows", f"{hidden} Which are meant?", ["visible", "all"])
    chosen = visible if rows and find(rows, ["visible", "all"], "choice of rows", "choices") == "visible" else whole
    if isinstance(chosen, str):
        raise DataError(chosen)
    return chosen


def notes_on_sheets(table: Table, sheet: str, rows: str | None) -> list[str]:
    others = [name for name in (*table.sheets, *table.unreadable) if name != sheet]
    notes = [f"Sheet {quoted(sheet)} is used, and not {listed(others)}."] if others else []
    return notes + ["Hidden rows are included."] * (rows == "all" and sheet in table.filtered)
