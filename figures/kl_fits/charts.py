"""The charts of kl-fits. Marks that depend on the mixture alone are cached, so moving the fit rebuilds few."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats
from figurebook.core.kl_descent import Descent
from figurebook.core.kl_divergences import forward_landscape, integrands, reverse_landscape
from figurebook.core.kl_fits import Fit, forward_fit, reverse_minima
from figurebook.core.mixture import Gaussian, Mixture
from figurebook.core.mixture_quadrature import crossings
from figurebook.figures.digits import number, percent, short
from figurebook.figures.kl_fits.result import HEAVIEST_DRAGGED, MOST_STEPS, Inputs, Result, one_for_each_mean
from figurebook.figures.marks import (
    Area,
    Dash,
    Dots,
    Follow,
    Handle,
    Heat,
    Label,
    Line,
    Mark,
    Role,
    Shape,
    Side,
    Track,
    Weight,
)
from figurebook.figures.scene import Axis, Chart
from figurebook.figures.shapes import Points, band, curves, horizontal, vertical


@dataclass(frozen=True)
class Direction:
    word: str
    symbol: str
    role: Role
    dash: Dash


FORWARD = Direction("Forward", "KL(p‖q)", "negative", "dashed")
REVERSE = Direction("Reverse", "KL(q‖p)", "positive", "solid")

_PEAK = 1 / math.sqrt(2 * math.pi)
_BELL = np.concatenate([[-5, -4.4, -3.9, -3.5, -3.2], np.linspace(-3, 3, 51), [3.2, 3.5, 3.9, 4.4, 5]])
_LEVELS_ABOVE_LEAST = (60, 15, 6, 3, 1.5, 0.8, 0.45, 0.2, 0.06)
_DRAGGED_SDS = np.geomspace(8, 0.2, 40)
_DRAGGED_WEIGHTS = np.geomspace(0.01, HEAVIEST_DRAGGED, 40)


def position(q: Gaussian) -> str:
    """The mean, to the decimal place of the sd's third digit."""
    return short(round(q.mean, 2 - math.floor(math.log10(q.sd))), 7)


def _describe(q: Gaussian) -> str:
    return f"mean {position(q)}, sd {number(q.sd)}"


@dataclass(frozen=True)
class Window:
    """What the axes span. They grow in big steps, for a narrow component or a value typed beyond the sliders."""

    reach: float
    narrowest: float
    widest: float
    tallest: float

    def across(self, label: str) -> Axis:
        ticks = [self.reach * share for share in (-1, -0.5, 0, 0.5, 1)]
        return Axis(label, -self.reach, self.reach, ticks=ticks, grid=False)


def window_for(result: Result) -> Window:
    p = result.mixture
    fits = (result.your_fit, result.forward_fit, *result.reverse_minima)
    furthest = max(max(map(abs, p.means)) + 1, *(abs(fit.mean) for fit in fits))
    sds = [fit.sd for fit in fits]
    peak = _PEAK / min(sd for _, _, sd in p.components)
    return Window(
        reach=next((reach for reach in (8, 12, 16, 24) if reach >= furthest), 32),
        narrowest=next((sd for sd in (0.2, 0.05) if sd <= min(sds)), 0.01),
        widest=next((sd for sd in (8, 16) if sd >= max(sds)), 32),
        tallest=next((height for height in (0.5, 0.75, 1, 1.5, 2, 4, 8, 16) if height >= peak), 40),
    )


def _with_extra(grid: Floats, extra: ArrayLike) -> Floats:
    return np.union1d(grid, np.clip(extra, grid[0], grid[-1]))


def _bell(q: Gaussian) -> Points:
    x = q.mean + q.sd * _BELL
    return x, q.density(x)


@lru_cache(maxsize=32)
def _mixture_points(p: Mixture) -> Floats:
    return _with_extra(np.unique([mean + sd * _BELL for _, mean, sd in p.components]), crossings(p))


@lru_cache(maxsize=32)
def _mixture_and_fits(p: Mixture) -> tuple[Mark, ...]:
    x = _mixture_points(p)
    density = p.density(x)
    marks: list[Mark] = [
        Area("", *band(x, 0, density), "truth", opacity=0.22),
        Line("Mixture p", x, density, "truth", keyed=True),
        Line("Forward fit", *_bell(forward_fit(p)), FORWARD.role, dash=FORWARD.dash, keyed=True, answer=True),
    ]
    styles: tuple[tuple[str, bool, Weight, Dash], ...] = (
        ("Reverse fit", True, "normal", REVERSE.dash),
        ("Other minima", False, "thin", "dotted"),
    )
    for name, is_global, heft, dash in styles:
        # An empty line keeps its place in the key, so the chart does not shift when a drag makes a new minimum.
        bells = [_bell(minimum) for minimum in reverse_minima(p) if minimum.is_global == is_global]
        points = curves(*np.swapaxes(bells, 0, 1)) if bells else (np.empty(0), np.empty(0))
        marks.append(Line(name, *points, REVERSE.role, weight=heft, dash=dash, keyed=True, answer=True))
    if len(p.weights) > 1:
        marks += [
            Label(percent(weight, 2), mean, 0, "truth", "above", size="small", strong=True)
            for weight, mean, _ in p.components
            if all(abs(mean - other) > 1.3 or (weight, mean) >= (heavier, other) for heavier, other, _ in p.components)
        ]
    return tuple(marks)


def _mode_handles(inputs: Inputs, p: Mixture, window: Window) -> list[Handle]:
    """A knob on top of each weighted component for its mean and weight, and one on its flank for its sd."""
    typed = one_for_each_mean(inputs.weights, inputs)
    handles = []
    for index, (weight, mean, sd) in enumerate(zip(p.weights, p.means, p.sds, strict=True)):
        others = sum(typed) - typed[index]
        moves: list[Follow | Track] = [Follow("means", "x", index)]
        has_own_weight = len(inputs.weights) >= len(typed) or index < len(inputs.weights) - 1
        if has_own_weight and others > 0 and typed[index] <= HEAVIEST_DRAGGED:
            heights = _DRAGGED_WEIGHTS / (_DRAGGED_WEIGHTS + others) * _PEAK / sd
            moves.append(Track("weights", _DRAGGED_WEIGHTS, y=heights, index=index))
        top = weight * _PEAK / sd
        handles.append(Handle(f"Mode {index + 1}", mean, top, tuple(moves), "truth"))
        if index < len(inputs.sds):
            side = math.copysign(1, mean) * (1 if abs(mean) + sd <= window.reach else -1)
            widen = Track("sds", (0, 10), x=(mean, mean + 10 * side), index=index)
            flank = (mean + side * sd, top * math.exp(-0.5))
            handles.append(Handle(f"Width of mode {index + 1}", *flank, (widen,), "truth", small=True))
    return handles


def _descended(direction: Direction, q: Gaussian, steps: int, window: Window) -> list[Mark]:
    x, y = _bell(q)
    side: Side = "above-left" if direction is FORWARD else "above-right"
    top = min(_PEAK / q.sd, 0.88 * window.tallest)
    return [
        Area(f"{direction.word} descent so far", *band(x, 0, y), direction.role, opacity=0.2, answer=True),
        Label(f"step {steps}", q.mean, top, direction.role, side, size="small", strong=True, answer=True),
    ]


def densities(inputs: Inputs, result: Result, window: Window) -> Chart:
    q = result.your_fit
    marks = list(_mixture_and_fits(result.mixture))
    if inputs.descent_steps:
        marks += _descended(FORWARD, result.after_forward_descent, inputs.descent_steps, window)
        marks += _descended(REVERSE, result.after_reverse_descent, inputs.descent_steps, window)
    # A fit that is too tall for the chart keeps its knob at the top, where only its mean can follow the pointer.
    peak = _PEAK / q.sd
    resize = (Track("fit_sd", _DRAGGED_SDS, y=_PEAK / _DRAGGED_SDS),) if peak <= window.tallest else ()
    marks += [
        Line("Your fit q", *_bell(q), "model", weight="bold", keyed=True),
        *_mode_handles(inputs, result.mixture, window),
        Handle("Your fit", q.mean, min(peak, window.tallest), (Follow("fit_mean", "x"), *resize), "model"),
    ]
    return Chart(
        "densities",
        "One Gaussian for a mixture",
        window.across("x"),
        Axis("Density", 0, window.tallest),
        marks,
        f"A mixture with means {', '.join(map(short, result.mixture.means))}, and your fit with {_describe(q)}.",
        note=". ".join(result.adjustments),
    )


def areas(result: Result, window: Window) -> Chart:
    p, q = result.mixture, result.your_fit
    x = np.union1d(_mixture_points(p), q.mean + q.sd * _BELL)
    top = 2.5 * window.tallest
    marks: list[Mark] = [Line("", *horizontal(0), "muted", weight="hair")]
    names = ("Forward: p log(p/q)", "Reverse: q log(q/p)")
    for row, (direction, name, y) in enumerate(zip((FORWARD, REVERSE), names, integrands(p, q, x), strict=True)):
        marks += [
            Area("", *band(x, 0, y), direction.role, opacity=0.2),
            Line(name, x, y, direction.role, dash=direction.dash, keyed=True),
        ]
        if y.max() > top:
            at = float(np.clip(x[y.argmax()], -0.75 * window.reach, 0.75 * window.reach))
            text = f"peak {number(y.max(), 2)}"
            marks.append(Label(text, at, top * (1 - 0.12 * row), direction.role, "below", size="small", strong=True))
    return Chart(
        "integrands",
        "Your KLs are these areas",
        window.across("x"),
        Axis("Nats per unit of x", -0.5 * window.tallest, top),
        marks,
        f"The integrands for your fit. Their signed areas are {number(q.forward_kl)} nats forward and "
        f"{number(q.reverse_kl)} nats in reverse.",
    )


def _minima(name: str, minima: Sequence[Fit], values: Sequence[float], role: Role, *, best: bool) -> list[Mark]:
    if not minima:
        return []
    tips = [f"{name}: {_describe(fit)}, {number(value)} nats" for fit, value in zip(minima, values, strict=True)]
    x, y = [fit.mean for fit in minima], [fit.sd for fit in minima]
    shape: Shape = "star" if best else "diamond"
    return [
        Dots(
            name, x, y, role, shape=shape, size=17 if best else 12, hollow=not best, tips=tips, keyed=True, answer=True
        ),
        *(
            Label(number(value), fit.mean, fit.sd / 1.12, "ink", "below", size="small", strong=True, answer=True)
            for fit, value in zip(minima, values, strict=True)
        ),
    ]


@lru_cache(maxsize=32)
def _terrain(p: Mixture, window: Window, direction: Direction) -> tuple[Mark, ...]:
    """The contours, on a grid that also passes through each minimum, and the minima themselves."""
    minima: Sequence[Fit]
    if direction is FORWARD:
        minima, landscape = [forward_fit(p)], forward_landscape
        marks = _minima("Best", minima, [minima[0].forward_kl], "ink", best=True)
    else:
        minima, landscape, marks = reverse_minima(p), reverse_landscape, []
        for name, best in (("Best", True), ("Local minimum", False)):
            group = [minimum for minimum in reverse_minima(p) if minimum.is_global == best]
            marks += _minima(name, group, [minimum.reverse_kl for minimum in group], "ink", best=best)
    means = _with_extra(np.linspace(-window.reach, window.reach, 65), [fit.mean for fit in minima])
    sds = _with_extra(np.geomspace(window.narrowest / 1.2, window.widest * 1.2, 36), [fit.sd for fit in minima])
    z = landscape(p, means, sds)
    levels = [z.min() + rise for rise in _LEVELS_ABOVE_LEAST]
    return Heat(direction.symbol, means, sds, direction.role, z=z, levels=levels, answer=True), *marks


def landscape(inputs: Inputs, result: Result, window: Window, direction: Direction) -> Chart:
    q, steps = result.your_fit, inputs.descent_steps
    path = result.forward_path if direction is FORWARD else result.reverse_path
    reached = path.after(steps)
    marks = [
        *_terrain(result.mixture, window, direction),
        Line("Descent", path.means, path.sds, "ink", weight="thin", dash="dotted", keyed=True, answer=True),
        Handle("Your fit", q.mean, q.sd, (Follow("fit_mean", "x"), Follow("fit_sd", "y")), "model"),
    ]
    if steps:
        tip = f"Step {steps}: {_describe(reached)}, {number(path.losses[steps])} nats"
        marks += [
            Line("", path.means[: steps + 1], path.sds[: steps + 1], "ink", answer=True),
            Dots("Descent so far", reached.mean, reached.sd, "model", size=10, tips=[tip], answer=True),
        ]
    ticks = (0.25, 0.5, 1, 2, 4, 8) if window.widest / window.narrowest < 100 else (0.01, 0.1, 1, 10)
    return Chart(
        f"{direction.word.lower()}_landscape",
        f"{direction.word} {direction.symbol} of every Gaussian",
        window.across("Mean of q"),
        Axis(
            "Sd of q",
            window.narrowest / 1.2,
            window.widest * 1.2,
            log=True,
            ticks={tick: short(tick) for tick in ticks if window.narrowest <= tick <= window.widest},
            grid=False,
        ),
        marks,
        f"Contours of the {direction.word.lower()} KL over the mean and sd of q, and the way down from your fit.",
    )


def _loss_curve(direction: Direction, path: Descent, steps: int) -> list[Mark]:
    name, role = direction.word, direction.role
    return [
        Line(name, np.arange(MOST_STEPS + 1), path.losses, role, dash=direction.dash, keyed=True, answer=True),
        Dots("", steps, path.losses[steps], role, answer=True),
    ]


def losses(inputs: Inputs, result: Result) -> Chart:
    steps, least = inputs.descent_steps, [result.forward_fit.forward_kl, result.best_minima[0].reverse_kl]
    highest = max(result.forward_fit.forward_kl, *(minimum.reverse_kl for minimum in result.reverse_minima))
    top = 3 * 2 ** math.ceil(math.log2(max(highest / 2, 1)))
    marks = [
        Line("", *vertical(steps), "muted", weight="hair"),
        *_loss_curve(FORWARD, result.forward_path, steps),
        *_loss_curve(REVERSE, result.reverse_path, steps),
        Line("Least possible", *horizontal(least[0]), FORWARD.role, weight="thin", dash="dotted", answer=True),
        Line("Least possible", *horizontal(least[1]), REVERSE.role, weight="thin", dash="dotted", answer=True),
        Handle("Descent steps", steps, 0.93 * top, (Follow("descent_steps", "x"),)),
    ]
    return Chart(
        "losses",
        "The loss along each descent",
        Axis("Steps", 0, MOST_STEPS),
        Axis("Nats", 0, top),
        marks,
        "Each divergence against the number of steps down its own landscape, above the least that it can be.",
        note="Dotted: least possible",
    )
