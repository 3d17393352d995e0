"""A state as a frame: named pieces of text, each HTML or JSON, that a page patches into place.

Every kind of page gets its frames from `scene_frame`. Equal pieces are equal strings, so a page skips what has not
changed, a session sends only what differs, and `pack` stores each piece once.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import orjson

from figurebook.app.render import markup
from figurebook.app.render.axes import place, place_one, ticks
from figurebook.app.render.geometry import Placed, dot_cell, placed_marks
from figurebook.app.state.inputs import State, StateError, read_state
from figurebook.app.state.view import read_pin
from figurebook.core.arrays import Floats
from figurebook.figures.figure import AnyFigure
from figurebook.figures.marks import Area, Follow, Handle, Line, Track
from figurebook.figures.scene import Axis, Chart, Scene

Frame = dict[str, str]

UNITS = 10_000
"""Positions travel as whole numbers from 0 to this: finer than any screen's pixels."""


def to_json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _units(positions: Floats) -> orjson.Fragment:
    """A JSON list of whole numbers, with null for NaN."""
    return orjson.Fragment(
        orjson.dumps(np.rint(positions * UNITS), option=orjson.OPT_SERIALIZE_NUMPY).replace(b".0", b"")
    )


def _mark_json(chart: Chart, placed: Placed) -> str:
    mark = placed.mark
    style: dict[str, Any]
    if isinstance(mark, Line):
        style = {"kind": "lines", "width": mark.width, "dash": mark.dash}
    elif isinstance(mark, Area):
        style = {"kind": "areas", "outline": mark.outline, "hatched": mark.hatched, "tips": list(mark.tips)}
    else:
        size = np.asarray(mark.size).round(2).tolist() if not isinstance(mark.size, int | float) else mark.size
        style = {"kind": "dots", "size": size, "cell": dot_cell(chart, mark), "tips": list(mark.tips)}
        style |= {"shape": mark.shape, "hollow": mark.hollow}
    shared = {"name": mark.name, "role": mark.role, "opacity": round(mark.opacity, 3), "answer": mark.answer}
    return to_json(style | shared | {"x": _units(placed.x), "y": _units(placed.y)})


def _move(chart: Chart, move: Follow | Track) -> dict[str, Any]:
    """A path of positions and the input's value at each. The page takes the point nearest the pointer."""
    path: dict[str, orjson.Fragment]
    if isinstance(move, Follow):
        axis: Axis = getattr(chart, move.axis)
        count = 49 if axis.log else 2
        shares = np.arange(count) / (count - 1)
        values = axis.low * (axis.high / axis.low) ** shares if axis.log else np.array([axis.low, axis.high], float)
        path = {move.axis: _units(shares)}
    else:
        values = np.array(move.values, dtype=float)
        given = (("x", chart.x, move.x), ("y", chart.y, move.y))
        path = {name: _units(place(axis, at)) for name, axis, at in given if at is not None}
    return {"input": move.input, "index": move.index, "values": np.ascontiguousarray(values), **path}


def _handles_json(chart: Chart) -> str:
    handles = []
    for mark in chart.marks:
        if isinstance(mark, Handle):
            at = place_one(chart.x, mark.x), place_one(chart.y, mark.y)
            if not math.isnan(at[0]) and not math.isnan(at[1]):
                x, y = (round(UNITS * min(max(position, 0), 1)) for position in at)
                look = {"name": mark.name, "role": mark.role, "small": mark.small, "answer": mark.answer}
                handles.append(look | {"x": x, "y": y, "moves": [_move(chart, move) for move in mark.moves]})
    return to_json(handles)


def _scale(axis: Axis) -> dict[str, object] | None:
    """What a page needs to name the value under the pointer, or None for an axis with no values."""
    if axis.ticks is not None and not len(axis.ticks):
        return None
    names = [[round(UNITS * at), text] for at, text in ticks(axis)] if isinstance(axis.ticks, Mapping) else []
    return {
        "label": axis.label,
        "ends": [axis.low, axis.high],
        "log": axis.log,
        "percent": axis.percent,
        "names": names,
    }


def _chart_pieces(chart: Chart, pinned: Chart | None) -> Frame:
    marks = placed_marks(chart, pinned)
    return {
        "description": escape(chart.description),
        "axes": markup.axes_html(chart),
        "labels": markup.labels_html(chart),
        "scales": to_json({"x": _scale(chart.x), "y": _scale(chart.y)}),
        "handles": _handles_json(chart),
        "marks": str(len(marks)),
        **{str(index): _mark_json(chart, placed) for index, placed in enumerate(marks)},
    }


def scene_frame(state: State, scene: Scene, pinned: Scene | None) -> Frame:
    frame = {
        "inputs": to_json(state.texts()),
        "unused": to_json(sorted(scene.unused)),
        "python": escape(state.figure.python(state.inputs).strip()),
        "takeaway": markup.takeaway_html(scene.takeaway),
        "readouts": markup.readouts_html(scene.readouts, pinned.readouts if pinned else ()),
    }
    ghosts = {panel.name: panel for panel in pinned.panels if isinstance(panel, Chart)} if pinned else {}
    for panel in scene.panels:
        pieces = {"title": escape(panel.title), "key": markup.key_html(panel)}
        if isinstance(panel, Chart):
            pieces |= _chart_pieces(panel, ghosts.get(panel.name))
        else:
            pieces["table"] = markup.table_html(panel)
        frame |= {f"{panel.name}/{name}": piece for name, piece in pieces.items()}
    return frame


def read_frame(figure: AnyFigure, texts: Mapping[str, str]) -> tuple[State, Frame]:
    """The state and frame for some inputs, with an optional `pin`, and `charts` to send only some panels.

    Raises `StateError` if any value is bad.
    """
    state = read_state(figure, {name: text for name, text in texts.items() if name not in ("pin", "charts")}).checked()
    pinned = read_pin(figure, texts["pin"]).checked().scene() if "pin" in texts else None
    scene = state.scene()
    if "charts" in texts:
        scene = replace(scene, panels=[panel for panel in scene.panels if panel.name in texts["charts"].split(",")])
    return state, scene_frame(state, scene, pinned)


def frame_or_none(figure: AnyFigure, texts: Mapping[str, str]) -> Frame | None:
    """For the frames along a slider, where some stop may conflict with another input."""
    try:
        return read_frame(figure, texts)[1]
    except StateError:
        return None


def difference(old: Frame, new: Frame) -> Frame:
    """The pieces to lay over `old`. Marks that have gone need no mention, since each chart says how many it has."""
    return {name: piece for name, piece in new.items() if old.get(name) != piece}


def pack(frames: Iterable[Frame | None]) -> dict[str, object]:
    """Many frames, as lists of numbers that stand for (name, piece) pairs. None marks a state with no frame."""
    pieces: dict[tuple[str, str], int] = {}
    listed = [frame and [pieces.setdefault(pair, len(pieces)) for pair in frame.items()] for frame in frames]
    return {"pieces": list(pieces), "frames": listed}
