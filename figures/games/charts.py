"""The charts that the coin game and reward-to-behaviour share."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from figurebook.core.reinforce import drift, random_walk_drift
from figurebook.core.sigmoid import sigmoid
from figurebook.core.trajectories import PATHS
from figurebook.figures.composites import answer, arrows, covering, lanes, reach, rule
from figurebook.figures.digits import number, signed
from figurebook.figures.games.inputs import LARGEST_LOGIT, GameInputs
from figurebook.figures.games.result import BATCHES, RUNS, GameResult
from figurebook.figures.games.summary import PATH_ROLES, STYLES, path_chance, path_reward, story, vector, writer
from figurebook.figures.labels import end_label
from figurebook.figures.marks import Area, Dots, Follow, Handle, Label, Line, Marks, Role, Track
from figurebook.figures.scene import Axis, Chart
from figurebook.figures.shapes import curves, rectangles, segments

RUNS_DRAWN = 10
BATCHES_DRAWN = 60

_TRACK = np.linspace(-5, 5, 41)
_JITTER = np.linspace(-0.3, 0.3, BATCHES_DRAWN)


def logit_track(inputs: GameInputs, name: str, axis: Literal["x", "y"], shared: float = 0) -> Track:
    """Drags a logit by the probability that it gives, along with any `shared` logit."""
    logits = np.unique(np.append(_TRACK - shared, getattr(inputs, name)).clip(-LARGEST_LOGIT, LARGEST_LOGIT))
    chances = sigmoid(logits + shared)
    return Track(name, logits, x=chances) if axis == "x" else Track(name, logits, y=chances)


def _tile(result: GameResult, row: int, left: float, right: float, bottom: float, top: float) -> Marks:
    name, reward = PATHS[row], f"R = {path_reward(result.table, row, 3)}"
    corners, width, height = rectangles(left, right, bottom, top), right - left, top - bottom
    tip = f"{name}: probability {path_chance(result, row)}, {reward}"
    words = f"{name}\n{reward}" if width > 0.35 and height > 0.28 else name
    return [
        Area(name, *corners, PATH_ROLES[row], opacity=0.1 if row % 2 else 0.4, outline="paper", tips=[tip]),
        Label(words, left + width / 2, bottom + height / 2, size="small") if width > 0.22 and height > 0.13 else None,
    ]


def mosaic(result: GameResult, moves: Sequence[Follow | Track], extra: Marks = None) -> Chart:
    """The four paths as tiles. `moves` drag p(r), p(b|r) and p(b|~r)."""
    p, u, v = result.table.p_r, result.table.p_b_given_r, result.table.p_b_given_not_r
    tiles = [(0, p, 0, u), (0, p, u, 1), (p, 1, 0, v), (p, 1, v, 1)]
    write = writer(result, "p_b")
    return Chart(
        "episodes",
        "Where b happens",
        Axis("Share of episodes: r, then ~r", 0, 1, ticks=(0, 0.5, 1), grid=False),
        Axis("Chance of b", 0, 1, ticks=(0, 0.5, 1), grid=False),
        [
            extra,
            [_tile(result, row, *sides) for row, sides in enumerate(tiles)],
            Line("p(b|r)", [0, p], [u, u], "positive"),
            Line("p(b|~r)", [p, 1], [v, v], "negative"),
            Handle("p(r)", p, 0.5, (moves[0],), "truth"),
            Handle("p(b|r)", 0.1 * p, u, (moves[1],), "positive"),
            Handle("p(b|~r)", 0.9 + 0.1 * p, v, (moves[2],), "negative"),
        ],
        f"p(r) is {writer(result, 'p_r')(p)}. b has probability {write(u)} in r and {write(v)} in ~r.",
        note="Area is probability",
    )


def _caption(words: str, tail: float, head: float, y: float, role: Role, *, strong: bool = False) -> Label:
    """On the emptier side of an arrow, and clear of zero."""
    if tail + head >= 0:
        return Label(words, min(tail, head, 0), y, role, "left", size="small", strong=strong, offset=(-0.15, 0))
    return Label(words, max(tail, head, 0), y, role, "right", size="small", strong=strong, offset=(0.15, 0))


def pushes(result: GameResult, usual: float) -> Chart:
    """A lane for each parameter, in which the paths' pushes run head to tail. They seldom pass `usual`."""
    table = result.table
    shafts: list[tuple[int, float, float, float]] = []
    sums, names, y = [], {}, 0.0
    each = zip(table.parameters, result.game.feeds.tolist(), table.path_contribution.T.tolist(), strict=True)
    for name, (to_r, *to_b), lengths in each:
        tail, first = 0.0, y
        for row, length in enumerate(lengths):
            if to_r or to_b[row // 2]:
                shafts.append((row, tail, tail + length, y))
                tail, y = tail + length, y + 1
        sums.append(y)
        names[(first + y) / 2] = STYLES[name].words
        y += 1.4
    rows, tails, heads, ys = np.array(shafts).T
    far = reach(heads, usual / 4 if np.abs(table.path_gradient).max() < usual / 6 else usual)
    totals = table.expected_gradient.tolist()
    contexts: dict[str, tuple[Role, np.ndarray]] = {"r": ("positive", rows < 2), "~r": ("negative", rows >= 2)}
    return Chart(
        "arrows",
        "Each path's push",
        Axis("Running sum of R(τ)∇p(τ)", -far, far, ticks=(-far, 0, far), grid=False).padded(0.025),
        Axis("", sums[-1] + 0.7, -0.7, ticks=names, grid=False, lanes=True),
        [
            rule(x=0),
            rule(y=np.add(sums[:-1], 0.7)),
            answer(
                Line("", *segments(heads, ys, heads, ys + 1), "muted", weight="hair", dash="dotted"),
                [
                    arrows(f"Paths in {name}", tails[own], ys[own], heads[own], ys[own], role, head=far / 15)
                    for name, (role, own) in contexts.items()
                ],
                [_caption(PATHS[row], tail, head, y, PATH_ROLES[row]) for row, tail, head, y in shafts],
                Line("", *segments(0, sums, totals, sums), weight="bold"),
                Dots("Sum", totals, sums, shape="diamond", size=10, tips=list(map(signed, totals))),
                [_caption(f"sum {signed(x)}", 0, x, y, "ink", strong=True) for x, y in zip(totals, sums, strict=True)],
            ),
        ],
        f"The four paths' contributions add up to the expected gradient, {vector(totals)}.",
        note="Head to tail, by parameter",
    )


def _step_axis(steps: int) -> Axis:
    """With room on the right for the curves' names."""
    return Axis("Step", 0, max(steps, 1), ticks=sorted({0, steps // 2, steps}), grid=False).padded(0, 0.28)


def _thinned(steps: int) -> np.ndarray:
    return np.append(np.arange(0, steps, max(math.ceil(steps / 50), 1)), steps)


def training(
    name: str, title: str, note: str, result: GameResult, exact: Sequence[str], sampled: Sequence[str] = ()
) -> Chart:
    """The probabilities named in `exact` under exact ascent, over thin REINFORCE runs of those in `sampled`."""
    steps = len(result.ascent.p_b) - 1
    shown = _thinned(steps)

    def runs(key: str) -> Line:
        points = curves(shown, getattr(result.runs, key)[:RUNS_DRAWN, shown])
        return Line(f"{STYLES[key].words}, sampled", *points, STYLES[key].role, weight="hair", opacity=0.4)

    def ascent(key: str) -> Marks:
        style, path = STYLES[key], getattr(result.ascent, key)[shown]
        curve = Line(f"{style.words}, exact", shown, path, style.role, dash=style.dash, weight="bold")
        start = Dots(f"{style.words} at the start", 0, path[0], style.role, size=7)
        return [start, answer(curve, end_label(style.words, steps, path[-1], style.role))]

    scatter = f" Sampled runs end {number(result.sampled_drift.p_b_given_r)} away in p(b|r), in root mean square."
    return Chart(
        name,
        title,
        _step_axis(steps),
        Axis("Probability", 0, 1, ticks=(0, 0.5, 1)).padded(0.02),
        [answer(map(runs, sampled)), map(ascent, exact)],
        f"Under exact ascent, {'; '.join(story(result, key) for key in exact)}.{scatter if sampled else ''}",
        note=note,
    )


def runs_note(inputs: GameInputs) -> str:
    if inputs.baseline == "group_mean":
        return f"Thin: sampled, at {inputs.batch_size - 1}/{inputs.batch_size} pace"
    return "Thick: exact. Thin: sampled."


def drifts(inputs: GameInputs, result: GameResult) -> Chart:
    styles, shown = [STYLES[name] for name in result.table.parameters], _thinned(inputs.steps)
    distances = drift(result.runs.theta[:, shown], result.ascent.theta[shown]).T
    walks = random_walk_drift(result.batch_gradient.sd, inputs.learning_rate, shown)
    return Chart(
        "drift",
        "Drift from exact ascent",
        _step_axis(inputs.steps),
        covering("Root-mean-square distance", distances, 0.1),
        answer(
            [
                Line(f"{style.words}, random walk", shown, walk, style.role, weight="thin", dash="dashed"),
                Line(f"{style.words}, sampled", shown, distance, style.role),
                end_label(style.words, inputs.steps, distance[-1], style.role),
            ]
            for style, distance, walk in zip(styles, distances, walks, strict=True)
        ),
        f"Sampled runs end {vector(distances[:, -1].tolist())} from exact ascent, in root mean square.",
        note=f"Solid: {RUNS} sampled runs. Dashed: a random walk.",
    )


def batches(inputs: GameInputs, result: GameResult) -> Chart:
    styles = [STYLES[name] for name in result.table.parameters]
    mean, sd, rows = result.batch_gradient.mean, result.batch_gradient.sd, np.arange(len(styles))
    samples = result.batch_gradient.samples[:: BATCHES // BATCHES_DRAWN][:BATCHES_DRAWN]
    return Chart(
        "batches",
        f"Gradients from batches of {inputs.batch_size}",
        covering("Estimated gradient", np.append(samples, mean), 0.25, form="about-zero", grid=False).padded(0.025),
        lanes(style.words for style in styles),
        [
            rule(x=0),
            answer(
                [
                    Dots(f"{style.words}, sampled", samples[:, row], row - _JITTER, style.role, size=5, opacity=0.5)
                    for row, style in enumerate(styles)
                ],
                Line("Exact mean ± sd", *segments(mean - sd, rows, mean + sd, rows)),
                Dots("Exact mean", mean, rows, shape="diamond", size=12),
            ),
        ],
        f"A batch's gradient has mean {vector(mean.tolist())} and standard deviation {vector(sd.tolist())}.",
        note="Dots: sampled. Bar: exact mean ± sd.",
    )
