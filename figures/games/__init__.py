"""What the coin game and reward-to-behaviour share: their training inputs, their result and their wording."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import param

from figurebook.core.arrays import Floats
from figurebook.core.reinforce import Training, batch_moments, drift, exact_ascent, reinforce, sampled_gradients
from figurebook.core.trajectories import Game, Trajectories, trajectories
from figurebook.figures.digits import probability, short
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.inputs import Choice, Integer, Number, Seed
from figurebook.figures.marks import Dash, Role
from figurebook.figures.scene import Readout

RUNS = 20
BATCHES = 1000
PATH_ROLES: tuple[Role, ...] = ("positive", "positive", "negative", "negative")


@dataclass(frozen=True)
class Style:
    words: str
    role: Role
    dash: Dash = "solid"


STYLES = {
    "p_r": Style("p(r)", "truth"),
    "p_b_given_r": Style("p(b|r)", "positive"),
    "p_b_given_not_r": Style("p(b|~r)", "negative"),
    "p_b": Style("p(b)", "accent", "dashed"),
    "z_r": Style("z(r)", "truth"),
    "z_b": Style("z(b)", "accent"),
    "z_b_given_r": Style("z(b|r)", "positive"),
    "z_b_given_not_r": Style("z(b|~r)", "negative"),
}


def logit_input(default: float, label: str, doc: str) -> Number:
    return Number(default, bounds=(-700, 700), slider=(-5, 5), step=0.1, label=label, doc=doc, group="Policy")


def _reward_input(default: float, label: str, doc: str) -> Number:
    return Number(default, bounds=(-100, 100), slider=(-5, 5), step=0.1, label=label, doc=doc, group="Rewards")


class GameInputs(param.Parameterized):
    behavior_bonus = Number(
        0,
        bounds=(-100, 100),
        slider=(-0.5, 0.5),
        step=0.01,
        label="Behavior bonus",
        doc="Added to the reward whenever b occurs. At 0 the behaviour itself earns nothing.",
        group="Rewards",
    )
    reward_r = _reward_input(1, "Reward in r", "The reward of every episode in context r.")
    reward_not_r = _reward_input(-1, "Reward in not r", "The reward of every episode in context ~r.")
    learning_rate = Number(
        0.2,
        bounds=(0, 100),
        slider=(0.001, 10),
        step="log",
        label="Learning rate",
        doc="Each step moves the parameters by this multiple of the gradient.",
        group="Training",
    )
    steps = Integer(
        100, bounds=(0, 1000), slider=(2, 200), step=2, label="Steps", doc="How many updates.", group="Training"
    )
    batch_size = Integer(
        8,
        bounds=(1, 128),
        slider=(1, 64),
        label="Batch size",
        doc="The episodes that REINFORCE samples for each step.",
        group="Training",
    )
    baseline = Choice(
        "none",
        options={"none": "None", "group_mean": "Group mean"},
        label="Baseline",
        doc="Subtracted from each reward. The mean of a batch of n scales the expected step by (n − 1)/n.",
        group="Training",
    )
    seed = Seed(group="Training")


@dataclass(frozen=True, eq=False)
class Policy:
    theta: Floats
    p_r: float
    p_b_given_r: float
    p_b_given_not_r: float
    p_b: float


@dataclass(frozen=True, eq=False)
class Batches:
    """One batch's gradient at the starting policy: its exact moments, and those of `BATCHES` samples."""

    mean: Floats
    sd: Floats
    standard_error: Floats
    sampled_mean: Floats
    sampled_sd: Floats
    samples: Floats = field(metadata=DRAWING_ONLY)


@dataclass(frozen=True, eq=False)
class GameResult:
    table: Trajectories = field(metadata=INLINE)
    after_steps: Policy
    sampled_drift: Policy
    batch_gradient: Batches
    ascent: Training = field(metadata=DRAWING_ONLY)
    runs: Training = field(metadata=DRAWING_ONLY)


def solve(game: Game, inputs: GameInputs) -> GameResult:
    size, baseline, seed = inputs.batch_size, inputs.baseline, inputs.seed
    table = trajectories(game)
    ascent = exact_ascent(game, inputs.learning_rate, inputs.steps)
    runs = reinforce(game, inputs.learning_rate, inputs.steps, batch_size=size, baseline=baseline, runs=RUNS, seed=seed)
    last = {name: values[-1] for name, values in vars(ascent).items()}
    samples = sampled_gradients(game, BATCHES, batch_size=size, baseline=baseline, seed=seed)
    exact = batch_moments(table, size, baseline)
    # Measured from the first sample, so that equal samples have a spread of exactly 0.
    sampled_sd = (samples - samples[0]).std(axis=0, ddof=1)
    return GameResult(
        table,
        Policy(**last),
        Policy(**{name: drift(values[:, -1], last[name]) for name, values in vars(runs).items()}),  # type: ignore[arg-type]
        Batches(exact.mean, exact.sd, exact.sd / math.sqrt(BATCHES), samples.mean(axis=0), sampled_sd, samples),
        ascent,
        runs,
    )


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


def drift_readouts(result: GameResult) -> list[Readout]:
    drifts = {name: getattr(result.sampled_drift, name) for name in ("p_b_given_r", "p_b_given_not_r")}
    return [
        Readout(f"Drift in {STYLES[name].words}", value, role=STYLES[name].role, note=f"{RUNS} runs", sampled=True)
        for name, value in drifts.items()
    ]


def vector(values: Iterable[float]) -> str:
    entries = list(values)
    return "undefined" if math.isnan(entries[0]) else f"({', '.join(short(value, 3) for value in entries)})"


def journey(start: float, end: float) -> str:
    """As in "p(b) stays at 0.5" or "p(b) rises from 0.5 to 0.8"."""
    before, after = probability(start), probability(end)
    if before == after:
        return f"stays at {before}" if math.isclose(start, end) else f"stays near {before}"
    return f"{'rises' if end > start else 'falls'} from {before} to {after}"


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
