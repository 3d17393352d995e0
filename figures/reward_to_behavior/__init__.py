"""Reward to behaviour: a behaviour that spreads under training without ever being reinforced."""

import math
from dataclasses import replace

from figurebook.core.trajectories import Game, Trajectories, reward_to_behavior
from figurebook.figures import games
from figurebook.figures.digits import number, probability, short, signed
from figurebook.figures.figure import Figure, Preset
from figurebook.figures.games import STYLES, GameResult, charts, journey, logit_input, tables
from figurebook.figures.games.charts import logit_track
from figurebook.figures.marks import Line
from figurebook.figures.scene import Cell, Readout, Scene, Table
from figurebook.figures.shapes import vertical


class Inputs(games.GameInputs):
    z_r = logit_input(-1, "Logit z, r", "Raises the chance that the policy takes the rewarded route, r.")
    z_b_given_r = logit_input(1.2, "Logit z, b given r", "Raises the chance of b after r.")
    z_b_given_not_r = logit_input(-1.2, "Logit z, b given not r", "Raises the chance of b after ~r.")


# Each path's probability, and its derivative in each parameter.
SYMBOLS = (
    ("c u", "c(1−c) u", "c u(1−u)", ""),
    ("c(1−u)", "c(1−c)(1−u)", "−c u(1−u)", ""),
    ("(1−c) v", "−c(1−c) v", "", "(1−c) v(1−v)"),
    ("(1−c)(1−v)", "−c(1−c)(1−v)", "", "−(1−c) v(1−v)"),
)


def _game(inputs: Inputs) -> Game:
    return reward_to_behavior(
        (inputs.z_r, inputs.z_b_given_r, inputs.z_b_given_not_r),
        reward_r=inputs.reward_r,
        reward_not_r=inputs.reward_not_r,
        behavior_bonus=inputs.behavior_bonus,
    )


def compute(inputs: Inputs) -> GameResult:
    return games.solve(_game(inputs), inputs)


def _takeaway(inputs: Inputs, result: GameResult) -> str:
    start, end, bonus = result.table, result.after_steps, inputs.behavior_bonus
    overall = f"p(b) {journey(start.p_b, end.p_b)}"
    if bonus:
        return (
            f"Now b itself {'earns' if bonus > 0 else 'costs'} {short(abs(bonus))}, so its logits get a gradient too: "
            f"p(b|r) {journey(start.p_b_given_r, end.p_b_given_r)}, and {overall}."
        )
    cause = f"p(r) {journey(start.p_r, end.p_r)}"
    if overall.startswith("p(b) stays"):
        return f"The behaviour's logits get no gradient. Under exact ascent {cause}, and {overall}."
    return f"The behaviour's logits get no gradient, yet {overall}, only because {cause}."


def _table(inputs: Inputs, table: Trajectories) -> Table:
    rows: list[list[str | Cell]] = []
    pushes = table.path_contribution.tolist()
    for row, (chance, *derivatives) in enumerate(SYMBOLS):
        cells = [
            Cell(
                signed(push),
                games.PATH_ROLES[row] if derivative else "muted",
                detail=derivative and f"{'−R' if derivative[0] == '−' else 'R'} · {derivative.removeprefix('−')}",
                struck=push != 0 and push == -partner,
                answer=True,
            )
            for push, partner, derivative in zip(pushes[row], pushes[row ^ 1], derivatives, strict=True)
        ]
        rows.append([*tables.path_cells(table, row, chance), *cells])
    sums = [Cell(signed(total), strong=True, shaded=True, answer=True) for total in table.expected_gradient.tolist()]
    if not inputs.behavior_bonus:
        sums[0] = replace(sums[0], detail=f"{short(inputs.reward_r - inputs.reward_not_r)} p(r)(1−p(r))")
    rows.append([Cell("Sum", strong=True), "", "", *sums])
    return Table(
        "paths",
        "The four paths",
        ["Path", "p(τ)", "R(τ)", *(f"Push on {STYLES[name].words}" for name in table.parameters)],
        rows,
        note="c = p(r), u = p(b|r), v = p(b|~r). A push is one entry of R(τ)∇p(τ).",
    )


def draw(inputs: Inputs, result: GameResult) -> Scene:
    table, end = result.table, result.after_steps
    moves = [logit_track("z_r", "x"), logit_track("z_b_given_r", "y"), logit_track("z_b_given_not_r", "y")]
    trained = Line("p(r) after exact ascent", *vertical(end.p_r), "truth", weight="thin", dash="dashed", answer=True)
    choices = ("p_r", "p_b_given_r", "p_b_given_not_r")
    on_r, *on_b = table.expected_gradient.tolist()
    return Scene(
        _takeaway(inputs, result),
        [
            Readout("Gradient on r", on_r, number, "truth", note="on z(r)"),
            Readout("Gradient on b", math.hypot(*on_b), note="on both its logits"),
            Readout("p(r) at the end", end.p_r, probability, "truth", note=f"from {probability(table.p_r)}"),
            Readout("p(b) at the end", end.p_b, probability, "accent", note=f"from {probability(table.p_b)}"),
            *games.drift_readouts(result),
        ],
        [
            charts.mosaic(table, moves, [trained]),
            charts.training_chart("ascent", "Exact gradient ascent", "Dashed: b overall", result, (*choices, "p_b")),
            charts.training_chart("runs", "REINFORCE", charts.runs_note(inputs), result, choices, choices),
            _table(inputs, table),
            charts.arrows(_game(inputs), table, 0.5),
            charts.batches_chart(inputs, result),
            charts.drift_chart(inputs, result),
            tables.vectors_table(table),
            tables.estimates_table(inputs, result),
        ],
    )


def python(inputs: Inputs) -> str:
    return games.script(
        "reward_to_behavior", repr(_game(inputs).theta), inputs, '"Its length on b:", hypot(*gradient[1:])'
    )


FIGURE = Figure(
    slug="reward-to-behavior",
    title="From reward to behaviour",
    summary="Training can make a behaviour more common without reinforcing it at all.",
    question="The policy learns to earn reward, and b only comes afterwards. Which of its probabilities will change?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset(
            "rides-along",
            "Riding on reward",
            "A rare behaviour becomes the norm, though neither of its logits moves.",
            {"z_r": -3.0, "z_b_given_r": 2.0, "z_b_given_not_r": -3.0},
        ),
        Preset(
            "fades",
            "Fading away",
            "A behaviour that follows failure fades, though it is never punished.",
            {"z_b_given_r": -1.2, "z_b_given_not_r": 1.2},
        ),
        Preset(
            "unrelated",
            "No link",
            "When b is as likely after r as after ~r, p(b) stays put while p(r) climbs.",
            {"z_b_given_r": -0.5, "z_b_given_not_r": -0.5},
        ),
        Preset(
            "real-bonus",
            "Real bonus",
            "Only a reward for the behaviour itself moves its logits.",
            {"behavior_bonus": 0.5, "z_b_given_r": 0.0},
        ),
        Preset(
            "single-episodes",
            "Noisy runs",
            "With one episode a step, p(b|r) wanders far, though its expected gradient is zero.",
            {"batch_size": 1},
        ),
        Preset(
            "baseline",
            "With a baseline",
            "The mean of a pair halves the expected step, and a pair with equal rewards changes nothing.",
            {"batch_size": 2, "baseline": "group_mean"},
        ),
    ),
    controls=("z_r", "z_b_given_r", "z_b_given_not_r", "learning_rate", "batch_size"),
    vary=("z_b_given_r",),
    layout=(("episodes", "ascent", "runs"), ("paths",)),
    below=(("arrows", "batches", "drift"), ("vectors", "estimates")),
    cover="ascent",
    reading=r"""
The policy makes two choices. First it earns the reward, $r$, or fails to, ${\sim}r$. Then it shows a behaviour, $b$, or
does not, with a chance that depends on how the first choice went. Think of a model that solves a problem and then
sounds pleased. The pleasure follows the reward and does nothing to earn it.

**Where b happens** draws each path as a tile whose area is its probability, so the lower two make up $p(b)$. Training
slides the divide to the dashed line. Their total area changes, though neither changes height.

**The four paths** shows why. The two paths through $r$ earn the same and push $z_{b|r}$ equally hard in opposite
directions, so they are struck out. So are the two through ${\sim}r$. The pushes on $z_r$ all point one way.

**Exact gradient ascent** follows the table's sum. **REINFORCE** follows a sampled batch at each step, so the
conditional probabilities wander although nothing pushes them on average. *Drift* is the root-mean-square distance of 20
runs from exact ascent. With the group-mean baseline, a batch whose rewards are all alike changes nothing, so the
wandering dies down as $p(r)$ nears 1.
""",
    formulas=(
        (
            "Each of the three probabilities has a logit of its own.",
            r"p(r) = \sigma(z_r), \qquad p(b \mid r) = \sigma(z_{b|r}), \qquad "
            r"p(b \mid {\sim}r) = \sigma(z_{b|{\sim}r})",
        ),
        (
            "With rewards of $+1$ and $-1$ and no bonus, the table sums to a gradient on $z_r$ alone.",
            r"\nabla \mathbb{E}[R] = \sum_\tau R(\tau) \nabla p(\tau) = 2\, p(r) \big(1 - p(r)\big) \, (1, 0, 0)",
        ),
        (
            "The overall rate of the behaviour is a mixture, and training changes its weights.",
            r"p(b) = p(r)\, p(b \mid r) + \big(1 - p(r)\big)\, p(b \mid {\sim}r)",
        ),
        (
            "We write $g$ for the score. While every path can happen, it has mean zero.",
            r"g = \nabla \log p(\tau), \qquad \nabla \mathbb{E}[R] = \mathbb{E}[R\, g] = \operatorname{Cov}[R, g]",
        ),
        *games.ESTIMATOR_FORMULAS,
    ),
    things_to_try=(
        "Drag the two behaviour knobs past each other. $p(b)$ turns from rising to falling, and the gradient does not "
        "change at all.",
        "Set the logit of $r$ to $-5$, then 0, then 5. Where is the gradient largest, and why does learning start "
        "slowly?",
        "Add a small negative bonus. Can $b$ become more common while it is being punished?",
    ),
)
