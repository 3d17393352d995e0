"""Version 1 lecture files, which are TOML: a title and a list of steps."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from figurebook.app.lessons.fields import DEEP_KEY
from figurebook.app.lessons.figure_blocks import is_plain
from figurebook.app.lessons.reading import MOST_BYTES
from figurebook.app.lessons.steps import MOST_STEPS, Draft, Step
from figurebook.app.state.inputs import StateError, join_query, read_state, write_values
from figurebook.app.state.view import LISTS, TEXTS, read_pin, read_view, view_query
from figurebook.figures import load

VERSION = 1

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
            if not all(map(is_plain, entry if isinstance(entry, list) else [entry])):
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


def read_toml_lecture(content: bytes, source: str) -> Draft:
    """Raises `ValueError` with a line for each mistake, naming its step and field."""
    if len(content) > MOST_BYTES:
        raise ValueError(f"{source} is larger than {MOST_BYTES // 10**6} MB, the limit for a lecture file.")
    if DEEP_KEY.search(content.decode(errors="replace")):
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
    return Draft(document.get("title", ""), tuple(steps))
