"""How much is read. Each check comes before the work that it guards."""

from figurebook.app.predictions.errors import TooLarge

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 25_000_000
MAX_SHEETS = 50
MAX_MODELS = 6
MAX_CLASSES = 1_000
MAX_VECTOR = 100
"""A cell that lists more numbers than this is not read as one score for each class."""

HEAD_ROWS = 200
"""The separator and the header are worked out from this many rows."""

FEWER = "Keep only the label and score columns, or a random sample of the rows."


def check_bytes(size: int) -> None:
    """An upload can be refused with this as soon as its size is known."""
    if size > MAX_BYTES:
        raise TooLarge(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB ({size:,} bytes). {FEWER}")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLarge(f"Unpacked, the file is larger than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. {FEWER}")


def check_shape(rows: int, columns: int, *, spare_rows: int = 0) -> None:
    """`spare_rows` allows for a header and titles, before they have been found."""
    if rows - spare_rows > MAX_ROWS:
        raise TooLarge(f"The file has {rows:,} rows, and the limit is {MAX_ROWS:,}. Use a random sample of them.")
    advice = "Keep only the label and score columns."
    if columns > MAX_COLUMNS:
        raise TooLarge(f"The file has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. {advice}")
    if (rows - spare_rows) * columns > MAX_CELLS:
        raise TooLarge(f"The file has {rows * columns:,} cells, and the limit is {MAX_CELLS:,}. {advice}")
