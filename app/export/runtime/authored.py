"""Authors' figures in the browser's Python: their files, and whether they work there."""

import ast
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from figurebook.app.export.runtime.files import tried_in_browser
from figurebook.app.export.runtime.inside.answers import AUTHORED
from figurebook.app.export.runtime.sources import Files
from figurebook.app.state.authored.files import file_of
from figurebook.app.state.authored.program import Program, imports_in, nodes_of
from figurebook.app.state.inputs import join_query, read_state, split_query
from figurebook.app.state.results import describe
from figurebook.app.state.slugs import usual_states
from figurebook.figures.figure import AnyFigure


def _programs(figures: Iterable[AnyFigure]) -> dict[AnyFigure, Program]:
    return {figure: file.run.program for figure in figures if (file := file_of(figure)) and file.run}


def modules_of(figures: Iterable[AnyFigure]) -> Files:
    """For `runtime_files`: the source of those that have files, laid out as inside/answers.py expects."""
    modules = {}
    for figure, program in _programs(figures).items():
        modules[f"{AUTHORED}/{figure.slug}.txt"] = program.main.encode()
        modules |= {f"{AUTHORED}/{figure.slug}/{name}": source for name, source in program.sources.items()}
    return modules


def _library_names(program: Program) -> Iterator[tuple[str, str]]:
    """Each dotted name that it imports or takes from an import, in any branch, with its file and line."""
    for file, source in program.sources.items():
        nodes, bound = list(nodes_of(source)), {}
        for name, alias in imports_in(nodes, file):
            if not name.startswith(".") and not program.is_own(name):
                yield (name := name.removesuffix(".*")), f"{file}:{alias.lineno}"
                first = alias.name.partition(".")[0]
                bound[alias.asname or first] = first if "." in alias.name and not alias.asname else name
        for node in nodes:
            if isinstance(node, ast.Attribute):
                first, *rest = ast.unparse(node).split(".")
                if first in bound and all(map(str.isidentifier, rest)):
                    yield ".".join([bound[first], *rest]), f"{file}:{node.lineno}"


def _agree(here: Any, there: Any) -> bool:
    if isinstance(here, dict) and isinstance(there, dict):
        return here.keys() == there.keys() and _agree(list(here.values()), list(there.values()))
    if isinstance(here, list) and isinstance(there, list):
        return len(here) == len(there) and all(map(_agree, here, there))
    if isinstance(here, float) and isinstance(there, float):
        return math.isclose(here, there, rel_tol=1e-6, abs_tol=1e-12)
    return bool(here == there)


def _obstacle(figure: AnyFigure, names: Mapping[str, str], requests: list[list[str]], outcome: Any) -> str:
    if outcome["lacking"]:
        name = outcome["lacking"][0]
        return f"{names[name]} uses {name}, which the browser's Python lacks"
    for (route, query), (status, body) in zip(requests, outcome["answers"], strict=True):
        state = read_state(figure, split_query(query))
        if status != 200 and not state.problems:
            return f"{figure.slug} fails in the browser's Python ({json.loads(body)['error']})"
        if status == 200 and route == "api" and not _agree(describe(state), json.loads(body)):
            return f"{figure.slug} gives other results in the browser's Python, at {query or 'its defaults'}"
    return ""


def obstacles(figures: Iterable[AnyFigure]) -> dict[AnyFigure, str]:
    """Why each of these that cannot run in a browser cannot. They are tried there, at their presets and choices."""
    if not (programs := _programs(figures)):
        return {}
    asked: dict[str, Any] = {}
    for figure, program in programs.items():
        names: dict[str, str] = {}
        for name, place in _library_names(program):
            names.setdefault(name, place)
        requests = [[route, join_query(texts)] for texts in usual_states(figure) for route in ("api", "frames")]
        asked[figure.slug] = {"names": names, "requests": requests}
    outcomes = tried_in_browser(modules_of(programs), asked)
    found = {figure: _obstacle(figure, **asked[figure.slug], outcome=outcomes[figure.slug]) for figure in programs}
    return {figure: why for figure, why in found.items() if why}
