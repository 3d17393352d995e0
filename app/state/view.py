"""The part of a link that says how to show a state: which controls and charts, the theme, the pin and so on."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from figurebook.app.state.inputs import State, StateError, join_query, read_state, split_query
from figurebook.figures.figure import AnyFigure, Rows
from figurebook.figures.inputs import InputError, declared, read_switch
from figurebook.figures.marks import Mark
from figurebook.figures.scene import Chart, Layer, Scene

VIEW_NAMES = ("controls", "charts", "theme", "present", "hide", "pin")
THEMES = ("auto", "light", "dark")
PINNED_DEFAULTS = "default"
"""The value of `pin` when no pinned input differs from its default."""


@dataclass(frozen=True)
class Pin(State):
    """A state to compare with. Its marks stay in view while the answer is hidden, since the room guesses from them."""

    unrevealed: bool = False
    """It was pinned while its own answer was hidden, so that stays hidden too."""

    def scene(self) -> Scene:
        def revealed(layer: Layer) -> list[Mark]:
            return [replace(mark, answer=False) if mark.answer else mark for mark in layer.marks]

        def in_view(chart: Chart) -> Chart:
            strip = chart.strip and replace(chart.strip, marks=revealed(chart.layers[1]))
            return replace(chart, marks=revealed(chart.layers[0]), strip=strip)

        scene = super().scene()
        if self.unrevealed:
            return scene
        return replace(scene, panels=[in_view(panel) if isinstance(panel, Chart) else panel for panel in scene.panels])

    def query(self) -> str:
        return join_query(self.changed() | ({"hide": "1"} if self.unrevealed else {})) or PINNED_DEFAULTS


@dataclass(frozen=True)
class View:
    state: State
    pin: Pin | None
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


def read_pin(figure: AnyFigure, text: str) -> Pin:
    texts = {} if text == PINNED_DEFAULTS else split_query(text)
    state = read_state(figure, {name: text for name, text in texts.items() if name != "hide"})
    return Pin(figure, state.inputs, state.result, state.problems, unrevealed="hide" in texts)


def _is_on(name: str, text: str) -> bool:
    try:
        return read_switch(text)
    except ValueError:
        raise InputError(name, text, "1 (on) or 0 (off)") from None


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
                text = pin.query()
            elif name == "theme":
                if text not in THEMES:
                    raise InputError(name, text, f"one of {', '.join(THEMES)}")
            elif _is_on(name, text):
                text = "1"
            else:
                continue
            options[name] = text
        except InputError as error:
            problems.append(str(error))
    return View(state, pin, controls, rows, options, tuple(problems))


def view_query(view: View) -> str:
    return join_query({**view.state.changed(), **view.options})
