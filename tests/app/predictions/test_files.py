"""Files as people save them. tests/data/inputs/README.md gives the answers for the files there."""

import hashlib
import io
import math
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from figurebook.app.predictions import DataError, TooLarge, choose, limits, read_file, read_pasted, read_table
from figurebook.core.empirical_roc import empirical_roc
from figurebook.figures import reliability_data

INPUTS = Path(__file__).parents[2] / "data" / "inputs"
LABELS, SCORES = [1, 0, 1, 1, 0, 0], [0.9, 0.7, 0.6, 0.35, 0.3, 0.1]
ROWS = list(zip(LABELS, SCORES, strict=True))


def lines(row="{y},{s}", words=("0", "1")):
    return "".join(row.format(y=words[y], s=s, c=str(s).replace(".", ","), i=i) + "\n" for i, (y, s) in enumerate(ROWS))


CLEAN = "label,score\n" + lines()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def read(data, **choices):
    return choose(read_pasted(data) if isinstance(data, str) else read_table("file", data), **choices)


def sample(name, **choices):
    return choose(read_file(INPUTS / name), **choices).predictions


def roc(predictions):
    return empirical_roc(predictions.outcomes, *predictions.scores.values())


def assert_clean(predictions):
    assert predictions.outcomes.tolist() == LABELS
    assert [column.tolist() for column in predictions.scores.values()] == [SCORES]


def calibration(predictions):
    figure = reliability_data.figure_for(predictions)
    return figure.compute(figure.inputs(bins=10)).chosen.measured


@pytest.mark.parametrize(
    ("name", "positive"),
    [
        ("clean.csv", None),
        ("pandas-index.csv", None),
        ("european-excel.csv", None),
        ("words-and-percent.tsv", None),
        ("cats-and-dogs.csv", "cat"),
    ],
)
def test_files_that_equal_clean(name, positive):
    predictions = sample(name, positive=positive)
    assert_clean(predictions)
    assert roc(predictions).auc == 7 / 9
    assert calibration(predictions).scores.brier == pytest.approx(0.197083, abs=5e-7)


@pytest.mark.parametrize(
    ("name", "auc"),
    [
        ("tiny-gap.csv", 1),
        ("tie-across-classes.csv", 0.375),
        ("worse-than-chance.csv", 0.25),
        ("infinite-score.csv", 0.75),
    ],
)
def test_auc(name, auc):
    assert roc(sample(name)).auc == auc


def test_files_with_other_answers():
    with pytest.raises(DataError, match="row 3, column “score” is empty"):
        sample("missing-score.csv")
    with pytest.raises(DataError, match=r"Which label .* is positive"):
        sample("cats-and-dogs.csv")
    with pytest.raises(ValueError, match="needs probabilities"):
        calibration(sample("tie-across-classes.csv"))
    curve = roc(sample("no-positives.csv"))
    assert math.isnan(curve.auc) and math.isnan(curve.average_precision)
    certain = calibration(sample("certain-and-wrong.csv"))
    assert (certain.bins.ece, certain.scores.log_loss) == (pytest.approx(0.475), math.inf)


FORMS = {
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1251": ("Метка;Оценка\n" + lines("{y};{c}")).encode("cp1251"),
    "blank rows": "\n\n" + CLEAN.replace("0,0.7\n", "0,0.7\n  \n,\n") + ",\n\n",
    "code fence": f"```csv\n{CLEAN}```",
    "markdown": "| label | score |\n|---|:-:|\n" + lines("| {y} | {s} |"),
    "title": "My report,\n,\n" + CLEAN,
    "metadata": "# Exported: today, by me\nThreshold,0.5\nRows,6\n" + CLEAN,
    "two headers": "Values,Values\na,b\n" + lines(),
    "units": "label,score\n,-\n" + lines(),
    "total": "label,score\n" + lines(words=("no", "yes")) + "Total,2.95\n",
    "declared separator": "sep=;\nlabel;score\n" + lines("{y};{s}"),
    "no header": lines(),
    "no header, with words": lines("{s},{y}", ("no", "yes")),
    "no header, with decimal commas": lines("{y};{c}"),
    "quoted decimal commas": "label,score\n" + lines('{y},"{c}"'),
    "padded": "label , score \n" + lines(" {y} , {s} ,"),
    "space before a quote": "label, note, score\n" + lines('{y}, "a, b", {s}'),
    "inches": "label\tsize\tscore\n" + lines('{y}\t{i}" nail\t{s}'),
    "line ends in quotes": "label,note,score\n" + lines('{y},"a;\n""b"",\tc",{s}'),
    "savetxt": "# label score\n" + lines("{y}.000e+00 {s:.18e}"),
    "printed frame": "   label  score\n" + lines("{i}      {y}   {s}"),
    "R's write.csv": '"","y","p"\n' + lines('"{i}",{y},{s}', ("FALSE", "TRUE")),
    "R's write.table": '"y"\t"p"\n' + lines('"{i}"\t{y}\t{s}'),
    "pandas' numbered columns": "0,1\n" + lines("{y}.0,{s}"),
    "index on the right": "score,label,\n" + lines("{s},{y},{i}"),
    "signs": "y,s\n" + lines(words=("−1", "+1")),
    "German booleans": "krank;Wert\n" + lines("{y};{c}", ("FALSCH", "WAHR")),
    "a label that heads its column": "yes,s\n" + lines(words=("no", "yes")),
    "full-width digits": CLEAN.replace("0.9", "０．９"),
    "some percentages": CLEAN.replace("0.35", "35\xa0%"),
    "workbook": workbook(data=[("label", "score"), *ROWS]),
    "workbook of text": workbook(data=[("label", "score"), *((bool(y), f" {s}") for y, s in ROWS)]),
    "workbook with notes": workbook(
        notes=[["About"], ["Made by", "me"]], data=[[], [None, "y", "p"], *([None, *row] for row in ROWS)], empty=[]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_equal_clean(form):
    assert_clean(read(FORMS[form]).predictions)


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "header is row 3"),
        ("units", "Row 2"),
        ("total", "Row 8"),
        ("blank rows", "2 blank"),
        ("no header", "no header"),
        ("workbook with notes", "“notes”"),
    ],
)
def test_what_is_left_out_is_noted(form, note):
    assert note in " ".join(read(FORMS[form]).notes)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("label", ["é", "±", "bénin", "größer €", "Ærø ½ µ°"])
def test_accents_survive(encoding, label):
    predictions = read(("état,probabilité\n" + lines(words=("x", label))).encode(encoding), positive=label).predictions
    assert (list(predictions.scores), predictions.positive_label) == (["probabilité"], label)


LONG = "label,score\n" + lines() * 400


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.replace("0.9", "n/a"), "row 2, column “score” holds “n/a”"),
        (CLEAN.replace("0.6", "NaN"), "row 4, column “score” holds “NaN”"),
        (CLEAN.replace("1,0.9", "cat,about 0.9"), "row 2, column “label” holds “cat”"),
        (CLEAN.replace("1,0.9", "1"), "row 2, column “score” is empty"),
        (CLEAN.replace("1,0.9", ",0.9"), "row 2, column “label” is empty"),
        (lines().replace("1,0.9", "1,"), "row 1, column “column 2” is empty"),
        (lines(words=("no", "yes")).replace("0.9", "n/a"), "row 1, column “column 2”"),
        ("\n\n" + CLEAN.replace("0,0.3", "\n2,0.3"), "row 9, column “label” holds “2”"),
        (CLEAN + CLEAN, "row 8, column “label” holds “label”"),
        (CLEAN.replace("0.35", "0,35"), "row 5, column 3 holds “35”"),
        ("label,score\n" + lines("{y},{c}"), "row 2, column 3 holds “9”"),
        (LONG + "1,0,9\n", "row 2,402, column 3"),
        (LONG + "1,oops\n", "row 2,402, column “score”"),
        (CLEAN.replace("0.35", '"0,35"'), "row 5.*decimal mark differs"),
        ("y;s\n1;1.234\n0;987\n", "row 2.*thousands"),
        ("y\ts\n1\t1,234\n0\t987\n", "row 2.*thousands"),
        ("y,s\n1,90%\n0,70\n", "row 3.*no % sign"),
        ("y,s,note\n" + lines("{y},{s},x").replace("0.6,x", '0.6,"x'), "Row 4 has a quotation mark"),
        ("y,a,b\n" + lines("{y},{s},{s}").replace("0.6\n", "\n"), "row 4, column “b” is empty"),
        ("label,score\n" + lines("{y},"), "row 2, column “score” is empty"),
        (workbook(data=[[], [], [None, "y", "p"], [None, 1, 0.5], [None, 0, "#DIV/0!"]]), "row 5, column “p”.*#DIV/0!"),
        ("label,score\n", "no rows of data"),
        ("label\n1\n0\n", "only one column"),
        (b"\xef\xbb\xbf", "empty"),
        (b"", "empty"),
        (workbook(data=[]), "empty"),
        (FORMS["workbook"][:900], "damaged"),
        (FORMS["workbook"][:-3] + b"\xf9\0\0", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old .xls"),
        (bytes(range(256)) * 9, "not a table"),
        ('[{"y": 1, "s": 0.5}]', "JSON"),
    ],
    ids=lambda value: str(value)[-24:] if isinstance(value, str) else "bytes",
)
def test_faults_are_named(data, message):
    with pytest.raises(DataError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ('y,s\n1,"1,234.5"\n0,7\n', [1234.5, 7]),
        ("y;s\n1;1.234,5\n0;1 000\n", [1234.5, 1000]),
        ("y;s\n1;1,234\n0;0,987\n", [1.234, 0.987]),
        ("y,s\n1,1.234\n0,−∞\n", [1.234, -math.inf]),
        ("y,s\n0,1\n1,5\n1,3\n", [1, 5, 3]),
        ("0,1\n1,5\n1,3\n", [1, 5, 3]),
    ],
)
def test_numbers(text, scores):
    assert [column.tolist() for column in read(text).predictions.scores.values()] == [scores]


@given(st.lists(st.tuples(st.integers(0, 1), st.floats(allow_nan=False)), min_size=1), st.sampled_from(",\t| "))
def test_every_double_comes_back_exactly(rows, separator):
    predictions = read("".join(f"{y}{separator}{s}\n" for y, s in [("label", "score"), *rows])).predictions
    assert list(zip(predictions.outcomes, predictions.scores["score"], strict=True)) == rows


@given(st.lists(st.sampled_from([*',,;\t|\n\n\n\r" 001-%#.a', "0.5", "label", "score", "yes", "nan", "inf", "Total"])))
def test_any_text_gives_predictions_or_a_message(pieces):
    try:
        predictions = read("".join(pieces)).predictions
    except DataError as error:
        assert str(error).endswith(".")
    else:
        assert all(
            len(column) == predictions.rows and not np.isnan(column).any() for column in predictions.scores.values()
        )


@pytest.mark.parametrize("data", [LONG.encode(), FORMS["workbook"]], ids=["text", "workbook"])
def test_progress_rises_from_0_to_1(data):
    shares = []
    table = read_table("file", data, shares.append)
    assert shares == sorted(set(shares)) and (shares[0], shares[-1]) == (0, 1) and len(shares) > 3
    assert (table.sha256, table.size) == (hashlib.sha256(data).hexdigest(), len(data))


def test_limits(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(TooLarge, match="100 MB"):
        read_file(tmp_path / "large.csv")
    with pytest.raises(TooLarge, match="limit is 5,000,000"):
        read(b"1,1\n" * 5_001_000)
    with pytest.raises(TooLarge, match="1,001 columns"):
        read("1," * 1000 + "1")
    with pytest.raises(TooLarge, match="cells"):
        read("1," * 999 + "\n1" * 30_000)


def test_the_row_limit_counts_rows_of_data(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    assert_clean(read(FORMS["title"]).predictions)
    with pytest.raises(TooLarge, match="7 rows"):
        read(CLEAN + "1,0.5")


@pytest.mark.parametrize(("claimed", "message"), [(limits.MAX_UNPACKED_BYTES, "unpacks to 300 MB"), (10, "damaged")])
def test_a_workbook_is_measured_before_it_is_unpacked(claimed, message):
    file = io.BytesIO(FORMS["workbook"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(1000))
        archive.getinfo("padding").file_size = claimed
    with pytest.raises(DataError, match=message):
        read(file.getvalue())


@pytest.mark.parametrize("corner", ["XFD1048576", "CA1000000"])
def test_a_stray_cell_far_from_the_table(corner):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[corner] = 1
    book.save(file)
    with pytest.raises(TooLarge, match="stray cell"):
        read(file.getvalue())
