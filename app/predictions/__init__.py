"""Predictions from a file, in two steps: `read_table` once, then `choose` as often as the user changes their mind.

>>> table = read_table("pets.csv", b"animal,score\\ncat,0.9\\ndog,0.2\\n")
>>> choose(table)
Traceback (most recent call last):
figurebook.app.predictions.errors.Question: Which label in column “animal” is positive? Choose from “cat”, “dog”.
>>> choose(table, positive="cat").predictions.outcomes.tolist()
[True, False]
"""

from figurebook.app.predictions.choice import choose
from figurebook.app.predictions.errors import DataError, Question, TooLarge
from figurebook.app.predictions.selection import Selection
from figurebook.app.predictions.table import Table, read_example, read_file, read_pasted, read_table

__all__ = [
    "DataError",
    "Question",
    "Selection",
    "Table",
    "TooLarge",
    "choose",
    "read_example",
    "read_file",
    "read_pasted",
    "read_table",
]
