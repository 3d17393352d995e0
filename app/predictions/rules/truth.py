"""Which column holds the true labels."""

from collections.abc import Sequence

import numpy as np

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column, sampled
from figurebook.app.predictions.errors import DataError, Question, listed, quoted
from figurebook.app.predictions.limits import MAX_MODELS
from figurebook.app.predictions.rules import evidence
from figurebook.app.predictions.rules.families import named_classes

_FEW_CLASSES = 20
_MOST_WEIGHED = 30
"""Bounds the work on a very wide file."""


def true_labels(columns: Sequence[Column], outputs: Sequence[Column], predicted: Column | None) -> Column:
    """`columns` are those with no other part yet, and `outputs` may hold scores.

    A faulty column may be the answer, so that its fault is reported.
    """
    search = _Search(columns, outputs, predicted)
    found = search.named_as_the_truth() or search.likeliest()
    return search.spelt_as_in_the_scores(found)


def is_prediction(column: Column) -> bool:
    """Named as a predicted label, and holding labels."""
    few = len(column.labels) <= max(_FEW_CLASSES, len(column.codes) // 2) or column.values is None
    return words.names_prediction(column.name) and bool(column.labels) and column.is_whole and few


class _Search:
    def __init__(self, columns: Sequence[Column], outputs: Sequence[Column], predicted: Column | None) -> None:
        self.columns = columns
        scores = sorted(filter(_may_be_score, outputs), key=lambda column: not words.names_model(column.name))
        self.scores = scores[:_MOST_WEIGHED]
        self.guesses = [predicted] if predicted else list(filter(is_prediction, columns))[:_MOST_WEIGHED]
        self.distributions = list(evidence.distributions(outputs))
        self.widths = {len(run) for run in self.distributions}
        self.possible = list(filter(self._may_be_labels, columns))

    def named_as_the_truth(self) -> Column | None:
        """A plain name: `y_true`, `actual` or `obs` needs no more evidence."""
        named = self._like_the_model([column for column in self.possible if words.names_truth(column.name)])
        if len(named) > 1:
            raise self._question(named)
        return named[0] if named else None

    def likeliest(self) -> Column:
        """Of the candidates that are no predictions, the one named as labels, or else the only one."""
        likely = self._like_the_model(self.possible)
        titled = [column for column in likely if words.names_labels(column.name)]
        doubts = {
            column: doubt
            for column in _some(titled or likely)
            if (doubt := self._why_a_prediction(column, [rival for rival in likely if rival is not column]))
        }
        rest = [column for column in likely if column not in doubts]
        named = [column for column in rest if column in titled or (not titled and self._is_scored_by_name(column))]
        if len(named) == 1 and (named[0] not in titled or self._holds_against(named[0], rest)):
            return named[0]
        unfit = self._why_the_named_column_is_unfit()
        if len(rest) == 1 and not titled and not unfit and not (unfit := self._why_a_feature(rest[0])):
            return rest[0]
        raise self._question(named if len(named) > 1 else likely, list(doubts), next(iter(doubts.values()), unfit))

    def spelt_as_in_the_scores(self, found: Column) -> Column:
        """Beside a class's number may stand its name. That is used if the scores are named after the classes."""
        for twin in _some(self.possible):
            if twin.values is None and twin is not found and np.array_equal(twin.codes, found.codes):
                named = {place for score in self.scores for place, _ in named_classes(score.name, twin.labels)}
                if named - {words.plainly_positive(found.labels)} and found.values is not None:
                    return twin
        return found

    def _may_be_labels(self, column: Column) -> bool:
        size, name = len(column.labels), column.name
        if not size or not column.is_whole or column in self.guesses or name == words.SAS_LEVEL:
            return False
        if words.names_labels(name):
            return size <= 2 or words.names_only_labels(name) or not evidence.numbers_the_rows(column)
        is_flag = words.names_id(name) and words.plainly_positive(column.labels) is not None  # `case`, against control.
        is_outcome = words.names_risk(name) and (size == 2 or bool(self._guesses_of(column)))  # A good or bad risk.
        is_score = words.names_scores(name) and not is_outcome
        if is_score or (words.names_bookkeeping(name) and not is_flag) or evidence.holds_splits(column):
            return False
        if size == 1:  # A remark that is the same in every row is no label, though a column of zeros may be.
            return words.is_positive(column.labels[0]) is not None
        if size == 2:
            return 2 * sum(column.sizes) > len(column.codes)
        if size in self.widths or any(2 * len(guess.labels) > size for guess in self._guesses_of(column)):
            return not evidence.numbers_the_rows(column)
        return size <= _FEW_CLASSES and (3 * size <= 2 * len(column.codes) or size == 3 < len(column.codes))

    def _guesses_of(self, column: Column) -> list[Column]:
        return [guess for guess in self.guesses if evidence.shares_labels(guess, column)]

    def _like_the_model(self, columns: list[Column]) -> list[Column]:
        """The model's classes: those with the labels that are predicted, or with a label for each probability.

        One that is named as labels stays, and so does the one that follows the predictions most closely.
        """
        fitting = [
            column
            for column in columns
            if any(max(len(guess.labels), 2) == len(column.labels) for guess in self._guesses_of(column))
        ]
        if fitting:
            few = [column for column in _some(columns) if len(column.labels) <= len(fitting[0].labels) + 1]
            fitting.append(max([fitting[0], *few], key=self._likeness))
        fitting = [column for column in fitting or columns if len(column.labels) in self.widths] or fitting or columns
        return _distinct([column for column in columns if column in fitting or words.names_only_labels(column.name)])

    def _why_a_prediction(self, column: Column, rivals: Sequence[Column]) -> str:
        """A cut of the score is a prediction. A perfect classifier looks the same, so a lone column needs more."""
        if self._guesses_of(column):
            return ""
        name, rows, has_rival = quoted(column.name), len(column.codes), bool(rivals)
        is_contested = has_rival and words.names_labels(column.name)
        for score in self.scores:
            room = evidence.cut_gap(column, score)
            # Scores crowd up to a threshold from both sides, whereas a perfect classifier leaves a gap.
            crowded = room <= min(8 / rows + 0.011, 0.19) * (score.span[1] - score.span[0])
            if room >= 0 and (is_contested or (crowded and rows >= evidence.ENOUGH_ROWS)):
                return f"Column {name} is just {quoted(score.name)} cut at a threshold, so it looks like a prediction."
        for score in self.scores[:3]:
            # As when a rule or a reviewer overrides a few predictions.
            if evidence.is_nearly_cut(column, score) and any(
                evidence.follows(rival, score) and not evidence.cut_gap(rival, score) >= 0 for rival in _some(rivals)
            ):
                return f"Column {name} is nearly {quoted(score.name)} cut at a threshold, so it may be a prediction."
        if is_contested and any(evidence.is_likeliest_class(column, run) for run in self.distributions):
            return f"Column {name} always names the likeliest class, so it looks like a prediction."
        if words.split_name(column.name).endswith("label") and len(column.labels) > 1:
            # Hugging Face's pipelines and PyCaret 2 call their prediction "label", and its confidence "score".
            piped = words.are_a_pipelines(column.labels)
            for score in self.scores[:1]:
                so_named = words.split_name(score.name).endswith(("score", "confidence"))
                is_suspect = has_rival or (so_named and (piped or rows >= evidence.ENOUGH_ROWS))
                if is_suspect and evidence.lies_within(score, 1 / len(column.labels), 1):
                    return f"Column {name} looks like a prediction, with its confidence in {quoted(score.name)}."
        return ""

    def _why_a_feature(self, column: Column) -> str:
        """A file of features and predictions may have no true labels at all."""
        if any(evidence.agrees(column, guess) for guess in self._guesses_of(column)):
            return ""
        cuts = [other for other in _some(self.columns) if other is not column and len(other.labels) == 2]
        cut = [score for score in self.scores[:3] if any(evidence.cut_gap(other, score) >= 0 for other in cuts)]
        has_features = any(
            other is not column and other not in self.scores and other.named and not words.names_bookkeeping(other.name)
            for other in self.columns
        )
        scores = cut or (self.scores[:MAX_MODELS] if has_features else [])
        could_tell = len(column.codes) >= evidence.ENOUGH_ROWS and (bool(cut) or len(column.labels) > 1)
        if scores and could_tell and not any(evidence.follows(column, score) for score in scores):
            return f"Column {quoted(column.name)} hardly follows {quoted(scores[0].name)}, so it may be a feature."
        return ""

    def _is_scored_by_name(self, column: Column) -> bool:
        """As `ChurnFlag` is by `p_churn`, or `Churn` by `prediction(Churn)`."""
        own = words.subject(column.name)
        if own and any(own == words.subject(guess.name) for guess in self._guesses_of(column)):
            return True
        named = [score for score in self.scores if words.names_probability(score.name)]
        return len(column.labels) == 2 and any(own & words.subject(score.name) for score in named)

    def _holds_against(self, column: Column, rivals: Sequence[Column]) -> bool:
        """`fraud_label` or `target_audience` may be a feature's name, so the data must agree."""
        if words.key(column.name) == "label":  # Many tools call a prediction so.
            return not any(self._outdoes(rival, column, score) for rival in _some(rivals) for score in self.scores[:1])
        if words.names_only_labels(column.name):
            return True
        return self._likeness(column) >= max(map(self._likeness, _some(rivals)))

    @staticmethod
    def _outdoes(rival: Column, column: Column, score: Column) -> bool:
        is_closer = evidence.separation(rival, score) > evidence.separation(column, score)
        return is_closer and evidence.follows(rival, score) and not evidence.is_nearly_cut(rival, score)

    def _why_the_named_column_is_unfit(self) -> str:
        for column in self.columns:
            if words.names_labels(column.name) and column not in (*self.possible, *self.scores, *self.guesses):
                return column.label_fault or f"Column {quoted(column.name)} holds measurements, and not labels."
        return ""

    def _likeness(self, column: Column) -> float:
        """How closely the column follows the model's output."""
        if self.guesses:
            return max(evidence.dependence(guess, column) for guess in self.guesses[:3])
        return max((evidence.separation(column, score) for score in self.scores[:3]), default=0)

    def _question(self, likely: Sequence[Column], doubted: Sequence[Column] = (), preface: str = "") -> DataError:
        def unlikeliness(column: Column) -> tuple[bool, bool, float]:
            is_cut = not self.guesses and any(evidence.cut_gap(column, score) >= 0 for score in self.scores[:1])
            return column in doubted, is_cut, -self._likeness(column)

        ranked = sorted(_some(likely), key=unlikeliness)
        spare = [column for column in self.columns if len(column.labels) == 2 and column.is_whole]
        options = [column.name for column in dict.fromkeys([*ranked, *likely, *self.possible, *spare])]
        if not likely:
            names = listed(column.name for column in self.columns)
            preface = preface or f"No column looks like true labels, such as 1 and 0. The columns are {names}."
        if not options:
            return DataError(preface)
        return Question("label", f"{preface} Which column holds the true labels?".lstrip(), options)


def _some(columns: Sequence[Column]) -> list[Column]:
    """Labels stand first or last among a file's features."""
    return list(dict.fromkeys([*columns[: _MOST_WEIGHED // 3], *columns[-_MOST_WEIGHED:]]))


def _may_be_score(column: Column) -> bool:
    named = words.names_scores(column.name) or words.names_model(column.name)
    return evidence.is_graded(column) and not is_prediction(column) and (named or evidence.holds_probabilities(column))


def _distinct(columns: list[Column]) -> list[Column]:
    """Columns that divide the rows alike, such as a class's number and its name, are one reading."""
    groups: dict[bytes, list[Column]] = {}
    for column in columns:
        groups.setdefault(sampled(column.codes).tobytes(), []).append(column)

    def merit(column: Column) -> tuple[bool, bool]:
        return words.names_labels(column.name), words.plainly_positive(column.labels) is not None

    found = []
    for alike in groups.values():
        sides = {words.plainly_positive(column.labels) for column in alike} - {None}
        same = len(sides) < 2 and all(np.array_equal(column.codes, alike[0].codes) for column in alike[1:])
        found += [max(alike, key=merit)] if same else alike
    return found
