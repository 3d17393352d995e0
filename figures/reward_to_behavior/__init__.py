"""Reward to behaviour: a behaviour that spreads under training without ever being reinforced."""

from figurebook.figures import games
from figurebook.figures.figure import Figure, Preset
from figurebook.figures.games.charts import batches, drifts, pushes
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.tables import estimates_table, vectors_table
from figurebook.figures.reward_to_behavior import charts, summary, tables
from figurebook.figures.reward_to_behavior.inputs import Inputs
from figurebook.figures.reward_to_behavior.result import compute, game_of
from figurebook.figures.scene import Makers, OnDemand, Scene


def draw(inputs: Inputs, result: GameResult) -> Scene:
    panels: Makers = {
        "episodes": lambda: charts.episodes(inputs, result),
        "ascent": lambda: charts.ascent(result),
        "runs": lambda: charts.runs(inputs, result),
        "paths": lambda: tables.paths(result),
        "arrows": lambda: pushes(result, 0.5),
        "batches": lambda: batches(inputs, result),
        "drift": lambda: drifts(inputs, result),
        "vectors": lambda: vectors_table(result.table),
        "estimates": lambda: estimates_table(inputs, result),
    }
    return Scene(summary.takeaway(result), summary.readouts(result), OnDemand(panels))


def python(inputs: Inputs) -> str:
    return games.script(
        "reward_to_behavior", repr(game_of(inputs).theta), inputs, '"Its length on b:", hypot(*gradient[1:])'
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
slides the divide to the dashed line. With no bonus, their total area changes though neither changes height.

**The four paths** shows why. The two paths through $r$ earn the same and push $z_{b|r}$ equally hard in opposite
directions, so they are struck out. So are the two through ${\sim}r$. With rewards of $+1$ and $-1$, the pushes on $z_r$
all point one way.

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
