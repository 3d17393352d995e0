"""Which columns and which label are chosen, and when the user is asked."""

import io
import json

import openpyxl
import pytest

from figurebook.app.predictions import DataError, Question, choose, read_example, read_pasted, read_table

COLUMNS = {
    "y": [1, 0, 1, 1, 0, 0],
    "flag": [1, 1, 0, 1, 0, 0],
    "pet": ["cat", "dog", "cat", "cat", "dog", "dog"],
    "p": [0.9, 0.7, 0.6, 0.35, 0.3, 0.1],
    "not_p": [0.1, 0.3, 0.4, 0.65, 0.7, 0.9],
    "q": [0.8, 0.55, 0.95, 0.6, 0.5, 0.7],
    "real": [51, 38, 67, -4.5, 29, 44],
    "count": [1, 2, 3, 4, 5, 6],
    "shuffled": [40, 7, 19, 3, 88, 12],
    "three": [0, 1, 2, 0, 1, 2],
    "same": ["test"] * 6,
}


def table(spec):
    """From "name=kind,…", where a kind is one of COLUMNS."""
    names, kinds = zip(*(entry.split("=") for entry in spec.split(",")), strict=True)
    rows = [names, *zip(*(COLUMNS[kind] for kind in kinds), strict=True)]
    return read_pasted("\n".join(",".join(map(str, row)) for row in rows))


@pytest.mark.parametrize(
    ("spec", "label", "scores"),
    [
        ("a=p,b=y", "b", ["a"]),
        ("ill=y,forest=p,boosting=q", "ill", ["forest", "boosting"]),
        ("id=shuffled,y_true=y,y_pred=flag,y_prob=p", "y_true", ["y_prob"]),
        ("=shuffled,ill=y,marker=real", "ill", ["marker"]),
        ("case=count,split=same,ill=y,marker=real", "ill", ["marker"]),
        ("sex=flag,Outcome=y,age=real,riskScore=p", "Outcome", ["riskScore"]),
        ("label=y,score=count", "label", ["score"]),
        ("ill=y,predicted=flag", "ill", ["predicted"]),
        ("label=y,prob_0=not_p,prob_1=p", "label", ["prob_1"]),
        ("label=y,0=not_p,1=p", "label", ["1"]),
        ("label=y,score=p,weight=q", "label", ["score"]),
        ("label=y,score=p,score=q", "label", ["score", "score (column 3)"]),
        ("label=y,<b>=p", "label", ["<b>"]),
    ],
)
def test_one_sensible_reading(spec, label, scores):
    selection = choose(table(spec))
    assert (selection.label, list(selection.predictions.scores)) == (label, scores)
    assert selection.predictions.outcomes.tolist() == COLUMNS["y"]


@pytest.mark.parametrize(
    ("spec", "setting", "options"),
    [
        ("animal=pet,score=p", "positive", ("cat", "dog")),
        ("smoker=flag,ill=y,score=p", "label", ("smoker", "ill")),
        ("y_pred=flag,y_prob=p", "label", ("y_pred",)),
        ("label=three,smoker=flag,score=p", "label", ("smoker",)),
        ("label=y,age=real,forest=p", "scores", ("age", "forest")),
        ("label=y,a=p,b=not_p", "scores", ("a", "b")),
        ("label=y," + ",".join(f"{name}=p" for name in "abcdefg"), "scores", tuple("abcdefg")),
    ],
)
def test_several_readings_bring_a_question_that_any_option_answers(spec, setting, options):
    source = table(spec)
    with pytest.raises(Question) as asked:
        choose(source)
    assert (asked.value.setting, asked.value.options) == (setting, options)
    for option in options:
        answer = [option] if setting == "scores" else option
        assert choose(source, **{setting: answer}).summary()[setting] == answer


def test_the_choice_can_change_without_reading_again():
    source = table("animal=pet,p_cat=p,p_dog=not_p")
    cats, dogs = choose(source, positive="CAT"), choose(source, positive="dog", logits=True)
    assert (list(cats.predictions.scores), list(dogs.predictions.scores)) == (["p_cat"], ["p_dog"])
    assert (cats.predictions.outcomes != dogs.predictions.outcomes).all()
    assert dogs.predictions.logits and dogs.predictions.scores["p_dog"].tolist() == COLUMNS["not_p"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"label": "z"}, "“z” is not a column. The columns are “y”, “p”, “pet”"),
        ({"positive": "2"}, "The labels are “1”, “0”"),
        ({"label": "y", "scores": ["y"]}, "both"),
        ({"scores": ["pet"]}, "row 2, column “pet” holds “cat”"),
        ({"label": "p"}, "row 4, column “p” holds “0.6”"),
    ],
)
def test_bad_choices(choices, message):
    with pytest.raises(DataError, match=message):
        choose(table("y=y,p=p,pet=pet"), **choices)


def test_two_sheets_of_predictions():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title in ("train", "test"):
        sheet = book.create_sheet(title)
        for row in [("y", "p"), (1, len(title) / 10), (0, 0.1)]:
            sheet.append(row)
    book.save(file)
    source = read_table("both.xlsx", file.getvalue())
    with pytest.raises(Question) as asked:
        choose(source)
    assert (asked.value.setting, asked.value.options) == ("sheet", ("train", "test"))
    assert choose(source, sheet="test").predictions.scores["p"].tolist() == [0.4, 0.1]


def test_traps_get_a_note():
    notes = " ".join(choose(table("label=y,confidence=q,weight=p")).notes)
    assert "never below 0.5" in notes and "not weighted" in notes and "Not used: “weight”" in notes


def test_the_example_reports_itself():
    selection = choose(read_example())
    summary = json.loads(json.dumps(selection.summary()))
    assert [summary[key] for key in ("rows", "positives", "negatives")] == [569, 212, 357]
    assert summary["memory_bytes"] == 569 * (8 + 8 + 1 + 1)
    assert selection.describe() == (
        "breast-cancer.csv: 569 rows. Labels from “malignant”: 212 “yes” (positive) and 357 “no”. "
        "Scores from “logistic”, “naive Bayes”."
    )
