"""Which column holds the true labels."""

from collections.abc import Callable, Sequence

import numpy as np

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column, sampled
from figurebook.app.predictions.errors import DataError, Question, listed, quoted
from figurebook.app.predictions.rules import evidence

_FEW_CLASSES = 20
_ENOUGH_ROWS = 20
"""With fewer, a perfect classifier is as likely as a prediction."""
_MOST_RANKED = 30


def true_labels(columns: Sequence[Column], outputs: Sequence[Column], predicted: Column | None) -> Column:
    """`columns` are those with no other part yet, and `outputs` may hold scores.

    A faulty column may be the answer, so that its fault is reported.
    """
    scores = sorted(filter(_may_be_score, outputs), key=lambda column: not words.names_model(column.name))
    guesses = [predicted] if predicted else [column for column in columns if is_prediction(column)]
    widths = {len(run) for run in evidence.distributions(outputs)}
    possible = [column for column in columns if _may_be_labels(column, guesses, widths)]
    titled = [column for column in columns if words.names_labels(column.name) and column not in guesses]
    doubts = [_unfit(column) for column in titled if column not in possible and not _may_be_score(column)]

    def likeness(column: Column) -> float:
        return evidence.agreement(guesses[0], column) if guesses else _association(column, scores)

    def ask(likely: Sequence[Column], doubted: Sequence[Column] = ()) -> DataError:
        ranked = sorted(likely[:_MOST_RANKED], key=lambda column: (column in doubted, -likeness(column)))
        spare = [column for column in columns if len(column.labels) == 2 and column.is_whole]
        options = [column.name for column in dict.fromkeys([*ranked, *likely, *possible, *spare])]
        if options:
            return Question("label", " ".join([*doubts[:1], "Which column holds the true labels?"]), options)
        names = listed(column.name for column in columns)
        return DataError(
            doubts[0] if doubts else f"No column holds true labels, such as 1 and 0. The columns are {names}."
        )

    # Named as the truth.
    if named := [column for column in possible if words.names_truth(column.name)]:
        named = _distinct(_matching_the_model(named, guesses, widths))
        if len(named) > 1:
            raise ask(named)
        return named[0]

    # The same classes as the model.
    likely = _distinct(_matching_the_model(possible, guesses, widths))
    called = [column for column in likely if column in titled]

    # A cut of the score is a prediction.
    doubted = []
    for column in [] if guesses else (called or likely)[:_MOST_RANKED]:
        if doubt := _why_a_prediction(
            column, scores[:10], [other for other in likely if other is not column], column in called
        ):
            doubts.insert(0, doubt)
            doubted.append(column)

    # Named as labels, or else the only candidate.
    rest = [column for column in likely if column not in doubted]
    trusted = [column for column in called if column not in doubted]
    if len(trusted) == 1 and (words.names_only_labels(trusted[0].name) or _is_closest(trusted[0], rest, likeness)):
        return trusted[0]
    if len(rest) == 1 and not called and len(doubts) == len(doubted):
        return rest[0]
    raise ask(trusted if len(trusted) > 1 else likely, doubted)


def is_prediction(column: Column) -> bool:
    """Named as a predicted label, and holding labels."""
    few = len(column.labels) <= max(_FEW_CLASSES, len(column.codes) // 2) or column.values is None
    return words.names_prediction(column.name) and bool(column.labels) and column.is_whole and few


def _may_be_score(column: Column) -> bool:
    named = words.names_scores(column.name) or words.names_model(column.name)
    return evidence.is_graded(column) and not is_prediction(column) and (named or evidence.holds_probabilities(column))


def _may_be_labels(column: Column, guesses: Sequence[Column], widths: set[int]) -> bool:
    size, name = len(column.labels), column.name
    if not size or not column.is_whole or column in guesses:
        return False
    if words.names_labels(name):
        return (
            size <= 2 or not evidence.numbers_the_rows(column) or column.values is None or words.names_only_labels(name)
        )
    if words.names_scores(name) or words.names_bookkeeping(name):
        return False
    if size == 1:  # A remark that is the same in every row is no label, though a column of zeros may be.
        return words.is_positive(column.labels[0]) is not None
    if size == 2:
        return not {words.key(label) for label in column.labels} <= words.SPLITS and 2 * sum(column.sizes) > len(
            column.codes
        )
    if size in widths or any(
        evidence.shares_labels(guess, column) and 2 * len(guess.labels) > size for guess in guesses
    ):
        return column.values is None or not evidence.numbers_the_rows(column)
    return size <= _FEW_CLASSES and 3 * size <= 2 * len(column.codes)


def _unfit(column: Column) -> str:
    return column.label_fault or f"Column {quoted(column.name)} holds measurements, and not labels."


def _matching_the_model(columns: list[Column], guesses: Sequence[Column], widths: set[int]) -> list[Column]:
    """Those with the labels that are predicted, or with a label for each probability. Or all, if none has."""
    for guess in guesses[:1]:
        sharing = [column for column in columns if evidence.shares_labels(guess, column)]
        closest = max(sharing, key=lambda column: evidence.agreement(guess, column), default=None)
        size = max(len(guess.labels), 2)
        columns = [column for column in sharing if len(column.labels) == size or column is closest] or columns
    return [column for column in columns if len(column.labels) in widths] or columns


def _distinct(columns: list[Column]) -> list[Column]:
    """Columns that divide the rows alike, such as a class's number and its name, are one reading."""
    kept: dict[bytes, list[Column]] = {}
    for column in columns:
        kept.setdefault(sampled(column.codes).tobytes(), []).append(column)
    found = []
    for alike in kept.values():
        sides = {words.plainly_positive(column.labels) for column in alike} - {None}
        same = len(sides) < 2 and all(np.array_equal(column.codes, alike[0].codes) for column in alike[1:])
        best = max(
            alike,
            key=lambda column: (words.plainly_positive(column.labels) is not None, words.names_labels(column.name)),
        )
        found += [best] if same else alike
    return found


def _why_a_prediction(column: Column, scores: Sequence[Column], rivals: Sequence[Column], is_called: bool) -> str:
    """A perfect classifier looks like a cut too, so a lone candidate is doubted only on stronger evidence."""
    name, rows = quoted(column.name), len(column.codes)
    for score in scores:
        room = evidence.cut_gap(column, score)
        # Scores crowd up to a threshold from both sides, whereas a perfect classifier leaves a gap.
        tight = rows >= _ENOUGH_ROWS and room <= min(8 / rows + 0.011, 0.19) * (score.span[1] - score.span[0])
        if room >= 0 and (tight or (rivals and is_called)):
            return f"Column {name} is just {quoted(score.name)} cut at a threshold, so it looks like a prediction."
    for run in evidence.distributions(scores):
        top = np.argmax([evidence.sample(score) for score in run], axis=0)
        pairs = set(zip(top.tolist(), sampled(column.codes).tolist(), strict=True))
        if rivals and is_called and len(pairs) == len(set(top.tolist())) == len(column.labels):
            return f"Column {name} always names the likeliest class, so it looks like a prediction."
    if words.split_name(column.name).endswith("label") and len(scores) == 1 and len(column.labels) > 1:
        # Hugging Face's pipelines and PyCaret 2 call their prediction "label", and its confidence "score".
        confident = evidence.lies_within(scores[0], 1 / len(column.labels), 1)
        as_written = words.split_name(scores[0].name).endswith(("score", "confidence"))
        pipeline = all(label in ("POSITIVE", "NEGATIVE") or label.startswith("LABEL_") for label in column.labels)
        if confident and (rivals or (as_written and (pipeline or rows >= _ENOUGH_ROWS))):
            return f"Column {name} looks like a prediction, with its confidence in {quoted(scores[0].name)}."
    return ""


def _association(column: Column, scores: Sequence[Column]) -> float:
    """How well the likeliest score tells the column's commonest labels from the rest. It only orders candidates."""
    if not scores:
        return 0
    codes, values = sampled(column.codes), evidence.sample(scores[0])
    common = np.argsort(column.sizes)[-3:]
    return max(abs(evidence.area(codes == place, values) - 0.5) for place in common)


def _is_closest(column: Column, among: Sequence[Column], likeness: Callable[[Column], float]) -> bool:
    """Settles a name such as `fraud_label` or `target_audience`, which may be a feature's."""
    return likeness(column) >= max(map(likeness, among[:_MOST_RANKED]))
