"""Which columns hold the models' scores."""

from collections.abc import Sequence

import numpy as np

from figurebook.app.predictions import words
from figurebook.app.predictions.columns import Column
from figurebook.app.predictions.errors import DataError, Question, listed, quoted
from figurebook.app.predictions.limits import MAX_MODELS
from figurebook.app.predictions.rules import evidence
from figurebook.app.predictions.rules.families import Family, families
from figurebook.app.predictions.rules.truth import is_prediction

Model = Column | Family


def columns_of(model: Model) -> tuple[Column, ...]:
    return model.columns if isinstance(model, Family) else (model,)


def grouped(columns: Sequence[Column], truth: Column, labels: Sequence[str]) -> list[Model]:
    """The columns in their order, with each family as one."""
    family_of = {column: family for family in families(columns, truth, labels) for column in family.columns}
    return list(dict.fromkeys(family_of.get(column, column) for column in columns))


def own_scores(columns: Sequence[Column], truth: Column) -> list[Column]:
    """Named after the labels: beside `toxic` and `insult`, `toxic_prob` belongs to the first alone."""
    own = words.subject(truth.name)
    targets = [
        words.subject(column.name) for column in columns if len(column.labels) == 2 and not is_prediction(column)
    ]
    scores = {
        column: words.subject(column.name)
        for column in columns
        if evidence.is_graded(column) and words.names_scores(column.name)
    }
    is_shared = any(subject and subject != own and subject in targets for subject in scores.values())
    return [score for score, subject in scores.items() if subject == own] if is_shared and own else []


def likely_models(columns: Sequence[Column], truth: Column, labels: Sequence[str]) -> list[Model]:
    """A faulty column may be among them, so that its fault is reported."""
    candidates = grouped([column for column in columns if _may_hold_scores(column)], truth, labels)
    decisions = [model for model in candidates if isinstance(model, Column) and _is_decision(model, truth)]
    # Flags and predicted labels serve only if there is nothing finer.
    graded = [model for model in candidates if model not in decisions] or (decisions if len(labels) == 2 else [])
    graded = [model for model in graded if not _is_constant(model)] or graded
    chosen = _by_rank(_without_echoes(graded), has_prediction=any(map(is_prediction, decisions)))
    chosen = _surest_first(chosen) or _cut_by(decisions, graded)
    if _displaces_a_better(chosen, graded, truth):
        chosen = []
    chosen = _without_complements(chosen, decisions, truth)
    if len(labels) > 2:
        chosen = [model for model in chosen if isinstance(model, Family)] or chosen

    ranked = sorted(
        graded, key=lambda model: (not _is_named(model), not _holds_probabilities(model), not _is_hinted(model))
    )
    offered = dict.fromkeys([*(column for model in ranked for column in columns_of(model)), *columns])
    options = [
        column.name for column in offered if column.values is not None and (column in ranked or not column.number_fault)
    ]
    loose = [model for model in chosen if isinstance(model, Column)]
    if run := next(evidence.distributions(loose), None):
        both = f"Columns {listed(column.name for column in run)} add up to 1, but their names are not the labels."
        raise Question(
            "scores", f"{both} Which holds the positive class's probability?", [column.name for column in run]
        )
    logits = [column for column in loose if words.names_logits(column.name) and column.values is not None]
    if len(logits) > 1 and len({evidence.favours(column, truth, 0) > 0.5 for column in logits}) > 1:
        advice = "If they are one model's, name each after its label. If not, which is the positive class's?"
        raise Question("scores", f"The logits run in opposite directions. {advice}", [column.name for column in logits])
    if 0 < len(chosen) <= MAX_MODELS:
        return chosen
    if not options:
        titled = [column for column in columns if words.names_scores(column.name)]
        raise DataError(
            " ".join(["No column holds scores.", *[column.number_fault for column in titled or columns][:1]])
        )
    if len(labels) > 2 and not graded:
        raise DataError(f"There are predicted labels, but no scores, for the classes in {quoted(truth.name)}.")
    raise Question("scores", f"Which columns hold the models' scores (at most {MAX_MODELS})?", options)


def may_be_a_faulty_model(column: Column) -> bool:
    """Of a column that is passed over: probabilities with a gap, or nothing at all."""
    is_like = column.is_empty or (evidence.holds_probabilities(column) and evidence.is_graded(column))
    return bool(column.number_fault) and is_like and not words.names_bookkeeping(column.name)


def _by_rank(models: list[Model], has_prediction: bool) -> list[Model]:
    """The one sensible choice, or nothing."""
    named = [model for model in models if _is_named(model)]
    probabilities = [model for model in models if _holds_probabilities(model)]
    unnamed = [model for model in probabilities if model not in named]
    has_features = len(models) > len({*named, *probabilities}) or len(unnamed) >= MAX_MODELS

    hinted = list(filter(_is_hinted, models))

    # Probabilities first. Among features, an unnamed one is a feature too.
    if sure := [model for model in named if model in probabilities]:
        chosen = [model for model in named if model in sure or (isinstance(model, Column) and _is_rival(model, sure))]
        if has_features or any(isinstance(model, Family) for model in sure):
            return chosen
        if any(words.names_probability(column.name) for model in sure for column in columns_of(model)):
            return chosen + [model for model in unnamed if model not in hinted]
        plain = [model for model in chosen if model in hinted]
        return plain + [model for model in models if model in (*chosen, *unnamed) and model not in plain]
    # Other scores, if they are named as a model's and no column of probabilities competes.
    if named:
        return [] if unnamed else named
    # With no such names, the columns must be all of a kind.
    if probabilities and (probabilities == models or all(model in hinted for model in probabilities)):
        return probabilities
    return models if (len(models) == 1 or hinted == models) and (not has_prediction or hinted) else []


def _surest_first(models: list[Model]) -> list[Model]:
    """A bare `score` may be a feature, so it comes after `xgb`. A constant baseline comes last."""
    names = {model: model.name if isinstance(model, Column) else model.stem for model in models}
    sure = [
        model
        for model, name in names.items()
        if _is_named(model) and not words.names_any_score(name) and not words.names_baseline(name)
    ]
    if sure and words.names_any_score(names[models[0]]):
        models = list(dict.fromkeys([*sure, *models]))
    return sorted(models, key=lambda model: isinstance(model, Column) and model.span[0] == model.span[1])


def _displaces_a_better(chosen: Sequence[Model], models: Sequence[Model], truth: Column) -> bool:
    """No chosen column follows the labels, while one that was passed over does, and could be a model's."""
    if not chosen or len(truth.labels) != 2 or len(truth.codes) < evidence.ENOUGH_ROWS:
        return False

    def follows(model: Model) -> bool:
        return any(column.values is not None and evidence.follows(truth, column) for column in columns_of(model))

    rivals = [model for model in models if model not in chosen and (_is_named(model) or _holds_probabilities(model))]
    return bool(rivals) and not any(map(follows, chosen)) and any(map(follows, rivals[: 3 * MAX_MODELS]))


def _without_complements(models: list[Model], decisions: Sequence[Column], truth: Column) -> list[Model]:
    """Of two probabilities that add up to 1, the positive label's, if predictions or the labels' name show which."""
    if (positive := words.plainly_positive(truth.labels)) is None:
        return models
    flags = [
        guess.codes == places.index(positive)
        for guess in filter(is_prediction, decisions)
        if set(places := words.places(guess.labels, truth.labels)) == {0, 1}
    ]

    def is_positives(column: Column) -> bool:
        assert column.values is not None
        is_cut = any(evidence.gap(flag, column.values) >= 0 for flag in flags)
        return is_cut if flags else bool(words.subject(column.name) & words.subject(truth.name))

    for run in list(evidence.distributions([model for model in models if isinstance(model, Column)])):
        own = list(filter(is_positives, run))
        if len(run) == 2 and len(own) == 1 and evidence.favours(own[0], truth, positive) > 0.5:
            models = [model for model in models if model in own or model not in run]
    return models


def _cut_by(decisions: Sequence[Column], models: Sequence[Model]) -> list[Model]:
    """Where names say nothing, the probabilities are a model's if each has its cut beside it."""
    lone = [model for model in models if isinstance(model, Column) and _holds_probabilities(model)]
    could_tell = 0 < len(lone) <= MAX_MODELS and len(evidence.sample(lone[0])) >= evidence.ENOUGH_ROWS
    are_cut = could_tell and all(any(evidence.cut_gap(flag, score) >= 0 for flag in decisions) for score in lone)
    return [*lone] if are_cut and not any(_is_named(model) for model in models) else []


def _is_rival(column: Column, sure: Sequence[Model]) -> bool:
    """`svm_margin` is a model beside `forest_prob`, but `forest_margin` is the same one again."""
    names = [model.stem if isinstance(model, Family) else model.name for model in sure]
    own = {part for part in words.split_name(column.name).split() if words.names_family(part)}
    is_faulty = column.values is None and words.names_probability(column.name)
    return is_faulty or (
        words.names_scores(column.name)
        and bool(own - {part for name in names for part in words.split_name(name).split()})
    )


def _may_hold_scores(column: Column) -> bool:
    if words.names_bookkeeping(column.name) and not (words.names_group(column.name) and not column.is_whole):
        return False
    if column.values is None:
        return column.is_empty and words.names_model(column.name)
    return words.names_scores(column.name) or not evidence.numbers_the_rows(column)


def _is_decision(column: Column, truth: Column) -> bool:
    if column.values is None:
        return False
    is_label = (is_prediction(column) or words.names_labels(column.name)) and evidence.shares_labels(column, truth)
    return is_label or not (evidence.is_graded(column) or (column.number_fault and words.names_scores(column.name)))


def _is_constant(model: Model) -> bool:
    return isinstance(model, Column) and model.span[0] == model.span[1] and not words.names_model(model.name)


def _is_named(model: Model) -> bool:
    return isinstance(model, Family) or words.names_model(model.name)


def _is_hinted(model: Model) -> bool:
    return isinstance(model, Column) and words.names_scores(model.name)


def _holds_probabilities(model: Model) -> bool:
    if isinstance(model, Family):
        return model.holds_probabilities
    return evidence.holds_probabilities(model) and not words.names_logits(model.name)


def _without_echoes(models: Sequence[Model]) -> list[Model]:
    """Without a column that only repeats one of a family's, or the highest probability of another model."""
    probabilities = [model for model in models if _holds_probabilities(model)]
    if len(probabilities) > 3 * MAX_MODELS:
        return list(models)

    def echoes(column: Column, model: Model) -> bool:
        own, parts = evidence.sample(column), [evidence.sample(part) for part in columns_of(model)]
        if isinstance(model, Family):
            return any(np.allclose(own, other, rtol=0, atol=0.0051) for other in [*parts, np.max(parts, axis=0)])
        return bool((parts[0] < 0.49).any()) and np.allclose(
            own, np.maximum(parts[0], 1 - parts[0]), rtol=0, atol=0.0051
        )

    repeated = [
        column
        for column in probabilities
        if isinstance(column, Column) and any(echoes(column, model) for model in probabilities if model is not column)
    ]
    return [model for model in models if model not in repeated]
