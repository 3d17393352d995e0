"""The reward-to-behaviour game, solved."""

from figurebook.core.trajectories import Game, reward_to_behavior
from figurebook.figures.games.result import GameResult, solve
from figurebook.figures.reward_to_behavior.inputs import Inputs


def game_of(inputs: Inputs) -> Game:
    return reward_to_behavior(
        (inputs.z_r, inputs.z_b_given_r, inputs.z_b_given_not_r),
        reward_r=inputs.reward_r,
        reward_not_r=inputs.reward_not_r,
        behavior_bonus=inputs.behavior_bonus,
    )


def compute(inputs: Inputs) -> GameResult:
    return solve(game_of(inputs), inputs)
