"""The coin game: a behaviour that goes with reward, and gets no gradient."""

import math

from figurebook.core.trajectories import FEEDS, Game, Trajectories, coin_game
from figurebook.figures import games
from figurebook.figures.digits import number, probability, short, signed
from figurebook.figures.figure import Figure, Preset
from figurebook.figures.games import GameResult, charts, journey, logit_input, tables, vector
from figurebook.figures.games.charts import logit_track
from figurebook.figures.inputs import Choice, Number
from figurebook.figures.marks import Follow, Track
from figurebook.figures.scene import Cell, Readout, Scene, Table


def _probability_input(default: float, label: str, doc: str) -> Number:
    return Number(default, bounds=(0, 1), step=0.01, label=label, doc=doc, group="Policy")


class Inputs(games.GameInputs):
    parameterisation = Choice(
        "shared_logit",
        options={"shared_logit": "Shared logit", "two_logits": "Two logits", "probabilities": "Probabilities"},
        label="Parameterisation",
        doc="What training adjusts: a logit for each context and one for both, the two alone, or raw probabilities.",
        group="Policy",
    )
    p_r = Number(0.5, bounds=(0, 1), step=0.01, label="Coin's bias, p(r)", doc="The chance that the coin gives r.")
    z_b = logit_input(0, "Shared logit z, b", "Raises the chance of b in both contexts.")
    z_b_given_r = logit_input(1.4, "Logit z, b given r", "Raises the chance of b in context r.")
    z_b_given_not_r = logit_input(-1.4, "Logit z, b given not r", "Raises the chance of b in context ~r.")
    p_b_given_r = _probability_input(0.8, "p(b given r)", "The chance of b in context r.")
    p_b_given_not_r = _probability_input(0.2, "p(b given not r)", "The chance of b in context ~r.")


DIRECTIONS = ("d₁", "d₂")
POLICY_INPUTS = ("z_b", "z_b_given_r", "z_b_given_not_r", "p_b_given_r", "p_b_given_not_r")


def _game(inputs: Inputs) -> Game:
    return coin_game(
        [getattr(inputs, name) for name in FEEDS[inputs.parameterisation]],
        inputs.parameterisation,
        p_r=inputs.p_r,
        reward_r=inputs.reward_r,
        reward_not_r=inputs.reward_not_r,
        behavior_bonus=inputs.behavior_bonus,
    )


def compute(inputs: Inputs) -> GameResult:
    return games.solve(_game(inputs), inputs)


def _takeaway(inputs: Inputs, result: GameResult) -> str:
    table, bonus = result.table, inputs.behavior_bonus
    if (table.mean_reward_times_score != table.expected_gradient).any():
        return (
            f"The expected gradient is {vector(table.expected_gradient)}, but at a probability of 0 or 1 a path is "
            f"never sampled, so reward times score averages {vector(table.mean_reward_times_score)}."
        )
    if bonus:
        return (
            f"Now b itself {'earns' if bonus > 0 else 'costs'} {short(abs(bonus))}, so the paths no longer cancel. "
            f"Under exact ascent p(b) {journey(table.p_b, result.after_steps.p_b)}."
        )
    correlation = table.correlation_reward_behavior
    if math.isnan(correlation):
        opening = "The correlation of reward and behaviour is undefined, and"
    elif correlation == 0:
        opening = "Reward and behaviour are uncorrelated, and"
    else:
        opening = f"Reward and behaviour have a correlation of {_correlation(correlation)}, yet"
    gradient = number(math.hypot(*table.expected_gradient))
    lesson = f"{opening} the expected gradient is exactly {gradient}: in each context, b earns the same as ~b."
    drift = result.sampled_drift.p_b_given_r
    return f"{lesson} Sampled p(b|r) still drifts by {number(drift)}." if drift else lesson


def _correlation(value: float) -> str:
    return "−" + probability(-value) if value < 0 else probability(value)


def _symbols(game: Game) -> list[tuple[str, str, str]]:
    """Each row's probability, its gradient and its score, the last two without their direction."""
    rows = []
    for context, p in (("c", "u"), ("(1−c)", "v")):
        slope = f"{context} {p}(1−{p})" if game.has_logits else context
        hit, miss = (f"(1−{p})", f"−{p}") if game.has_logits else (f"1/{p}", f"−1/(1−{p})")
        rows += [(f"{context} {p}", slope, hit), (f"{context}(1−{p})", f"−{slope}", miss)]
    return rows


def _multiple(size: float, direction: str) -> str:
    return f"{signed(size)} {direction}" if size and not math.isnan(size) else number(size)


def _table(game: Game, table: Trajectories) -> Table:
    """Every vector in a context is a multiple of one direction: d₁ in r, and d₂ in ~r."""
    rows: list[list[str | Cell]] = []
    pushes, directions = table.path_contribution, game.feeds[:, 1:].T
    for row, (chance, gradient, score) in enumerate(_symbols(game)):
        name, entry = DIRECTIONS[row // 2], directions[row // 2].argmax()
        cancels = bool(pushes[row].any() and (pushes[row] == -pushes[row ^ 1]).all())
        rows.append(
            [
                *tables.path_cells(table, row, chance),
                Cell(_multiple(table.path_gradient[row, entry], name), detail=f"{gradient} {name}"),
                Cell(_multiple(table.path_score[row, entry], name), detail=f"{score} · {name}"),
                Cell(_multiple(pushes[row, entry], name), games.PATH_ROLES[row], struck=cancels, answer=True),
            ]
        )
    # The last two parameters belong to one context each.
    in_r, in_not_r = map(_multiple, table.expected_gradient[-2:].tolist(), DIRECTIONS)
    total = " ".join(part for part in (in_r, in_not_r) if part != "0") or "0"
    rows.append([Cell("Sum", strong=True), "", "", "", "", Cell(total, strong=True, shaded=True, answer=True)])
    first, second = map(vector, directions.tolist())
    return Table(
        "paths",
        "The four paths",
        ["Path", "p(τ)", "R(τ)", "∇p(τ)", "Score ∇p(τ)/p(τ)", "Push R(τ)∇p(τ)"],
        rows,
        note=f"c = p(r), u = p(b|r), v = p(b|~r). In {tables.theta(table)}, d₁ = {first}, d₂ = {second}.",
    )


def _moves(inputs: Inputs, game: Game) -> list[Follow | Track]:
    coin = Follow("p_r", "x")
    if not game.has_logits:
        return [coin, Follow("p_b_given_r", "y"), Follow("p_b_given_not_r", "y")]
    shift = inputs.z_b if "z_b" in game.parameters else 0
    return [coin, logit_track("z_b_given_r", "y", shift), logit_track("z_b_given_not_r", "y", shift)]


def draw(inputs: Inputs, result: GameResult) -> Scene:
    game, table = _game(inputs), result.table
    conditionals = ("p_b_given_r", "p_b_given_not_r")
    jumpy = not game.has_logits and inputs.learning_rate * max(result.batch_gradient.sd.tolist()) > 0.05
    note = "Lower the learning rate" if jumpy else charts.runs_note(inputs)
    return Scene(
        _takeaway(inputs, result),
        [
            Readout("Correlation", table.correlation_reward_behavior, _correlation, note="of R and b", answer=False),
            Readout("Gradient", math.hypot(*table.expected_gradient), note="length of ∇E[R]"),
            Readout("p(b) at the start", table.p_b, probability, "accent", note="over both contexts", answer=False),
            Readout("p(b) at the end", result.after_steps.p_b, probability, "accent", note="by exact ascent"),
            *games.drift_readouts(result),
        ],
        [
            charts.mosaic(table, _moves(inputs, game)),
            charts.arrows(game, table, 0.16 if game.has_logits else 1),
            charts.training_chart("runs", "Training", note, result, conditionals, conditionals),
            _table(game, table),
            charts.batches_chart(inputs, result),
            charts.drift_chart(inputs, result),
            tables.vectors_table(table),
            tables.estimates_table(inputs, result),
        ],
        unused=[name for name in POLICY_INPUTS if name not in game.parameters],
    )


def python(inputs: Inputs) -> str:
    return games.script(
        "coin_game",
        f"{_game(inputs).theta!r}, {inputs.parameterisation!r}, p_r={inputs.p_r!r}",
        inputs,
        '"Its length:", hypot(*gradient)',
    )


FIGURE = Figure(
    slug="coin-game",
    title="The coin game",
    summary="A behaviour can go hand in hand with reward and still get no policy gradient.",
    question="A coin decides the reward, and b is more common when it pays. Which way will training push b?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset(
            "near-perfect",
            "Near-perfect link",
            "Even at a correlation of 0.9, the expected gradient is exactly zero.",
            {"z_b_given_r": 3.0, "z_b_given_not_r": -3.0},
        ),
        Preset(
            "biased-coin",
            "Biased coin",
            "The zero owes nothing to a fair coin: the paths cancel within each context.",
            {"p_r": 0.8},
        ),
        Preset(
            "real-bonus",
            "Real bonus",
            "Pay for the behaviour itself and the arrows stop cancelling.",
            {"behavior_bonus": 0.5},
        ),
        Preset(
            "penalised",
            "Linked but penalised",
            "The behaviour goes with high reward, and training drives it out.",
            {"behavior_bonus": -0.5},
        ),
        Preset(
            "noisy",
            "Noisy rewards",
            "Adding 4 to every reward leaves the gradient at zero, but the runs scatter much further.",
            {"reward_r": 5.0, "reward_not_r": 3.0},
        ),
        Preset(
            "baseline",
            "With a baseline",
            "Subtracting the group's mean reward removes the scatter that the extra 4 caused.",
            {"reward_r": 5.0, "reward_not_r": 3.0, "baseline": "group_mean"},
        ),
        Preset(
            "boundary",
            "On the edge",
            "At raw probabilities of 0 and 1, two paths are never sampled, and the sampled gradient is biased.",
            {"parameterisation": "probabilities", "p_b_given_r": 1.0, "p_b_given_not_r": 0.0, "learning_rate": 0.01},
        ),
    ),
    controls=("behavior_bonus", "p_r", "parameterisation", "learning_rate", "batch_size"),
    vary=("behavior_bonus", "parameterisation"),
    layout=(("episodes", "arrows", "runs"), ("paths",)),
    below=(("batches", "drift"), ("vectors", "estimates")),
    cover="arrows",
    reading=r"""
A coin picks the context: $r$, which pays, or ${\sim}r$, which does not. The policy sees the context and then shows a
behaviour, $b$, or does not, ${\sim}b$. That makes four paths $\tau$. Unless you add a bonus, the reward is settled
before the policy acts.

**Where b happens** draws each path as a tile whose area is its probability. When the two lower tiles differ in height,
$b$ is correlated with the context, and so with the reward.

In **the four paths**, every vector of context $r$ is a multiple of one direction, $d_1$, which has a 1 for each
parameter that acts there. Those of ${\sim}r$ are multiples of $d_2$.

**Each path's push** is the table's last column, with a lane for each parameter. Whatever probability a change gives to
$(r, b)$ it takes from $(r, {\sim}b)$. If those two paths earn the same, the second arrow undoes the first, and the
table strikes both out. The same goes for ${\sim}r$.

**Training** sets exact gradient ascent beside REINFORCE, which sees only a batch of sampled episodes at each step. A
batch's pushes seldom cancel, so each run wanders even when the expected gradient is zero. *Drift* is the
root-mean-square distance of 20 runs from exact ascent.

With **raw probabilities** the score's size is $1/p$, so a rare path gives a huge step: use a small learning rate. A
step that would leave $[0, 1]$ stops at the edge. There one path can no longer happen. It has no score, nothing
cancels its partner, and the sampled gradient is biased. With no baseline, a run sticks to the edge if the remaining
path's reward is positive, and is thrown back if it is negative.
""",
    formulas=(
        (
            "The policy, with a shared logit. With two logits, leave out $z_b$.",
            r"p(b \mid r) = \sigma(z_b + z_{b|r}), \qquad p(b \mid {\sim}r) = \sigma(z_b + z_{b|{\sim}r})",
        ),
        (
            "We write $g$ for the score, $\\nabla \\log p(\\tau)$. If $C$ is the context that came up, its parts are",
            r"g_{b|r} = \mathbf{1}[C = r] \, \big(\mathbf{1}[b] - p(b \mid r)\big), \qquad "
            r"g_b = \mathbf{1}[b] - p(b \mid C)",
        ),
        (
            "While every path can happen, the score has mean zero. So the gradient is a covariance, but with $g$, "
            "not with $b$.",
            r"\nabla \mathbb{E}[R] = \sum_\tau R(\tau) \nabla p(\tau) = \mathbb{E}[R\, g] = \operatorname{Cov}[R, g]",
        ),
        (
            "Only the difference that $b$ makes within a context is left.",
            r"\frac{\partial\, \mathbb{E}[R]}{\partial z_{b|r}} = p(r)\, p(b \mid r) \big(1 - p(b \mid r)\big) "
            r"\big(R(r, b) - R(r, {\sim}b)\big)",
        ),
        *games.ESTIMATOR_FORMULAS,
    ),
    things_to_try=(
        "Drag the knobs to make the correlation as large as you can, then negative. Watch the sums of the arrows.",
        "Find a bonus at which reward and behaviour are positively correlated, yet training makes $b$ rarer.",
        "Make the batch four times as large, and the drift roughly halves. Then choose the group-mean baseline with a "
        "batch of one.",
    ),
)
