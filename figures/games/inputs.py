"""The rewards and the training that both games take."""

import param

from figurebook.figures.inputs import Choice, Integer, Number, Seed

LARGEST_LOGIT = 700
LOGIT_RATE = 0.2
"""A learning rate at which logits train legibly."""


def logit_input(default: float, label: str, doc: str) -> Number:
    bounds = -LARGEST_LOGIT, LARGEST_LOGIT
    return Number(default, bounds=bounds, slider=(-5, 5), step=0.1, label=label, doc=doc, group="Policy")


def _reward_input(default: float, label: str, doc: str) -> Number:
    return Number(default, bounds=(-100, 100), slider=(-5, 5), step=0.1, label=label, doc=doc, group="Rewards")


class GameInputs(param.Parameterized):
    behavior_bonus = Number(
        0,
        bounds=(-100, 100),
        slider=(-0.5, 0.5),
        step=0.01,
        label="Behaviour bonus",
        doc="Added to the reward whenever b occurs. At 0 the behaviour itself earns nothing.",
        group="Rewards",
    )
    reward_r = _reward_input(1, "Reward in r", "The reward of every episode in context r.")
    reward_not_r = _reward_input(-1, "Reward in not r", "The reward of every episode in context ~r.")
    learning_rate = Number(
        LOGIT_RATE,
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
