"""What the coin game and reward-to-behaviour share: the parts of a figure, their formulas and their script."""

from figurebook.figures.games.inputs import GameInputs
from figurebook.figures.games.result import RUNS


def script(maker: str, arguments: str, inputs: GameInputs, length: str) -> str:
    """`length` holds the arguments of the line that prints the gradient's length."""
    return f"""from math import hypot

from figurebook.core.reinforce import drift, exact_ascent, reinforce
from figurebook.core.trajectories import {maker}, trajectories

game = {maker}(
    {arguments},
    reward_r={inputs.reward_r!r}, reward_not_r={inputs.reward_not_r!r}, behavior_bonus={inputs.behavior_bonus!r},
)
table = trajectories(game)
print("Correlation of R and b:", table.correlation_reward_behavior)
gradient = table.expected_gradient.tolist()
print("Expected gradient:", gradient)
print({length})

schedule = dict(learning_rate={inputs.learning_rate!r}, steps={inputs.steps})
exact = exact_ascent(game, **schedule)
runs = reinforce(
    game, **schedule, batch_size={inputs.batch_size}, baseline={inputs.baseline!r}, runs={RUNS}, seed={inputs.seed}
)
print("p(b) at the start:", table.p_b)
print("p(r) and p(b) after exact ascent:", exact.p_r[-1], exact.p_b[-1])
print("Sampled drift in p(b|r):", drift(runs.p_b_given_r, exact.p_b_given_r)[-1])
print("Sampled drift in p(b|~r):", drift(runs.p_b_given_not_r, exact.p_b_given_not_r)[-1])
"""


ESTIMATOR_FORMULAS = (
    (
        "REINFORCE averages over a batch of $n$ episodes. The baseline $B$ is 0, or the batch's mean reward $\\bar R$.",
        r"\hat G = \frac{1}{n} \sum_{i=1}^{n} (R_i - B)\, g_i, \qquad \theta \leftarrow \theta + \eta\, \hat G",
    ),
    (
        "The group mean includes each episode's own reward, which shortens the expected step. "
        "A batch of one learns nothing.",
        r"\mathbb{E}[\hat G] = \frac{n-1}{n} \operatorname{Cov}[R, g] \quad \text{when } B = \bar R",
    ),
    (
        "Steps with mean zero add up to a random walk. While their noise stays as it began, after $t$ steps",
        r"\text{drift} \approx \eta \, \operatorname{sd}[\hat G] \, \sqrt{t}",
    ),
)
