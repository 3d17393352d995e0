"""Which class is positive, and which class a lone column of scores belongs to."""

from collections.abc import Sequence

import numpy as np

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column, sampled
from figurebook.app.predictions.errors import NONE, DataError, Question, listed, quoted
from figurebook.app.predictions.rules import evidence
from figurebook.app.predictions.rules.families import named_classes
from figurebook.app.predictions.rules.truth import is_prediction
from figurebook.app.predictions.sheet import Sheet
from figurebook.core.predictions import TOP_LABEL, Booleans, in_order


def with_opposite(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels found, with the opposite of one that stands alone."""
    if len(labels) != 1:
        return tuple(labels)
    only = words.key(labels[0])
    return labels[0], next((pair[pair[0] == only] for pair in words.OPPOSITES if only in pair), f"not {labels[0]}")


def refuse_strays(truth: Column, sheet: Sheet) -> None:
    """With nothing in the scores to show several classes, a rare third label is a slip."""
    if len(truth.labels) <= 2:
        return
    order = np.argsort([-size for size in truth.sizes], kind="stable")
    main, others = [truth.labels[place] for place in sorted(order[:2])], order[2:]
    rare = all(truth.sizes[place] <= max(1, len(truth.codes) / 200) for place in others)
    answers = {words.key(label) for label in main} in ({"yes", "no"}, {"true", "false"}, {"y", "n"})
    could_tell = len(truth.codes) >= 12 or words.plainly_positive(main) is not None
    is_scored = any(len(run) > 2 for run in evidence.distributions(list(sheet.columns.values())))
    is_slip = ((rare and could_tell) or answers) and not is_scored
    if is_slip or not truth.is_whole:
        at = int(np.isin(truth.codes, others).argmax())
        raise DataError(
            f"{sheet.rows.place(at, truth.name)} holds {quoted(truth.labels[truth.codes[at]])}, "
            f"besides {listed(main)}. Give every row one of two labels, or delete the row."
        )


def class_in_name(score: Column, labels: Sequence[str]) -> tuple[int | None, bool]:
    """The class that a column is named after, and whether that is plain: `p_0` is, but `score_0` may be a fold's."""
    if not score.named:
        return None, False
    found = named_classes(score.name, labels) or named_classes(score.name, [words.bare(label) for label in labels])
    if len(found) == 1 and not words.names_negation(stem := found[0][1]):
        is_number = words.is_number(words.bare(labels[found[0][0]]))
        if is_number and words.names_family(stem) and not words.names_probability(stem):
            return None, False
        # In `y_prob` and `p_true`, the word is no class.
        is_common = words.bare(labels[found[0][0]]) in ("y", "n", "t", "f", "p")
        return found[0][0], (words.names_probability(stem) or stem == "pred") if is_number else not is_common
    if words.names_negation(score.name) and len(labels) == 2:
        denied = found[0][0] if found else words.plainly_positive(labels)
        return (None, False) if denied is None else (1 - denied, words.names_probability(score.name))
    return None, False


def positive_class(truth: Column, labels: Sequence[str], lone: Sequence[Column], has_top: bool) -> int:
    """The plainly positive label, or else the one class that the scores are named after."""
    if (plain := words.plainly_positive(labels)) is not None:
        return plain
    named = {class_in_name(score, labels) for score in lone}
    if len(named) == 1 and not has_top:
        ((place, is_plain),) = named
        if place is not None and is_plain:
            return place
    if len(labels) == 2:
        raise Question("positive", f"Which label in column {quoted(truth.name)} is positive?", labels)
    classes, labels = f"There are {len(labels):,} classes for {quoted(truth.name)}.", in_order(labels)
    if has_top:
        raise Question("positive", f"{classes} Which is to be set against the rest?", [*labels, TOP_LABEL])
    raise Question("positive", f"{classes} Which do the scores belong to?", labels)


def prediction_beside(score: Column, columns: Sequence[Column], truth: Column) -> list[Column]:
    """The columns that may hold this score's predicted labels, and only those closest to it in name."""
    named = [column for column in columns if is_prediction(column) or words.split_name(column.name).endswith("label")]
    named = [column for column in named if column.labels and not words.names_truth(column.name) and column.is_whole]
    parts = set(words.split_name(score.name).split())

    def closeness(column: Column) -> tuple[bool, int]:
        return evidence.shares_labels(column, truth), len(parts & set(words.split_name(column.name).split()))

    best = max(map(closeness, named), default=None)
    return [column for column in named if closeness(column) == best]


def predicted_labels(score: Column, columns: Sequence[Column], truth: Column, labels: Sequence[str]) -> Column | None:
    """The predicted class's score: the column of predictions, if the score is the confidence in them."""
    if score.values is None or class_in_name(score, labels)[1] or _is_verdict(truth):
        return None
    guesses = prediction_beside(score, columns, truth)
    classes = max([len(labels), *(len(column.labels) for column in guesses)])
    is_piped = len(guesses) == 1 and words.are_a_pipelines(guesses[0].labels) and words.key(score.name) == "score"
    is_called = words.names_confidence(score.name) or is_piped
    scale = 100 if score.span[1] > 1.1 and (is_called or words.names_probability(score.name)) else 1
    # The likeliest class has at least an equal share.
    is_high = evidence.lies_within(score, scale * (1 / classes - 0.005), scale)

    def question(options: Sequence[Column], preface: str = "") -> Question:
        asked = f"If {quoted(score.name)} is the confidence in whichever class was predicted, which column holds that?"
        return Question("predicted", f"{preface}{asked}", [*(column.name for column in options), NONE])

    if not guesses:
        alike = [column for column in columns if len(column.labels) > 1 and evidence.shares_labels(column, truth)]
        if is_high and (alike or (is_called and len(truth.codes) > 3)):
            advice = "" if alike else f"To be used, predictions must spell their labels as {quoted(truth.name)} does. "
            raise question(alike, f"Column {quoted(score.name)} is never below {scale / classes:.2g}. {advice}")
        return None
    guess = guesses[0]
    is_cut = classes == 2 and evidence.cut_gap(guess, score) >= 0
    if len(truth.labels) > 1 and not evidence.shares_labels(guess, truth):
        if is_high and not is_cut:
            raise question([], f"To be used, {quoted(guess.name)} must spell its labels as {quoted(truth.name)} does. ")
        return None
    if is_high and len(guesses) == 1 and (is_called or not is_cut):
        return guess
    if classes == 2 and not is_cut and _gives_the_truth_away(score, guess, truth):
        raise DataError(
            f"Column {quoted(score.name)} is below one half exactly where {quoted(guess.name)} is wrong, so it is the "
            "probability of each row's true label. Save the probability of the positive label instead."
        )
    may_be = is_called or classes > 2 or _is_high_for_each(guess, score) or _is_cut_once_turned(guess, score)
    if is_high or (may_be and not is_cut and (is_called or evidence.mostly_probabilities(score))):
        raise question(guesses)
    return None


def ask_if_unexplained(score: Column, columns: Sequence[Column], truth: Column) -> None:
    """A lone model's predictions follow its score, unless that is only a distance from the boundary."""
    guesses = list(filter(is_prediction, prediction_beside(score, columns, truth)))
    if len(guesses) != 1 or not evidence.is_graded(score) or score.span[0] < 0 or _is_verdict(truth):
        return
    (guess,) = guesses
    could_tell = len(guess.labels) == len(truth.labels) == 2 and len(truth.codes) >= evidence.ENOUGH_ROWS
    if could_tell and evidence.shares_labels(guess, truth) and evidence.separation(guess, score) < 0.4:
        raise Question(
            "predicted",
            f"The predictions in {quoted(guess.name)} do not follow {quoted(score.name)}. If that says only how sure "
            "the model is, save the positive label's score instead. Or should the predictions be ignored?",
            [NONE],
        )


def is_own_class_score(score: Column, guess: Column, labels: Sequence[str]) -> bool:
    """It is named after a class; or the predictions are its cut, and it is too low in some rows to be a confidence."""
    return class_in_name(score, labels)[1] or (evidence.cut_gap(guess, score) >= 0 and 0 <= score.span[0] < 0.495)


def _is_verdict(truth: Column) -> bool:
    """The labels already say whether the prediction was right, so its confidence is their score."""
    return (
        bool({"correct", "right", "hit"} & set(words.split_name(truth.name).split()))
        and words.plainly_positive(truth.labels) is not None
    )


def _gives_the_truth_away(score: Column, guess: Column, truth: Column) -> bool:
    places = np.array(words.places(guess.labels, truth.labels))
    right, values = places[sampled(guess.codes)] == sampled(truth.codes), evidence.sample(score)
    could_tell = len(right) >= evidence.ENOUGH_ROWS and len(guess.labels) == 2 and not right.all()
    return could_tell and bool(np.where(right, values >= 0.5, values <= 0.5).all() and (values < 0.5).any())


def _is_high_for_each(guess: Column, score: Column) -> bool:
    """A class's own score would be low where the other is predicted."""
    codes, high = sampled(guess.codes), evidence.sample(score) >= 0.5
    return len(guess.labels) == 2 and all(high[codes == place].sum() > 0.6 * (codes == place).sum() for place in (0, 1))


def _is_cut_once_turned(guess: Column, score: Column) -> bool:
    """As when a confidence was cut at another threshold than one half."""
    assert score.values is not None
    first: Booleans = guess.codes == 0
    return evidence.gap(first, np.where(first, score.values, 1 - score.values)) >= 0


def scored_class(score: Column, columns: Sequence[Column], truth: Column, labels: Sequence[str], positive: int) -> int:
    """The negative class's score: its name or the predictions say so, and it is higher in the negative rows."""
    named, is_plain = class_in_name(score, labels)
    for column in columns:
        if column.name == words.SAS_LEVEL and len(column.labels) == 1:
            named = words.places(column.labels, labels)[0]
            is_plain = named is not None
    for guess in prediction_beside(score, columns, truth)[:1] if len(labels) == 2 and not is_plain else ():
        places = words.places(guess.labels, labels)
        if len(places) == 2 and set(places) == {0, 1} and score.values is not None:
            for code, place in enumerate(places):
                if evidence.gap(guess.codes == code, score.values) >= 0:
                    named, is_plain = place, True
    if named is None and (
        _may_name_the_other_class(score, truth, positive) or _is_cut_backwards(score, columns, truth, positive)
    ):
        named = 1 - positive
    if named is None or named == positive:
        return positive
    if len(labels) > 2:
        if is_plain:
            raise DataError(
                f"Column {quoted(score.name)} scores {quoted(labels[named])}, and not {quoted(labels[positive])}."
            )
        return positive
    agrees = len(truth.labels) < 2 or evidence.favours(score, truth, named) > 0.5
    if is_plain == agrees:
        return named if agrees else positive
    likely = [labels[named], labels[positive]]
    raise Question("score_of", f"Which class does a high value in {quoted(score.name)} stand for?", likely)


def _is_cut_backwards(score: Column, columns: Sequence[Column], truth: Column, positive: int) -> bool:
    """A column with no telling name has the negative label exactly where the score is high."""
    if len(truth.labels) != 2 or score.values is None or len(truth.codes) < evidence.ENOUGH_ROWS:
        return False
    flags = {column: words.places(column.labels, truth.labels) for column in columns if len(column.labels) == 2}
    return any(
        set(places) == {0, 1} and evidence.gap(flag.codes == places.index(1 - positive), score.values) >= 0
        for flag, places in flags.items()
    )


def _may_name_the_other_class(score: Column, truth: Column, positive: int) -> bool:
    """Nothing says whether `prob_benign` belongs to 0 or to 1, and it ranks the rows backwards."""
    is_about = words.names_probability(score.name) and words.subject(score.name) - words.subject(truth.name)
    enough = len(truth.labels) == 2 and len(truth.codes) >= evidence.ENOUGH_ROWS
    return bool(is_about) and enough and evidence.favours(score, truth, positive) < 0.4
