"""The second step: which sheet, columns and class make the predictions. What is not given is left to the `rules`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column
from figurebook.app.predictions.errors import NONE, DataError, Question, listed, quoted
from figurebook.app.predictions.limits import MAX_MODELS
from figurebook.app.predictions.rules import meaning, models
from figurebook.app.predictions.rules import rows as row_rules
from figurebook.app.predictions.rules.truth import true_labels
from figurebook.app.predictions.scores import ScoreReader
from figurebook.app.predictions.selection import Selection
from figurebook.app.predictions.sheet import Sheet
from figurebook.app.predictions.table import Table
from figurebook.core.predictions import TOP_LABEL, Classes, Predictions


def choose(
    table: Table,
    *,
    sheet: str | None = None,
    rows: str | None = None,
    label: str | None = None,
    scores: Sequence[str] = (),
    positive: str | None = None,
    predicted: str | None = None,
    score_of: str | None = None,
    logits: bool | None = None,
    percent: bool = False,
    weight: str | None = None,
    count: str | None = None,
    by: str | None = None,
) -> Selection:
    """Work out whatever is not given. Raises `Question` where that is ambiguous, and `DataError` for a faulty cell."""
    sheet = _likely_sheet(table) if sheet is None else _find(sheet, [*table.sheets, *table.unreadable], "sheet")
    source = _rows_of(table, sheet, rows)
    parts = _Parts(source)
    guesses, weights = parts.take(predicted, "predicted labels"), parts.take(weight, "weights")
    counts, groups = parts.take(count, "counts"), parts.take(by, "models' names")
    names = [scores] if isinstance(scores, str) else dict.fromkeys(scores)
    given = [parts.require(name, "scores") for name in names]
    truth = (
        parts.require(label, "labels") if label is not None else true_labels(parts.spare, given or parts.spare, guesses)
    )
    parts.mark([truth], "labels")
    codes, labels = truth.classes(), meaning.with_opposite(truth.labels)

    if not truth.is_whole:
        meaning.refuse_strays(truth, source.rows)

    own = models.own_scores(parts.spare, truth)
    found = models.grouped(given, truth, labels) if given else own or models.likely_models(parts.spare, truth, labels)
    if len(found) > MAX_MODELS:
        raise DataError(f"At most {MAX_MODELS} score columns can be shown together, not {len(found)}.")
    used = [column for model in found for column in models.columns_of(model)]
    parts.mark(used, "scores")
    _refuse_faults(used, others=not given and len(found) > 1)
    if by is None:
        row_rules.ask_about_groups(parts.spare, truth)
    if weight is None:
        row_rules.ask_about_weights(parts.spare)
    if count is None and not weights:
        row_rules.ask_about_counts(parts.spare, truth, used[0])

    lone = [model for model in found if isinstance(model, Column)]
    if guesses and not lone:
        raise DataError(
            f"There is a score for each class, so the predicted labels in {quoted(guesses.name)} are not needed."
        )
    beside = {
        score: guesses
        if predicted or score_of or score in own
        else meaning.predicted_labels(score, parts.spare, truth, labels)
        for score in lone
    }
    reader = ScoreReader(
        truth, labels, found, {score: guess for score, guess in beside.items() if guess}, logits, percent
    )
    if len(lone) == len(found) and not reader.predicted:
        meaning.refuse_strays(truth, source.rows)
    place = _positive(positive, truth, reader, lone)

    def scored_class(score: Column) -> int | None:
        if score_of is not None:
            return _place(score_of, reader.labels, truth)
        return (
            place if place is None or score in own else meaning.scored_class(score, parts.spare, truth, labels, place)
        )

    stated = reader.read(place, scored_class)
    parts.mark(reader.predicted.values(), "predicted labels")
    stacked, same_cases = row_rules.groups(groups, truth, parts.spare, len(found)) if groups else (None, False)
    try:
        classes = Classes.of(
            reader.labels,
            codes,
            stated,
            logits=reader.logits,
            weights=row_rules.weights(weights, source.rows) if weights else None,
            counts=row_rules.counts(counts, source.rows) if counts else None,
            groups=stacked,
            same_cases=same_cases,
        )
        predictions = classes.view(place)
    except ValueError as error:
        raise DataError(str(error)) from None

    if predictions.logits and not reader.logits:
        reader.notes.append("The scores are shown as log odds, since 1 − p would round some different scores together.")
    if weights and (weightless := int(np.count_nonzero(weights.values == 0))):
        reader.notes.append(
            f"Rows with a weight of 0 are left out: there {'is 1' if weightless == 1 else f'are {weightless:,}'}."
        )
    unused = [
        column.name
        for column in source.columns.values()
        if column in parts.spare or (column in used and column not in reader.columns)
    ]
    notes = [*_notes_on_sheets(table, sheet, rows), *source.notes, *reader.notes]
    notes += [f"Not used: {listed(unused)}."] if unused else []
    choice = {
        "sheet": sheet or None,
        "rows": rows,
        "label": truth.name,
        "scores": [column.name for column in reader.columns],
        "positive": TOP_LABEL if place is None else reader.labels[place],
        "predicted": predicted,
        "score_of": score_of,
        "logits": reader.logits,
        "percent": percent,
        "weight": weight,
        "count": count,
        "by": by,
    }
    others = {
        "predicted": next(iter(reader.predicted.values()), None),
        "weight": weights,
        "count": counts,
        "by": groups,
    }
    columns = {part: column.name if column else None for part, column in others.items()}
    return Selection(
        table, choice, columns, reader.labels, predictions, tuple(notes), _derived_bytes(predictions, used)
    )


@dataclass
class _Parts:
    """The part that each column plays. None plays two."""

    sheet: Sheet
    played: dict[Column, str] = field(default_factory=dict)

    @property
    def spare(self) -> list[Column]:
        return [column for column in self.sheet.columns.values() if column not in self.played]

    def mark(self, columns: Iterable[Column], part: str) -> None:
        for column in columns:
            if (other := self.played.setdefault(column, part)) != part:
                raise DataError(f"Column {quoted(column.name)} cannot hold both the {part} and the {other}.")

    def require(self, name: str, part: str) -> Column:
        column = self.sheet.columns[_find(name, list(self.sheet.columns), "column")]
        self.mark([column], part)
        return column

    def take(self, name: str | None, part: str) -> Column | None:
        return None if name is None or name.casefold() == NONE else self.require(name, part)


def _find(wanted: str, among: Sequence[str], kind: str, plural: str = "") -> str:
    """The exact name, or the only one that differs from it just in case, spacing or a tool's prefix."""
    for spelt in (str, words.key, words.bare):
        if len(close := [name for name in among if spelt(name) == spelt(wanted)]) == 1:
            return close[0]
    raise DataError(f"{quoted(wanted)} is not a {kind}. The {plural or kind + 's'} are {listed(among)}.")


def _place(label: str, labels: Sequence[str], truth: Column) -> int:
    return labels.index(_find(label, labels, f"label in column {quoted(truth.name)}", "labels"))


def _positive(given: str | None, truth: Column, reader: ScoreReader, lone: Sequence[Column]) -> int | None:
    """None stands for the top label."""
    labels, several = reader.labels, len(reader.labels) > 2
    has_top = several and len(reader.predicted) == len(lone)
    wants_top = given is not None and given not in labels and words.split_name(given) in (TOP_LABEL, "top")
    if has_top and (wants_top or (given is None and lone)):
        return None
    if given is None:
        return meaning.positive_class(truth, labels, lone, has_top)
    return _place(given, labels, truth)


def _refuse_faults(columns: Sequence[Column], others: bool) -> None:
    for column in columns:
        if column.number_fault:
            raise DataError(column.number_fault + " Or choose only the other columns of scores." * others)


def _likely_sheet(table: Table) -> str:
    def has_predictions(columns: Sequence[Column]) -> bool:
        labels = [
            column for column in columns if column.is_whole and 0 < 2 * len(column.labels) <= max(len(column.codes), 4)
        ]
        return any(other.values is not None and other is not label for label in labels for other in columns)

    likely = [name for name, sheet in table.sheets.items() if has_predictions(list(sheet.columns.values()))]
    if len(likely := likely or list(table.sheets)) > 1:
        raise Question("sheet", "Which sheet holds the predictions?", likely)
    return likely[0]


def _rows_of(table: Table, sheet: str, rows: str | None) -> Sheet:
    if sheet in table.unreadable:
        raise DataError(table.unreadable[sheet])
    whole = table.sheets[sheet]
    visible = table.filtered.get(sheet, whole)
    if rows is None and visible is not whole:
        shown = visible.rows.count if isinstance(visible, Sheet) else 0
        hidden = f"Sheet {quoted(sheet)} is filtered or has hidden rows: it shows {shown:,} of {whole.rows.count:,}."
        raise Question("rows", f"{hidden} Which are meant?", ["visible", "all"])
    chosen = visible if rows and _find(rows, ["visible", "all"], "choice of rows", "choices") == "visible" else whole
    if isinstance(chosen, str):
        raise DataError(chosen)
    return chosen


def _notes_on_sheets(table: Table, sheet: str, rows: str | None) -> list[str]:
    others = [name for name in (*table.sheets, *table.unreadable) if name != sheet]
    notes = [f"Sheet {quoted(sheet)} is used, and not {listed(others)}."] if others else []
    return notes + ["Hidden rows are included."] * (rows == "all" and sheet in table.filtered)


def _derived_bytes(predictions: Predictions, columns: Sequence[Column]) -> int:
    arrays = [
        array for sample in predictions.samples.values() for array in (sample.outcomes, sample.scores, sample.weights)
    ]
    shared = {id(column.values) for column in columns}
    derived = sum(
        {id(array): array.nbytes for array in arrays if array is not None and id(array) not in shared}.values()
    )
    # The other classes' columns may be copies too.
    return derived * (len(predictions.classes.labels) if predictions.classes else 1)
