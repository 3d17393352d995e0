"""The charts that the coin game and reward-to-behaviour share."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from figurebook.core.reinforce import drift, random_walk_drift
from figurebook.core.sigmoid import sigmoid
from figurebook.core.trajectories import PATHS, Game, Trajectories
from figurebook.figures.digits import number, probability, short, signed
from figurebook.figures.games import BATCHES, PATH_ROLES, RUNS, STYLES, GameInputs, GameResult, journey, vector
from figurebook.figures.inputs import linear_stops
from figurebook.figures.marks import Area, Dots, Follow, Handle, Label, Line, Mark, Role, Shape, Side, Track
from figurebook.figures.scene import Axis, Chart
from figurebook.figures.shapes import curves, rectangles, segments, vertical

RUNS_DRAWN = 10
BATCHES_DRAWN = 60
LOGIT_STOPS = np.array(linear_stops(-5, 5, 0.1))


def _reach(needed: float, least: float) -> float:
    """An axis limit that holds still: `least`, doubled until it is enough."""
    return least * 2.0 ** math.ceil(math.log2(max(needed / least, 1)))


def _spread(heights: Sequence[float], gap: float, top: float) -> list[float]:
    """Heights for labels: near those asked for, `gap` apart and between 0 and `top`. A crowd parts both ways."""
    order = np.argsort(heights)
    room = gap * np.arange(len(heights))
    # With each label's room taken off, labels are far enough apart exactly when their heights rise.
    packed = np.asarray(heights)[order] - room
    rising = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return list((np.clip(rising, gap / 3, top - room[-1]) + room)[np.argsort(order)])


def _end_labels(heights: Mapping[str, float], steps: int, top: float) -> list[Label]:
    placed = _spread(list(heights.values()), 0.09 * top, top)
    return [
        Label(STYLES[name].words, steps, height, STYLES[name].role, "right", size="small", strong=True, answer=True)
        for name, height in zip(heights, placed, strict=True)
    ]


def _step_axis(steps: int) -> Axis:
    """With room on the right for the curves' names."""
    return Axis("Step", 0, 1.28 * max(steps, 1), ticks=sorted({0, steps // 2, steps}), grid=False)


def _thinned(steps: int) -> list[int]:
    return [*range(0, steps, max(math.ceil(steps / 50), 1)), steps]


def _lanes(table: Trajectories, heights: Iterable[float]) -> dict[float, str]:
    return {height: STYLES[name].words for height, name in zip(heights, table.parameters, strict=True)}


def logit_track(name: str, axis: str, shift: float = 0) -> Track:
    """Drags a logit by the probability that it gives."""
    chances = sigmoid(LOGIT_STOPS + shift)
    return Track(name, LOGIT_STOPS, x=chances) if axis == "x" else Track(name, LOGIT_STOPS, y=chances)


def mosaic(table: Trajectories, moves: Sequence[Follow | Track], extra: Sequence[Mark] = ()) -> Chart:
    """The four paths as tiles. `moves` drag p(r), p(b|r) and p(b|~r)."""
    p, u, v = table.p_r, table.p_b_given_r, table.p_b_given_not_r
    tiles = [(0, p, 0, u), (0, p, u, 1), (p, 1, 0, v), (p, 1, v, 1)]
    marks: list[Mark] = list(extra)
    for row, (left, right, bottom, top) in enumerate(tiles):
        reward = f"R = {'+' * bool(table.path_reward[row] > 0)}{short(table.path_reward[row], 3)}"
        tip = f"{PATHS[row]}: probability {probability(table.path_probability[row])}, {reward}"
        corners, opacity = rectangles(left, right, bottom, top), 0.1 if row % 2 else 0.4
        marks.append(Area(PATHS[row], *corners, PATH_ROLES[row], opacity=opacity, outline="paper", tips=[tip]))
        width, height = right - left, top - bottom
        if width > 0.22 and height > 0.13:
            words = f"{PATHS[row]}\n{reward}" if height > 0.28 and width > 0.35 else PATHS[row]
            marks.append(Label(words, left + width / 2, bottom + height / 2, size="small"))
    marks += [
        Line("p(b|r)", [0, p], u, "positive"),
        Line("p(b|~r)", [p, 1], v, "negative"),
        Handle("p(r)", p, 0.5, (moves[0],), "truth"),
        Handle("p(b|r)", 0.1 * p, u, (moves[1],), "positive"),
        Handle("p(b|~r)", 0.9 + 0.1 * p, v, (moves[2],), "negative"),
    ]
    return Chart(
        "episodes",
        "Where b happens",
        Axis("Share of episodes: r, then ~r", 0, 1, ticks=(0, 0.5, 1), grid=False),
        Axis("Chance of b", 0, 1, ticks=(0, 0.5, 1), grid=False),
        marks,
        f"Context r has probability {probability(p)}. b has probability {probability(u)} in r "
        f"and {probability(v)} in ~r.",
        note="Area is probability",
    )


def arrows(game: Game, table: Trajectories, least: float) -> Chart:
    """A lane for each parameter, in which the paths' contributions run head to tail."""
    feeds = game.feeds.tolist()
    shafts: list[tuple[int, float, float, float]] = []
    sums, middles, height = [], [], 0.0
    for (to_r, *to_b), pushes in zip(feeds, table.path_contribution.T.tolist(), strict=True):
        tail, first = 0.0, height
        for row, push in enumerate(pushes):
            if to_r or to_b[row // 2]:
                shafts.append((row, tail, tail + push, height))
                tail, height = tail + push, height - 1
        sums.append(height)
        middles.append((first + height) / 2)
        height -= 1.4
    if np.abs(table.path_gradient).max() < least / 6:
        least /= 4
    reach = _reach(max(abs(head) for _, _, head, _ in shafts), least)

    def beside(words: str, low: float, high: float, y: float, role: Role, strong: bool = False) -> Label:
        side: Side = "left" if low + high >= 0 else "right"
        x = min(low, 0) - reach / 50 if side == "left" else max(high, 0) + reach / 50
        return Label(words, x, y, role, side, size="small", strong=strong, answer=True)

    rows, tails, heads, ys = np.array(shafts).T
    marks: list[Mark] = [
        Line("", *vertical(0), "muted", weight="hair"),
        Line("", *segments(-np.inf, (rules := np.array(sums[:-1]) - 0.7), np.inf, rules), "muted", weight="hair"),
        Line("", *segments(heads, ys, heads, ys - 1), "muted", weight="hair", dash="dotted", answer=True),
    ]
    directions: tuple[tuple[Shape, int], ...] = (("right", 1), ("left", -1))
    for context, name in enumerate(("Paths in r", "Paths in ~r")):
        mine, role = rows // 2 == context, PATH_ROLES[2 * context]
        marks.append(Line(name, *segments(tails[mine], ys[mine], heads[mine], ys[mine]), role, answer=True))
        for shape, sign in directions:
            lengths = sign * (heads - tails)
            shown = mine & (lengths > reach / 200)
            tips = [signed(sign * length) for length in lengths[shown].tolist()]
            centres = heads[shown] - sign * np.minimum(lengths[shown] / 2, reach / 30)
            marks.append(Dots(name, centres, ys[shown], role, size=9, shape=shape, tips=tips, answer=True))
    marks += [beside(PATHS[row], min(a, b), max(a, b), y, PATH_ROLES[row]) for row, a, b, y in shafts]
    totals = table.expected_gradient.tolist()
    marks.append(Line("", *segments(0, sums, totals, sums), weight="bold", answer=True))
    marks.append(Dots("Sum", totals, sums, shape="diamond", size=10, tips=list(map(signed, totals)), answer=True))
    marks += [
        beside(f"sum {signed(total)}", total, total, y, "ink", True) for total, y in zip(totals, sums, strict=True)
    ]
    return Chart(
        "arrows",
        "Each path's push",
        Axis("R(τ) ∇p(τ)", -1.05 * reach, 1.05 * reach, ticks=(-reach, 0, reach), grid=False),
        Axis("", sums[-1] - 0.7, 0.7, ticks=_lanes(table, middles), grid=False),
        marks,
        f"The four paths' contributions add up to the expected gradient, {vector(totals)}.",
        note="Head to tail, by parameter",
    )


def training_chart(
    name: str, title: str, note: str, result: GameResult, exact: Sequence[str], sampled: Sequence[str] = ()
) -> Chart:
    """The probabilities named in `exact` under exact ascent, over thin REINFORCE runs of those in `sampled`."""
    steps = len(result.ascent.p_b) - 1
    shown = _thinned(steps)
    marks: list[Mark] = []
    for key in sampled:
        style, runs = STYLES[key], getattr(result.runs, key)[:RUNS_DRAWN, shown]
        marks.append(
            Line(f"{style.words}, sampled", *curves(shown, runs), style.role, weight="hair", opacity=0.4, answer=True)
        )
    paths = {key: getattr(result.ascent, key) for key in exact}
    for key, path in paths.items():
        style = STYLES[key]
        marks.append(
            Line(f"{style.words}, exact", shown, path[shown], style.role, dash=style.dash, weight="bold", answer=True)
        )
        marks.append(Dots(f"{style.words} at the start", 0, path[0], style.role, size=7))
    marks += _end_labels({key: path[-1] for key, path in paths.items()}, steps, 1)
    story = "; ".join(f"{STYLES[key].words} {journey(path[0], path[-1])}" for key, path in paths.items())
    scatter = f" Sampled runs end {number(result.sampled_drift.p_b_given_r)} away in p(b|r), in root mean square."
    return Chart(
        name,
        title,
        _step_axis(steps),
        Axis("Probability", -0.02, 1.02, ticks=(0, 0.5, 1)),
        marks,
        f"Under exact ascent, {story}.{scatter if sampled else ''}",
        note=note,
    )


def runs_note(inputs: GameInputs) -> str:
    if inputs.baseline == "group_mean":
        return f"Thin: sampled, at {inputs.batch_size - 1}/{inputs.batch_size} pace"
    return "Thick: exact. Thin: sampled."


def drift_chart(inputs: GameInputs, result: GameResult) -> Chart:
    names, shown = result.table.parameters, _thinned(inputs.steps)
    distances = drift(result.runs.theta[:, shown], result.ascent.theta[shown]).T
    walks = random_walk_drift(result.batch_gradient.sd, inputs.learning_rate, shown)
    top = _reach(distances.max(), 0.1)
    marks: list[Mark] = []
    for name, distance, walk in zip(names, distances, walks, strict=True):
        words, role = STYLES[name].words, STYLES[name].role
        marks.append(Line(f"{words}, random walk", shown, walk, role, weight="thin", dash="dashed", answer=True))
        marks.append(Line(f"{words}, sampled", shown, distance, role, answer=True))
    marks += _end_labels(dict(zip(names, distances[:, -1].tolist(), strict=True)), inputs.steps, top)
    return Chart(
        "drift",
        "Drift from exact ascent",
        _step_axis(inputs.steps),
        Axis("Root-mean-square distance", 0, top),
        marks,
        f"At the last step, sampled runs are {vector(distances[:, -1])} from exact ascent, in root mean square.",
        note=f"Solid: {RUNS} sampled runs. Dashed: a random walk.",
    )


def batches_chart(inputs: GameInputs, result: GameResult) -> Chart:
    batches = result.batch_gradient
    lanes = [-float(index) for index in range(len(batches.mean))]
    samples = batches.samples[:: BATCHES // BATCHES_DRAWN][:BATCHES_DRAWN]
    reach = _reach(max(np.abs(samples).max(), np.abs(batches.mean).max()), 0.25)
    jitter = np.linspace(-0.3, 0.3, BATCHES_DRAWN)
    marks: list[Mark] = [Line("", *vertical(0), "muted", weight="hair")]
    for name, lane, values in zip(result.table.parameters, lanes, samples.T, strict=True):
        style = STYLES[name]
        marks.append(
            Dots(f"{style.words}, sampled", values, lane + jitter, style.role, size=5, opacity=0.5, answer=True)
        )
    spans = segments(batches.mean - batches.sd, lanes, batches.mean + batches.sd, lanes)
    marks.append(Line("Exact mean ± sd", *spans, answer=True))
    marks.append(Dots("Exact mean", batches.mean, lanes, shape="diamond", size=12, answer=True))
    return Chart(
        "batches",
        f"Gradients from batches of {inputs.batch_size}",
        Axis("Estimated gradient", -1.05 * reach, 1.05 * reach, grid=False),
        Axis("", lanes[-1] - 0.5, 0.5, ticks=_lanes(result.table, lanes), grid=False),
        marks,
        f"A batch's gradient has mean {vector(batches.mean)} and standard deviation {vector(batches.sd)}.",
        note="Dots: sampled. Bar: exact mean ± sd.",
    )
