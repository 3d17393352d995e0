"""What the words in headers and cells usually mean."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from figurebook.app.predictions.grid import UNSAVED_FORMULA

OPPOSITES = (
    ("1", "0"),
    ("1", "-1"),
    ("true", "false"),
    ("t", "f"),
    ("yes", "no"),
    ("y", "n"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("+", "-"),
    # Spreadsheets save booleans in their own language.
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
    ("verdadeiro", "falso"),
    ("vero", "falso"),
    ("waar", "onwaar"),
    ("ja", "nein"),
    ("oui", "non"),
    ("sí", "no"),
)
"""Pairs of labels of which the first is plainly the positive one."""
_SIDES = {label: label == pair[0] for pair in OPPOSITES for label in pair}

MISSING = frozenset(
    {"", "na", "n/a", "<na>", "nan", "null", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", UNSAVED_FORMULA}
)
TOTALS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})
SPLITS = frozenset({"train", "training", "val", "valid", "validation", "dev", "test", "testing", "holdout", "calib"})

SAS_LEVEL = "_LEVEL_"
"""The column in which PROC LOGISTIC states the label that its probability belongs to."""

_NUMBER = re.compile(r"[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)? ?%?|inf|infinity)", re.ASCII)


def key(text: str) -> str:
    """Equal for spellings of one label: "Yes " and "yes.", or "1", "+1" and "1.0"."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split()).removesuffix(".")
    if _NUMBER.fullmatch(plain) and not plain.endswith("%"):
        return repr(float(plain.replace(",", ".")) + 0.0).removesuffix(".0")
    return plain


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _NUMBER.fullmatch(key(text)))


def bare(label: str) -> str:
    """The key of a label without a tool's prefix: Weka's "2:yes", Hugging Face's "LABEL_1" or caret's "X1"."""
    return key(re.sub(r"^\d+:|^(label|class|x)[ _]?(?=\d+$)|^__label__", "", key(label)).strip("'"))


def is_positive(label: str) -> bool | None:
    """None unless the label is one of the `OPPOSITES`."""
    return _SIDES.get(bare(label))


def plainly_positive(labels: Sequence[str]) -> int | None:
    """The place of the label that needs no asking: `yes` beside `no`, `fraud` beside `not fraud`, or `tested_positive`
    beside `tested_negative`."""
    if len(labels) == 2:
        for place in (0, 1):
            one, other = labels[place], labels[1 - place]
            denial = re.fullmatch(r"(?:not|non|no) ?(.+)", split_name(other))
            named, opposite = split_name(bare(one)), split_name(bare(other))
            is_turned = named != opposite == re.sub(r"\bpositive$", "negative", named)
            if (bare(one), bare(other)) in OPPOSITES or (denial and denial[1] == split_name(one)) or is_turned:
                return place
    return None


def are_a_pipelines(labels: Sequence[str]) -> bool:
    """Spelt as a Hugging Face pipeline spells its predictions."""
    return all(label in ("POSITIVE", "NEGATIVE") or label.startswith("LABEL_") for label in labels)


def places(labels: Sequence[str], among: Sequence[str]) -> list[int | None]:
    """Where each label stands among others, which may spell it another way: `POSITIVE` or `LABEL_1` for `1`."""
    spellings: list[Callable[[str], object]] = [key, bare]
    if len(among) <= 2:
        spellings.append(is_positive)

    def matched(spelt: Callable[[str], object]) -> list[int | None]:
        known = {spelt(label): place for place, label in enumerate(among) if spelt(label) is not None}
        return [known.get(spelt(label)) for label in labels]

    return min(map(matched, spellings), key=lambda found: found.count(None))


def split_name(name: str) -> str:
    """ "yTrue", "y_true" and "Y.true" all become "y true"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", re.sub(r" \(column \d+\)$", "", name))
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def _naming(pattern: str, unless: str = r"(?!)") -> Callable[[str], bool]:
    found, barred = re.compile(pattern), re.compile(unless)
    return lambda name: bool(found.search(words := split_name(name))) and not barred.search(words)


_FILLERS = {"is", "has", "of", "the", "flag", "class", "raw", "mean", "final", "calibrated", "test", "val", "cv"}
_TRUTH = r"y?true|truth|actuals?|obs|observed|gold|gt|groundtruth|reference"
_PROBABILITY = r"p|pr|y?probs?|y?probas?|probabili\w+|wahrscheinlichkeit|概率|phat|pctr|posterior|softmax|sigmoid"
_PREDICTION = r"y?preds?|pr[eé]di[ctk]\w*|vorhersage|预测|y?hat|oof|forecasts?|fitted"
_FAMILY = (
    r"model|classifier|clf|baseline|ensemble|blend|stack\w*|forest|rf|logistic|logreg|lr|glm\w*|svm|svc|bayes|nb|knn"
    r"|tree|\w*boost\w*|xgb|l?gbm|lgb|lightgbm|mlp|nn|cnn|lstm|\w*bert|resnet"
)
_ANY_SCORE = r"^(y |raw |final |calibrated )?(y?scores?|risk|margin|output)( [a-z]| \d+)?$"
_OUTPUT = rf"{_PROBABILITY}|{_PREDICTION}|logits?|logodds|log odds|confidences?|conf|decision"
_SCORE = rf"{_OUTPUT}|y?scores?|risk|odds|margin"
_DIAGNOSTIC = (
    r"loss|errors?|err|resid|residuals?|threshold|cutoff|std|stdp|sd|se|lower|upper|ci|entropy|shap|brier|auc|rank"
    r"|cooksd|^hat$|variance|uncertainty"
)
_ID = r"^(row|no|nr|#|inst #|obs #)$|\b(id|ids|idx|uid|uuid|unnamed)\b|^(row )?(index|number)$|^index level|^rowid$"
_GROUP = (
    r"^(mod[eè]l[eo]?|modello?|模型|m[eé]thode?|m[eé]todo|approach|classifier|algorithm|algo|estimator|learner|config"
    r"|run|experiment|system)( name| type| id)?$"
)

names_truth = _naming(rf"\b({_TRUTH})\b|^y (test|val|valid)$", unless=rf"\b({_SCORE})\b")
names_labels = _naming(
    rf"^y$|^y (test|val|valid)$|\b(labels?|targets?|outcomes?|{_TRUTH})\b", unless=rf"\b({_SCORE})\b"
)
names_only_labels = _naming(r"^((y|labels?|targets?|outcomes?|class|id|name|binary|test|val) ?)+$")
names_prediction = _naming(rf"\b({_PREDICTION}|guess|decision|scored labels?)\b|^argmax$|^top (1|label|class)")
names_scores = _naming(rf"\b({_SCORE})\b")
names_probability = _naming(rf"\b({_PROBABILITY})\b")
names_logits = _naming(r"\b(logits?|logodds|log odds|log ?prob\w*)\b")
names_confidence = _naming(r"\b(conf|confidences?|certainty|max|top)\b|^prediction score$")
names_family = _naming(rf"\b({_FAMILY})\b")
names_model = _naming(
    rf"\b({_OUTPUT}|{_FAMILY})\b|{_ANY_SCORE}", unless=r"\b(true|actual|correct|gold|prior|p val|p value)\b"
)
names_any_score = _naming(_ANY_SCORE)
names_baseline = _naming(r"\bbaseline\b")
names_risk = _naming(r"\brisk\b", unless=rf"\b({_OUTPUT}|scores?)\b")
names_outputs = _naming(rf"^$|\b({_SCORE}|class|label|out|outputs?|distribution|column|[vxz])\b")
names_negation = _naming(r"\b(not|non|no|neg|negative|false)\b")
names_id = _naming(
    rf"{_ID}|^(case|sample|patient|subject|file|filename|image|name)$", unless=rf"\b({_SCORE}|label|target|class)\b"
)
names_group = _naming(rf"{_GROUP}|^wflow id$|^variable$")
names_weights = _naming(
    r"\b((p|s|samp|sample|case|survey|final)?(weights?|wts?|wgts?)|ipw|iptw"
    r"|pesos?|poids|pond[eé]ra\w+|gewicht\w*|waga|vikt|вес|权重|重み)\b|^s?w$",
    unless=rf"\b(kg|g|lbs?|body|birth|molecular|net|gross|{_SCORE})\b",
)
names_counts = _naming(
    r"^(counts?|cnt|n|num|freq|frequency|cases|len|multiplicity|anzahl|effectif|frecuencia"
    r"|(n|num|number of) (rows|obs|cases|samples)|row count)$"
)
hints_at_counts = _naming(r"^(n|num|number) | (counts?|freq|frequency)$")
_names_record = _naming(
    r"\b(k?folds?|seed|resample|repeat|epoch|split|subset|partition)\b|^set$", unless=rf"\b({_SCORE})\b"
)
_names_diagnostic = _naming(rf"\b({_DIAGNOSTIC})\b")


def names_bookkeeping(name: str) -> bool:
    """Neither labels nor scores."""
    kinds = (names_id, names_group, names_weights, names_counts, _names_record, _names_diagnostic)
    return any(names(name) for names in kinds)


def subject(name: str) -> set[str]:
    """What a name is about, beyond its part: `toxic`, in `is_toxic` and in `toxic_prob`."""
    parts = split_name(name).split()
    return {part for part in parts if not (names_scores(part) or names_labels(part) or names_family(part))} - _FILLERS
