"""Why a file gave no predictions. Messages are plain text for the user, and may quote the file."""

from collections.abc import Iterable, Sequence
from typing import Literal

from figurebook.app.predictions import words

Setting = Literal[
    "sheet", "rows", "label", "scores", "positive", "score_of", "predicted", "logits", "weight", "count", "by"
]

NONE = "none"
"""Answers a question about a column with "there is no such column"."""

FORMATS = "CSV, TSV, XLSX, Parquet or JSON Lines"
NOT_A_TABLE = f"This is not a table that can be read. Save it as {FORMATS}."


class DataError(ValueError):
    """Names the cause, with the row and the column where there is one."""


class TooLarge(DataError):
    """The file is past one of the limits."""


class Question(DataError):
    """There are several sensible readings. Call `choose` again with `setting` set to one of `options`.

    The likeliest comes first. "scores" takes a list of them, and "logits" takes True for "yes" and False for "no".
    """

    def __init__(self, setting: Setting, question: str, options: Iterable[str]) -> None:
        self.setting, self.question, self.options = setting, question, tuple(options)
        super().__init__(f"{question} Choose from {listed(self.options)}.")


def quoted(text: str) -> str:
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"


def listed(texts: Iterable[str], most: int = 12) -> str:
    every = list(texts)
    return ", ".join(map(quoted, every[:most])) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def find(wanted: str, among: Sequence[str], kind: str, plural: str = "") -> str:
    """The exact name, or the only one that differs from it just in case, spacing or a tool's prefix."""
    for spelt in (str, words.key, words.bare):
        if len(close := [name for name in among if spelt(name) == spelt(wanted)]) == 1:
            return close[0]
    raise DataError(f"{quoted(wanted)} is not a {kind}. The {plural or kind + 's'} are {listed(among)}.")
