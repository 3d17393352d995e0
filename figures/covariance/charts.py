"""The covariance figure's charts."""

import math
from collections.abc import Sequence

import numpy as np

from figurebook.figures.covariance.labels import point_labels
from figurebook.figures.covariance.result import Inputs, Result
from figurebook.figures.digits import probability, short, signed
from figurebook.figures.marks import Area, Dots, Follow, Handle, Label, Line, Mark, Role, Track
from figurebook.figures.scene import Axis, Chart, blank
from figurebook.figures.shapes import horizontal, rectangles, segments, vertical

_MARGIN = 1.2


def _reach(*values: float, least: float = 1.25) -> float:
    """`least`, doubled until it covers the values."""
    return least * 2.0 ** math.ceil(math.log2(max(1, *(abs(value) / least for value in values))))


def _reaches(inputs: Inputs, result: Result) -> tuple[float, float]:
    """How far a point may be dragged. The sliders may carry it into the margin before the axes change."""
    return _reach(*result.x), _reach(*inputs.y[: len(result.y)], *(y / _MARGIN for y in result.y))


def _about_zero(label: str, reach: float) -> Axis:
    tick = float(f"{0.8 * reach:.0e}")
    return Axis(label, -reach, reach, ticks=(-tick, 0, tick), grid=False)


def _axes(inputs: Inputs, result: Result) -> tuple[Axis, Axis]:
    x_label, y_label = "X", "Y"
    if result.pairing:
        x_label, y_label = "X = reward R", f"Y = {result.pairing.y_name}" if not is_moved(inputs, result) else "Y"
    x, y = (_MARGIN * reach for reach in _reaches(inputs, result))
    return _about_zero(x_label, x), _about_zero(y_label, y)


def is_moved(inputs: Inputs, result: Result) -> bool:
    """Whether the sliders have changed the listed values of Y."""
    return result.y != inputs.y[: len(result.y)]


def _signed_areas(result: Result, corner: tuple[float, float], terms: Sequence[float]) -> list[Mark]:
    """An outline from the corner to each point, filled over the share of its area that is the point's probability."""
    x, y, side = np.array(result.x), np.array(result.y), np.sqrt(result.moments.probabilities)
    inner_x, inner_y = x - side * (x - corner[0]), y - side * (y - corner[1])
    marks: list[Mark] = []
    for sign, name in ((1, "Adds"), (-1, "Subtracts")):
        chosen = np.flatnonzero(np.sign(terms) == sign)
        if not len(chosen):
            continue
        role: Role = "positive" if sign > 0 else "negative"
        tips = [f"{result.names[index]}: {signed(terms[index], 4)}" for index in chosen.tolist()]
        marks += [
            Area("", *rectangles(corner[0], x[chosen], corner[1], y[chosen]), role, opacity=0.09),
            Area(
                name,
                *rectangles(inner_x[chosen], x[chosen], inner_y[chosen], y[chosen]),
                role,
                opacity=0.4,
                outline=role,
                hatched=sign < 0,
                tips=tips,
                keyed=True,
            ),
        ]
    return marks


def _points(result: Result, axes: tuple[Axis, Axis], corner: tuple[float, float]) -> list[Mark]:
    labels = point_labels(result.names, result.x, result.y, axes, corner)
    tips = [
        f"{name}: probability {short(p)}" for name, p in zip(result.names, result.moments.probabilities, strict=True)
    ]
    return [Dots("Outcomes", result.x, result.y, size=7, tips=tips), *labels]


def _point_handles(inputs: Inputs, result: Result) -> list[Mark]:
    """Each track ends short of the chart's edge, so a drag never widens the axes."""
    x_ends, y_ends = (np.array([-reach, reach]) for reach in _reaches(inputs, result))
    handles: list[Mark] = []
    for index, (name, x, y) in enumerate(zip(result.names, result.x, result.y, strict=True)):
        # Moving a listed value also moves the mean that the centring takes off.
        slope = 1 - inputs.centring * result.moments.probabilities[index]
        shown = y + (slope or 1) * (y_ends - inputs.y[index])
        moves = (Track("x", x_ends, x=x_ends, index=index), Track("y", y_ends, y=shown, index=index))
        handles.append(Handle(f"Outcome {name}", x, y, moves, small=True))
    return handles


def _totals(terms: Sequence[float]) -> tuple[float, float]:
    return math.fsum(term for term in terms if term > 0), math.fsum(-term for term in terms if term < 0)


def balance(terms: Sequence[float]) -> str:
    """The area that adds, less the area that subtracts."""
    return " − ".join(map(short, _totals(terms)))


def _total(axes: tuple[Axis, Axis], terms: Sequence[float], total: float, role: Role) -> Label:
    text = f"{balance(terms)} = {short(total)}"
    return Label(text, axes[0].low, axes[1].high, role, "below-right", strong=True, answer=True)


def product(inputs: Inputs, result: Result) -> Chart:
    moments = result.moments
    axes = _axes(inputs, result)
    gap = rectangles(0, moments.mean_x, 0, moments.mean_y)
    return Chart(
        "product",
        "E[XY], from the origin",
        *axes,
        [
            *_signed_areas(result, (0, 0), moments.mean_xy_terms),
            Line("", *horizontal(0), "ink", weight="hair"),
            Line("", *vertical(0), "ink", weight="hair"),
            Area("Gap E[X]·E[Y]", *gap, "accent", opacity=0.3, outline="accent", keyed=True, answer=True),
            Dots("The means", [moments.mean_x], [moments.mean_y], "accent", shape="diamond", size=11),
            *_points(result, axes, (0, 0)),
            _total(axes, moments.mean_xy_terms, moments.mean_xy, "model"),
            *_point_handles(inputs, result),
        ],
        f"A rectangle from the origin to each outcome. Their weighted, signed areas give E[XY] = "
        f"{balance(moments.mean_xy_terms)} = {short(moments.mean_xy)}.",
    )


def _close_up(axis: Axis, values: Sequence[float], mean: float, name: str) -> Axis:
    """Values that huddle far from the origin would be one dot on the shared axis."""
    spread = max(abs(value - mean) for value in values)
    if axis.high > 20 and axis.high * 1e-12 < spread < axis.high / 50:
        return Axis(f"{name}, close up", mean - 1.4 * spread, mean + 1.4 * spread, ticks={mean: f"E[{name}]"})
    return axis


def centred(inputs: Inputs, result: Result) -> Chart:
    moments = result.moments
    means = moments.mean_x, moments.mean_y
    x_axis, y_axis = _axes(inputs, result)
    x_axis, y_axis = _close_up(x_axis, result.x, means[0], "X"), _close_up(y_axis, result.y, means[1], "Y")
    return Chart(
        "centred",
        "Cov, from the means",
        x_axis,
        y_axis,
        [
            *_signed_areas(result, means, moments.covariance_terms),
            Line("", *horizontal(0), "muted", weight="hair"),
            Line("", *vertical(0), "muted", weight="hair"),
            Line("E[Y]", *horizontal(means[1]), "accent", weight="thin", dash="dashed"),
            Line("E[X]", *vertical(means[0]), "accent", weight="thin", dash="dashed"),
            Dots("The means", [means[0]], [means[1]], "accent", shape="diamond", size=11, keyed=True),
            *_points(result, (x_axis, y_axis), means),
            _total((x_axis, y_axis), moments.covariance_terms, moments.covariance, "truth"),
        ],
        f"A rectangle from the means to each outcome. Their weighted, signed areas give Cov[X, Y] = "
        f"{balance(moments.covariance_terms)} = {short(moments.covariance)}.",
    )


def half_centred(inputs: Inputs, result: Result) -> Chart:
    moments = result.moments
    axes, corner = _axes(inputs, result), (0, moments.mean_y)
    return Chart(
        "half-centred",
        "E[X(Y − EY)], from E[Y]",
        *axes,
        [
            *_signed_areas(result, corner, moments.x_times_centred_y_terms),
            Line("", *horizontal(0), "muted", weight="hair"),
            Line("", *vertical(0), "ink", weight="hair"),
            Line("E[Y]", *horizontal(moments.mean_y), "accent", weight="thin", dash="dashed", keyed=True),
            *_points(result, axes, corner),
            _total(axes, moments.x_times_centred_y_terms, moments.mean_x_times_centred_y, "truth"),
        ],
        f"A rectangle from the point (0, E[Y]) to each outcome. Their weighted, signed areas give "
        f"{balance(moments.x_times_centred_y_terms)} = {short(moments.mean_x_times_centred_y)}, the covariance again.",
    )


def masses(inputs: Inputs, result: Result) -> Chart:
    rows = -np.arange(len(result.x), dtype=float)
    listed, shares = inputs.probabilities[: len(rows)], result.moments.probabilities
    marks: list[Mark] = [
        Area("", *rectangles(0, 1, rows - 0.12, rows + 0.12), "muted", opacity=0.1),
        Area("Mass", *rectangles(0, listed, rows - 0.12, rows + 0.12), "muted", opacity=0.6),
    ]
    for index, name in enumerate(result.names):
        share = probability(shares[index]) if shares[index] > 0.999 else short(shares[index], 3)
        marks += [
            Label(f"p({name}) = {share}", 0.5, 0.12 - index, "ink", "above", size="small"),
            Handle(f"Probability of {name}", listed[index], -index, (Follow("probabilities", "x", index),), small=True),
        ]
    return Chart(
        "masses",
        "Masses",
        blank(-0.05, 1.05),
        blank(0.5 - max(len(rows), 4), 0.8),
        marks,
        "; ".join(f"{name} has probability {short(p)}" for name, p in zip(result.names, shares, strict=True)) + ".",
    )


def gap(inputs: Inputs, result: Result) -> Chart:
    moments = result.moments
    mean_y, covariance = moments.mean_y, moments.covariance
    x_reach, y_reach = _reaches(inputs, result)
    width = _reach(mean_y, result.listed_mean_y, least=0.8 * y_reach)
    height = _reach(covariance, moments.mean_xy, least=0.64 * x_reach * y_reach)
    ends = np.array([-width, width])
    if result.listed_mean_y:
        move = Track("centring", [0, 1], x=[result.listed_mean_y + inputs.shift_y, inputs.shift_y])
    else:
        move = Track("shift_y", ends, x=ends)
    return Chart(
        "gap",
        "As E[Y] moves",
        Axis("E[Y]", -width, width),
        Axis("E[XY] and Cov", -height, height),
        [
            Line("", *vertical(0), "muted", weight="hair"),
            Line("Cov[X, Y]", ends, covariance, "truth", keyed=True, answer=True),
            Line("E[XY]", ends, covariance + moments.mean_x * ends, "model", dash="dashed", keyed=True, answer=True),
            Line(
                "Gap",
                *segments(mean_y, covariance, mean_y, moments.mean_xy),
                "accent",
                weight="bold",
                keyed=True,
                answer=True,
            ),
            Handle("Mean of Y", mean_y, moments.mean_xy, (move,), "model", answer=True),
        ],
        f"As Y shifts, the covariance stays at {short(covariance)} and E[XY] follows a line of slope E[X] = "
        f"{short(moments.mean_x)}. They meet where E[Y] is zero. Now E[Y] is {short(mean_y)}.",
    )
