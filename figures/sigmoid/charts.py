"""The sigmoid figure's charts."""

import math
from functools import lru_cache

import numpy as np

from figurebook.core.arrays import Floats
from figurebook.core.sigmoid import Bernoulli, Nudge, log_sigmoid, sigmoid, sigmoid_slope
from figurebook.figures.digits import number, short
from figurebook.figures.marks import Area, Dots, Follow, Handle, Heat, Label, Line, Mark, Role, Track
from figurebook.figures.scene import Axis, Chart
from figurebook.figures.shapes import horizontal, segments, vertical

Z1_REACH = 5
Z2_REACH = 4
ARROW_SCALE = 10
_X_REACHES = (Z1_REACH + Z2_REACH, 50, 200, 1000, 2000)
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)


def _reach(x: float) -> int:
    """The sliders stay within the first reach, so only a typed logit widens the axis."""
    return next(reach for reach in _X_REACHES if abs(x) <= reach)


def _logit_axis(x: float) -> Axis:
    return Axis("Logit x = z₁ + z₂", -_reach(x), _reach(x))


@lru_cache(maxsize=len(_X_REACHES))
def _grid(reach: int) -> Floats:
    """Points that crowd where the curves bend, however wide the axis."""
    return np.sinh(np.linspace(-1, 1, 121) * math.asinh(reach))


def _on_sliders(choice: Bernoulli) -> bool:
    """A drag snaps to the sliders' stops, so a point beyond them is a dot, not a handle."""
    z1, z2 = choice.logits
    return abs(z1) <= Z1_REACH and abs(z2) <= Z2_REACH


def _point(choice: Bernoulli, name: str, y: float, role: Role, *, answer: bool = False) -> Mark:
    """The current point of a curve in x. Dragging it moves z1."""
    if not _on_sliders(choice):
        return Dots(name, choice.x, y, role, size=11, answer=answer)
    ends = np.array([-Z1_REACH, Z1_REACH])
    return Handle(name, choice.x, y, (Track("z1", ends, x=ends + choice.logits[1]),), role, answer=answer)


def _tangent(x: float, y: float, slope: float, role: Role, at_least: float = 0) -> Line:
    run = np.array([-1, 1]) * max(0.45 * _reach(x), at_least)
    return Line("Tangent", x + run, y + slope * run, role, weight="thin", dash="dashed", answer=True)


def curve_chart(choice: Bernoulli, by: float, change: Nudge, p_text: str, slope_text: str) -> Chart:
    x, p, reach = choice.x, choice.p, _reach(choice.x)
    grid = _grid(reach)
    forecast = p + change.tangent_change
    return Chart(
        "curve",
        "p = σ(x), and its tangent",
        _logit_axis(x),
        Axis("Probability p", -0.12, 1.28, ticks=_QUARTERS),
        [
            Area("", [x, x + by, x + by], [p, p, forecast], "accent", opacity=0.18, answer=True),
            Line("σ(x)", grid, sigmoid(grid), "model", weight="bold"),
            _tangent(x, p, choice.gradient_p[0], "accent", at_least=abs(by)),
            Dots("Tangent’s forecast", x + by, forecast, "accent", hollow=True, keyed=True, answer=True),
            Dots("True p after the nudge", x + by, p + change.true_change, shape="diamond", keyed=True, answer=True),
            Label(f"p is {p_text}", -0.95 * reach, 0.875, "model", "right", strong=True),
            Label(f"slope is {slope_text}", 0.95 * reach, 0.125, "accent", "left", strong=True, answer=True),
            _point(choice, "Logit z1 on the sigmoid", p, "model"),
        ],
        f"An S-shaped curve rises from 0 to 1. At x = {short(x)}, p is {p_text} and the slope is {slope_text}.",
    )


def rates_chart(choice: Bernoulli, slope_text: str, score_text: str) -> Chart:
    x, reach = choice.x, _reach(choice.x)
    grid = _grid(reach)
    return Chart(
        "rates",
        "The slope and the score",
        _logit_axis(x),
        Axis("Change per unit of x", -0.05, 1.05, ticks=_QUARTERS),
        [
            Line("", *vertical(x), "muted", weight="hair", dash="dotted"),
            Line("Slope of p", grid, sigmoid_slope(grid), "accent", answer=True),
            Line("Score", grid, sigmoid(-grid), "positive", answer=True),
            Label("score 1 − p", -0.95 * reach, 0.85, "positive", "right", answer=True),
            Label("slope p(1 − p)", -0.95 * reach, 0.32, "accent", "right", answer=True),
            Dots("Slope at x", x, choice.gradient_p[0], "accent", shape="square", answer=True),
            _point(choice, "Logit z1 on the score", choice.gradient_log_p[0], "positive", answer=True),
        ],
        f"The slope is a hump that peaks at x = 0, and the score falls from 1 to 0. At x = {short(x)} they are "
        f"{slope_text} and {score_text}.",
    )


def log_chart(choice: Bernoulli, score_text: str) -> Chart:
    x, reach = choice.x, _reach(choice.x)
    grid = _grid(reach)
    return Chart(
        "log",
        "log p, whose slope is the score",
        _logit_axis(x),
        Axis("log p", -1.06 * reach, 0.2 * reach),
        [
            Line("", *horizontal(0), "muted", weight="hair"),
            Line("log σ(x)", grid, log_sigmoid(grid), "model", weight="bold"),
            _tangent(x, choice.log_p, choice.gradient_log_p[0], "positive"),
            Label(
                f"score is {score_text}",
                0.95 * reach,
                -0.88 * reach,
                "positive",
                "left",
                strong=True,
                answer=True,
            ),
            _point(choice, "Logit z1 on log p", choice.log_p, "model"),
        ],
        f"log p climbs a straight line and levels off at 0. At x = {short(x)} it is {number(choice.log_p)}, with "
        f"slope {score_text}.",
    )


@lru_cache(maxsize=8)
def _surface(centre1: int, centre2: int) -> Heat:
    z1 = centre1 + np.linspace(-Z1_REACH, Z1_REACH, 8 * Z1_REACH + 1)
    z2 = centre2 + np.linspace(-Z2_REACH, Z2_REACH, 8 * Z2_REACH + 1)
    levels = [tenth / 10 for tenth in range(1, 10)]
    return Heat("Probability p", z1, z2, "model", z=sigmoid(z1 + z2[:, None]), levels=levels, opacity=0.5)


def surface_chart(choice: Bernoulli, slope_text: str) -> Chart:
    z1, z2 = choice.logits
    centre1, centre2 = (0, 0) if _on_sliders(choice) else (round(z1), round(z2))
    along1, along2 = (ARROW_SCALE * component for component in choice.gradient_p)
    ends = np.array([centre1 - Z1_REACH, centre1 + Z1_REACH])
    marks: list[Mark] = [
        _surface(centre1, centre2),
        Line("Same p", ends, choice.x - ends, weight="hair", dash="dotted"),
        Line("Gradient of p", *segments(z1, z2, [z1 + along1, z1], [z2, z2 + along2]), "accent", answer=True),
        Dots("", z1 + along1, z2, "accent", shape="right", answer=True, opacity=min(1, 2 * along1)),
        Dots("", z1, z2 + along2, "accent", shape="up", answer=True, opacity=min(1, 2 * along2)),
        Label(
            f"∂p/∂z₁ {slope_text}\n∂p/∂z₂ {slope_text}",
            centre1 - Z1_REACH,
            centre2 - Z2_REACH,
            "accent",
            "above-right",
            strong=True,
            answer=True,
        ),
        Handle("Logits z1 and z2", z1, z2, (Follow("z1", "x"), Follow("z2", "y")))
        if _on_sliders(choice)
        else Dots("Logits z1 and z2", z1, z2, size=11),
    ]
    return Chart(
        "surface",
        "Two logits: σ(z₁ + z₂)",
        Axis("Logit z₁", centre1 - Z1_REACH, centre1 + Z1_REACH, ticks=(centre1 - 4, centre1, centre1 + 4), grid=False),
        Axis("Logit z₂", centre2 - Z2_REACH, centre2 + Z2_REACH, ticks=(centre2 - 4, centre2, centre2 + 4), grid=False),
        marks,
        f"p rises across straight diagonal contours. At z₁ = {short(z1)} and z₂ = {short(z2)}, both components of its "
        f"gradient are {slope_text}.",
        note="Contours at p = 0.1, 0.2, …, 0.9",
    )
