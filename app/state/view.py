"""The part of a link that says how to show a state: which controls and charts, the theme, the pin and so on."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from figurebook.app.state.inputs import State, StateError, join_query, read_state, split_query
from figurebook.figures.figure import AnyFigure, Rows
from figurebook.figures.inputs import InputError, declared

VIEW_NAMES = ("controls", "charts", "theme", "present", "hide", "pin")
THEMES = ("auto", "light", "dark")
PINNED_DEFAULTS = "default"
"""The value of `pin` when no pinned input differs from its default."""


@dataclass(frozen=True)
class View:
    state: State
    pin: State | None
    controls: tuple[str, ...]
    rows: Rows
    options: Mapping[str, str]
    """The valid view parameters, as text."""
    problems: tuple[str, ...]

    def checked(self) -> "View":
        if self.problems:
            raise StateError(self.problems)
        return self


def panel_names(rows: Rows) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for row in rows for name in row))


def read_pin(figure: AnyFigure, text: str) -> State:
    return read_state(figure, {} if text == PINNED_DEFAULTS else split_query(text))


def read_names(option: str, text: str, known: Collection[str]) -> tuple[str, ...]:
    """A comma-separated choice among `known`."""
    names = tuple(dict.fromkeys(name.strip() for name in text.split(",") if name.strip()))
    for name in names:
        if name not in known:
            raise InputError(option, name, f"a list from {', '.join(known)}")
    return names


def arrange(names: tuple[str, ...]) -> Rows:
    """Chosen panels in rows of two. Of an odd number, the first has a row to itself."""
    return tuple(names[max(start, 0) : start + 2] for start in range(-(len(names) % 2), len(names), 2))


def read_view(figure: AnyFigure, texts: Mapping[str, str], *, ignore_unknown: bool = True) -> View:
    """What is valid in a link, with a sentence for everything that is not."""
    inputs = {name: text for name, text in texts.items() if name not in VIEW_NAMES}
    state = read_state(figure, inputs, ignore_unknown=ignore_unknown)
    problems = list(state.problems)
    controls, rows, pin = figure.controls, figure.layout, None
    options = {}
    for name in filter(texts.__contains__, VIEW_NAMES):
        text = texts[name]
        try:
            if name == "controls":
                controls = () if text == "none" else read_names(name, text, declared(figure.inputs))
                text = ",".join(controls) or "none"
            elif name == "charts":
                if not (charts := read_names(name, text, panel_names(figure.layout + figure.below))):
                    continue
                rows, text = arrange(charts), ",".join(charts)
            elif name == "pin":
                pin = read_pin(figure, text)
                problems += [f"In the pinned state, {problem}" for problem in pin.problems]
                text = pin.query() or PINNED_DEFAULTS
            elif name == "theme":
                if text not in THEMES:
                    raise InputError(name, text, f"one of {', '.join(THEMES)}")
            elif text.lower() in ("0", "false"):
                continue
            elif text.lower() in ("1", "true"):
                text = "1"
            else:
                raise InputError(name, text, "1 (on) or 0 (off)")
            options[name] = text
        except InputError as error:
            problems.append(str(error))
    return View(state, pin, controls, rows, options, tuple(problems))


def view_query(view: View) -> str:
    return join_query({**view.state.changed(), **view.options})
