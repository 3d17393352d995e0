"""Parquet and JSON Lines as grids of strings, so that every format meets the same checks. Doubles survive exactly."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from figurebook.app.predictions.errors import DataError
from figurebook.app.predictions.grid import BATCH_CELLS, Grid, Progress, stripped
from figurebook.app.predictions.limits import MAX_VECTOR, check_shape, check_unpacked

_FIRST_ROWS = 256
_BATCH_BYTES = 30_000_000


def read_parquet(data: bytes, progress: Progress) -> Grid:
    with _reading("Parquet"):
        frame = pl.scan_parquet(io.BytesIO(data))
        rows = frame.select(pl.len()).collect().item()
        check_shape(rows, len(frame.collect_schema()))
        return _grid(frame, rows, "Parquet", progress)


def read_json_lines(text: bytes, progress: Progress) -> Grid:
    rows = text.count(b"\n") + (not text.endswith(b"\n"))
    check_shape(rows, 1)
    with _reading("JSON Lines"):
        # Python writes NaN for a missing value, though JSON has no such word.
        frame = pl.scan_ndjson(io.BytesIO(text.replace(b'": NaN', b'": null')), infer_schema_length=None)
        check_shape(rows, len(frame.collect_schema()))
        return _grid(frame.collect().lazy(), rows, "JSON Lines", progress)


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise DataError(f"The file cannot be read as {kind}: {str(error).partition(chr(10))[0][:200]}.") from None


def _grid(frame: pl.LazyFrame, rows: int, kind: str, progress: Progress) -> Grid:
    first = frame.head(1).collect()
    columns = [found for name in first.columns for found in _flattened(name, pl.nth(first.columns.index(name)), first)]
    check_shape(rows, len(columns))
    if not rows or not columns:
        raise DataError("The file is empty.")
    texts = frame.select(text.alias(str(place)) for place, (_, text) in enumerate(columns))

    def batches() -> Iterator[pl.DataFrame]:
        # Parquet does not state its size as text, so the steps start small, and each is measured before it is used.
        start, step, unpacked = 0, _FIRST_ROWS, 0
        while start < rows:
            with _reading(kind):
                batch = texts.slice(start, step).collect()
            size = sum(batch.select(pl.all().str.len_bytes().cast(pl.Int64).sum()).row(0))
            check_unpacked(unpacked := unpacked + size)
            yield stripped(batch)
            progress((start := start + step) / rows)
            step = max(min(8 * step, 5 * BATCH_CELLS // len(columns), step * _BATCH_BYTES // (size + 1)), 1)

    return Grid(batches(), names=[name for name, _ in columns])


def _flattened(name: str, column: pl.Expr, first: pl.DataFrame) -> Iterator[tuple[str, pl.Expr]]:
    """The columns of text that a column gives, with their names. `first` holds the first row."""
    sample = first.select(column).to_series()
    kind = sample.dtype
    if isinstance(kind, pl.Array):
        yield from _flattened(name, column.arr.to_list(), first)
    elif isinstance(kind, pl.Struct):
        fields = [field.name for field in kind.fields]
        if fields == ["type", "size", "indices", "values"]:  # Spark's vector. A sparse one has type 0.
            yield from _flattened(name, pl.when(column.struct[0] == 1).then(column.struct[3]), first)
        else:
            for place, field in enumerate(fields):
                yield from _flattened(f"{name}.{field}", column.struct[place], first)
    elif isinstance(kind, pl.List):
        yield from _from_list(name, column, sample.explode().drop_nulls(), first)
    elif kind not in (pl.Binary, pl.Duration, pl.Object):
        yield name, column.cast(pl.String)


def _from_list(name: str, column: pl.Expr, items: pl.Series, first: pl.DataFrame) -> Iterator[tuple[str, pl.Expr]]:
    if len(items) == 1:
        yield from _flattened(name, pl.when(column.list.len() == 1).then(column.list.first()), first)
    elif len(items) > MAX_VECTOR:
        return
    elif items.dtype.is_numeric():
        yield name, "[" + column.cast(pl.List(pl.String)).list.join(",", ignore_nulls=False) + "]"
    elif isinstance(items.dtype, pl.Struct) and set(items.struct.fields) == {"label", "score"}:
        # A Hugging Face pipeline lists each row's classes from the likeliest down.
        for label in items.struct["label"].sort():
            own = column.list.filter(pl.element().struct["label"] == label).list.first()
            yield f"score {label}", own.struct["score"].cast(pl.String)
