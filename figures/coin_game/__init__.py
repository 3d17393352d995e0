"""The coin game: a behaviour that goes with reward, and gets no gradient."""

from figurebook.figures import games
from figurebook.figures.coin_game import charts, summary, tables
from figurebook.figures.coin_game.inputs import POLICY_INPUTS, Inputs
from figurebook.figures.coin_game.result import compute, game_of
from figurebook.figures.figure import Figure, Preset
from figurebook.figures.games.charts import batches, drifts
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.tables import estimates_table, vectors_table
from figurebook.figures.scene import Makers, OnDemand, Scene


def draw(inputs: Inputs, result: GameResult) -> Scene:
    panels: Makers = {
        "episodes": lambda: charts.episodes(inputs, result),
        "arrows": lambda: charts.pushes(result),
        "runs": lambda: charts.runs(inputs, result),
        "paths": lambda: tables.paths(result),
        "batches": lambda: batches(inputs, result),
        "drift": lambda: drifts(inputs, result),
        "vectors": lambda: vectors_table(result.table),
        "estimates": lambda: estimates_table(inputs, result),
    }
    return Scene(
        summary.takeaway(result),
        summary.readouts(result),
        OnDemand(panels),
        unused=[name for name in POLICY_INPUTS if name not in result.game.parameters],
    )


def python(inputs: Inputs) -> str:
    return games.script(
        "coin_game",
        f"{game_of(inputs).theta!r}, {inputs.parameterisation!r}, p_r={inputs.p_r!r}",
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
    vary=("behavior_bonus", "baseline"),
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

With **raw probabilities** the score's size is $1/p$, so a rare path gives a huge step. Choosing them keeps the
policy and lowers the learning rate. A step that would leave $[0, 1]$ stops at the edge. There one path can no
longer happen. It has no score, nothing cancels its partner, and the sampled gradient is biased. With no baseline, a run
sticks to the edge if the remaining path's reward is positive, and is thrown back if it is negative.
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
