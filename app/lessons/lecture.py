"""Lecture files: a title and a list of captioned states, as versioned TOML."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from figurebook.app.state.inputs import State, StateError, join_query, read_state, split_query, write_values
from figurebook.app.state.view import LISTS, TEXTS, View, read_pin, read_view, view_query
from figurebook.figures import load

VERSION = 1
MOST_STEPS = 200
MOST_BYTES = 1_000_000
SHIPPED = Path(__file__).parent / "shipped"

_DEEP_KEY = re.compile(rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")
"""tomllib's memory grows with the square of the number of parts in a dotted key."""

_FIELDS: dict[str, tuple[type, str]] = {
    "figure": (str, "a figure's slug, in quotes"),
    "caption": (str, "text, in quotes"),
    "preset": (str, "a preset's name, in quotes"),
    "hide": (bool, "true or false"),
    "bare": (bool, "true or false"),
    **dict.fromkeys(LISTS, (list, "a list of names")),
    **dict.fromkeys(TEXTS, (str, "text, in quotes")),
    "inputs": (dict, "a table of inputs"),
    "pin": (dict, "a table of inputs"),
}


@dataclass(frozen=True)
class Step:
    figure: str
    caption: str
    query: str
    """The state and its view options, as in a link."""

    def view(self, **options: str) -> View:
        return read_view(load(self.figure), split_query(self.query) | options).checked()


@dataclass(frozen=True)
class Lecture:
    title: str
    steps: tuple[Step, ...]


def _is_plain(value: object) -> bool:
    return isinstance(value, str | float) or (isinstance(value, int) and value.bit_length() <= 64)


def _read_step(table: object) -> Step:
    """Raises `StateError` with problems that each start with their field."""
    if not isinstance(table, dict):
        raise StateError(["it must be a table that starts with [[step]]."])
    for name, value in table.items():
        if name not in _FIELDS:
            raise StateError([f"{name[:60]}: a step's fields are {', '.join(_FIELDS)}. Put values under inputs."])
        if not isinstance(value, _FIELDS[name][0]):
            raise StateError([f"{name}: it must be {_FIELDS[name][1]}."])
        if isinstance(value, list) and not all(isinstance(entry, str) for entry in value):
            raise StateError([f"{name}: each name must be in quotes."])
        for key, entry in value.items() if isinstance(value, dict) else ():
            if not all(map(_is_plain, entry if isinstance(entry, list) else [entry])):
                raise StateError([f"{name}: {key[:60]} must be a number, a list of numbers, text, true or false."])
    try:
        figure = load(table.get("figure", ""))
    except ValueError as error:
        raise StateError([f"figure: {error}"]) from None
    preset = {"preset": table["preset"]} if "preset" in table else {}
    state = read_state(figure, write_values(preset | table.get("inputs", {})))
    problems = [f"{'preset' if text.startswith('preset') else 'inputs'}: {text}" for text in state.problems]
    options = write_values({name: table[name] for name in ("hide", "bare", *LISTS, *TEXTS) if name in table})
    if "pin" in table:
        pin = read_pin(figure, join_query(write_values(table["pin"])))
        problems += [f"pin: {text}" for text in pin.problems]
        options["pin"] = pin.query()
    view = read_view(figure, state.changed() | options)
    if problems or view.problems:
        raise StateError([*problems, *view.problems])
    return Step(figure.slug, table.get("caption", ""), view_query(view))


def _problems_of_the_whole(document: Mapping[str, Any]) -> Iterator[str]:
    version, steps = document.get("version"), document.get("step")
    if type(version) is not int or not 1 <= version < 1000:
        yield f"version: the file must start with the line version = {VERSION}."
    elif version > VERSION:
        yield f"version: this file is version {version}, and this figurebook reads {VERSION}. Upgrade figurebook."
    for name in sorted(document.keys() - {"version", "title", "step"}):
        yield f"{name[:60]}: a lecture's fields are version, title and [[step]]."
    if not isinstance(document.get("title", ""), str):
        yield "title: it must be text, in quotes."
    if not isinstance(steps, list) or not 1 <= len(steps) <= MOST_STEPS:
        yield f"step: a lecture needs from 1 to {MOST_STEPS} steps, each starting with [[step]]."


def read_lecture(content: bytes, source: str = "The lecture") -> Lecture:
    """Raises `ValueError` with a line for each mistake, naming its step and field."""
    if len(content) > MOST_BYTES:
        raise ValueError(f"{source} is larger than {MOST_BYTES // 10**6} MB, the limit for a lecture file.")
    if _DEEP_KEY.search(content):
        raise ValueError(f"{source} has a name with more than 50 dotted parts.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{source} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{source} is not valid TOML: {error}.") from None
    problems = [f"{source}, {problem}" for problem in _problems_of_the_whole(document)]
    steps = []
    for number, table in enumerate([] if problems else document["step"], 1):
        try:
            steps.append(_read_step(table))
        except StateError as error:
            problems.append(f"{source}, step {number}, {error}")
    if problems:
        raise ValueError("\n".join(problems))
    return Lecture(document.get("title", ""), tuple(steps))


@cache
def shipped_lectures() -> dict[str, Lecture]:
    return {path.stem: read_lecture(path.read_bytes()) for path in sorted(SHIPPED.glob("*.toml"), reverse=True)}


def open_lecture(name: str) -> Lecture:
    """A lecture from a file, or one that ships with figurebook."""
    if not Path(name).is_file() and name in shipped_lectures():
        return shipped_lectures()[name]
    if not Path(name).exists():
        raise ValueError(f"There is no file {name}. The shipped lectures are {', '.join(shipped_lectures())}.")
    with Path(name).open("rb") as file:
        return read_lecture(file.read(MOST_BYTES + 1), name)


def _values(state: State) -> dict[str, object]:
    return {name: getattr(state.inputs, name) for name in state.changed()}


def _step_table(number: int, step: Step) -> dict[str, object]:
    try:
        view = step.view()
    except ValueError as error:
        raise ValueError(f"Step {number} cannot be saved. {error}") from None
    table: dict[str, object] = {"figure": step.figure, "caption": step.caption}
    for name in filter(view.options.__contains__, ("hide", "bare", *LISTS, *TEXTS)):
        text = view.options[name]
        table[name] = text.split(",") if name in LISTS else text if name in TEXTS else True
    if view.state.changed():
        table["inputs"] = _values(view.state)
    if view.pin:
        table["pin"] = _values(view.pin) | ({"hide": True} if view.pin.unrevealed else {})
    return table


def write_lecture(lecture: Lecture) -> str:
    """Raises `ValueError` for a lecture that could not be opened again."""
    if not 1 <= len(lecture.steps) <= MOST_STEPS:
        raise ValueError(f"A lecture needs from 1 to {MOST_STEPS} steps.")
    # Each step is written alone, since tomli-w would fold short ones into a form that is harder to edit.
    head = tomli_w.dumps({"version": VERSION, "title": lecture.title})
    tables = (tomli_w.dumps({"step": _step_table(*numbered)}) for numbered in enumerate(lecture.steps, 1))
    return "\n".join([head, *(table.replace("[step]", "[[step]]", 1) for table in tables)])
