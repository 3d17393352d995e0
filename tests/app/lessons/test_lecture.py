import json
import re
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from figurebook.app.lessons.lecture import Lecture, Step, open_lecture, read_lecture, shipped_lectures, write_lecture
from figurebook.app.pages.controls import stop_texts
from figurebook.app.state.view import read_view, view_query
from figurebook.figures import SLUGS, load
from figurebook.figures.inputs import Text, declared

FROZEN = Path(__file__).parents[2] / "data" / "lecture-v1.toml"
START = 'version = 1\n[[step]]\nfigure = "roc"\n'


def test_a_version_1_file_keeps_its_meaning():
    assert open_lecture(str(FROZEN)) == Lecture(
        "Tests, thresholds and “surprise”",
        (
            Step(
                "base-rate",
                "How many of those who test positive are ill?",
                "prevalence=0.001&results=%2B-&condition_label=tr%C3%A8s+malade&hide=1",
            ),
            Step(
                "roc",
                "Two lines,\nwith <b>no markup</b>.",
                "separation=2&prevalence=0.5&log_axis=1"
                "&controls=threshold,prevalence&charts=roc,precision&pin=separation%3D0.5",
            ),
            Step("kl-fits", "", "means=-2,2.5&controls=none&pin=default"),
            Step("sigmoid", "", ""),
        ),
    )


def test_a_file_saved_by_notepad_reads_the_same():
    assert read_lecture(b"\xef\xbb\xbf" + FROZEN.read_bytes().replace(b"\n", b"\r\n")) == open_lecture(str(FROZEN))


def test_real_lectures_survive_saving():
    for lecture in [open_lecture(str(FROZEN)), *map(open_lecture, shipped_lectures())]:
        assert read_lecture(write_lecture(lecture).encode()) == lecture


@st.composite
def steps(draw):
    figure = load(draw(st.sampled_from(SLUGS)))
    kinds = declared(figure.inputs)

    def texts():
        names = draw(st.lists(st.sampled_from(list(kinds)), max_size=3))
        return {
            name: draw(st.text() if isinstance(kinds[name], Text) else st.sampled_from(stop_texts(kinds[name]) or "01"))
            for name in names
        }

    options = draw(st.sampled_from([{}, {"hide": "1"}, {"controls": "none"}, {"charts": figure.cover}]))
    pin = {"pin": view_query(read_view(figure, texts()))} if draw(st.booleans()) else {}
    caption = draw(st.text() | st.just('[step]\n"""\\'))
    return Step(figure.slug, caption, view_query(read_view(figure, texts() | options | pin)))


@settings(max_examples=30)
@given(st.builds(Lecture, st.text(), st.lists(steps(), min_size=1, max_size=2).map(tuple)))
def test_any_lecture_survives_saving(lecture):
    assert read_lecture(write_lecture(lecture).encode()) == lecture


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (START.removeprefix("version = 1"), "version: the file must start with the line version = 1."),
        (START.replace("1", "true"), "version: the file must start"),
        (START.replace("1", "2"), "this file is version 2, and this figurebook reads 1. Upgrade"),
        ("version = 1", "step: a lecture needs from 1 to 200 steps"),
        (START.replace("[[step]]", "[step]"), "each starting with [[step]]"),
        (START + '[[step]]\nfigure = "roc"\n' * 200, "from 1 to 200 steps"),
        ("titel = 'x'\n" + START, "titel: a lecture's fields are"),
        (START.replace("roc", "rock"), "step 1, figure: There is no figure 'rock'. The figures are base-rate, "),
        (START + "separation = 2", "step 1, separation: a step's fields are figure, "),
        (START + "hide = 'yes'", "step 1, hide: it must be true or false."),
        (START + "preset = 'x'", "step 1, preset: preset cannot be 'x'"),
        (START + "charts = ['pie']", "step 1, charts cannot be 'pie'"),
        (START + "controls = [1]", "step 1, controls: each name must be in quotes."),
        (START + "inputs.spread = nan", "step 1, inputs: spread cannot be 'nan'"),
        (START + "inputs.spread.2 = 1", "step 1, inputs: spread must be a number"),
        (START + "inputs.spread = 0x" + "f" * 5000, "step 1, inputs: spread must be a number"),
        (START + "pin.sprad = 1", "step 1, pin: roc has no input 'sprad'. Did you mean spread?"),
        (START + "caption = oops", "is not valid TOML: Invalid value (at line 4, column 11)."),
        ("a = " + "[" * 5000, "is not valid TOML"),
        ("""a. "b" .'c'.""" * 1000 + "d = 1", "more than 50 dotted parts"),
        (START.encode("utf-16"), "is not UTF-8 text"),
        ("#" * 1_000_001, "is larger than 1 MB"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_mistake_is_named_with_its_step_and_field(content, message):
    with pytest.raises(ValueError, match=f"^talk.toml.*{re.escape(message)}"):
        read_lecture(content if isinstance(content, bytes) else content.encode(), "talk.toml")


def test_every_faulty_step_is_reported_at_start_up(run):
    Path("talk.toml").write_text(START + 'hide = 1\n[[step]]\nfigure = "roc"\n[[step]]\nfigure = "x"\n')
    assert re.findall(r"talk.toml, step (\d), (\w+)", run("serve", "--lecture", "talk.toml").refusal) == [
        ("1", "hide"),
        ("3", "figure"),
    ]
    assert ", ".join(shipped_lectures()) in run("serve", "--lecture", "absent.toml").refusal


NAMES = st.sampled_from(["separation", "spread", "log_axis", "preset", "roc", "balanced", "none", "pin", ""])
VALUES = st.recursive(
    NAMES | st.text() | st.integers() | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=4,
)
FIELDS = st.sampled_from(["figure", "caption", "preset", "hide", "controls", "charts", "inputs", "pin"])
TABLES = st.dictionaries(FIELDS, VALUES, max_size=2).map(lambda fields: {"figure": "roc"} | fields)
DOCUMENTS = st.lists(TABLES | VALUES, max_size=2).map(lambda tables: tomli_w.dumps({"version": 1, "step": tables}))
DAMAGED = st.builds(
    lambda at, cut, new: FROZEN.read_bytes()[:at] + new + FROZEN.read_bytes()[at + cut :],
    st.integers(0, FROZEN.stat().st_size),
    st.integers(0, 12),
    st.binary(max_size=3),
)


def test_any_file_is_opened_or_refused_in_words(visitor):
    @settings(max_examples=150)
    @given(DOCUMENTS.map(str.encode) | DAMAGED)
    def check(content):
        opened = visitor.ask("POST", "/lecture/open", content)
        if opened.status == 400:
            assert opened.json["error"].startswith("The file")
        else:
            saved = visitor.ask("POST", "/lecture/save", opened.body)
            assert read_lecture(saved.body) == read_lecture(content)

    check()


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        ([], "This is not a list of lecture steps."),
        ({"title": "", "steps": [{}]}, "This is not a list of lecture steps."),
        ({"title": "", "steps": []}, "A lecture needs from 1 to 200 steps."),
        (
            {"title": "", "steps": [{"figure": "roc", "caption": "", "query": "spread=x"}]},
            "Step 1 cannot be saved. spread",
        ),
    ],
)
def test_what_could_not_be_opened_is_not_saved(visitor, draft, message):
    reply = visitor.ask("POST", "/lecture/save", json.dumps(draft))
    assert (reply.status, reply.json["error"][: len(message)]) == (400, message)


def test_a_lecture_exports_to_a_folder_and_overwrites_only_a_lecture(run):
    for _ in range(2):
        assert run("export-lecture", FROZEN, "-o", "out/my talk", "--steps", 2).status == 0
    folder = Path("out/my talk")
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert "<b>no markup" not in page
    linked = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert linked
    assert all((folder / name).is_file() for name in linked)
    assert sorted(path.name for path in folder.glob("scripts/*.js")) == [f"step-{number}.js" for number in (1, 2, 3, 4)]

    Path("index.html").write_text("My home page")
    assert "is not a lecture" in run("export-lecture", FROZEN, "-o", ".").refusal
    assert Path("index.html").read_text() == "My home page"
    assert "--steps cannot be 1" in run("export-lecture", FROZEN, "-o", "other", "--steps", 1).refusal
    assert not Path("other").exists()
