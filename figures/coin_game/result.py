"""The coin game, solved."""

from figurebook.core.trajectories import FEEDS, Game, coin_game
from figurebook.figures.coin_game.inputs import Inputs
from figurebook.figures.games.result import GameResult, solve


def game_of(inputs: Inputs) -> Game:
    return coin_game(
        [getattr(inputs, name) for name in FEEDS[inputs.parameterisation]],
        inputs.parameterisation,
        p_r=inputs.p_r,
        reward_r=inputs.reward_r,
        reward_not_r=inputs.reward_not_r,
        behavior_bonus=inputs.behavior_bonus,
    )


def compute(inputs: Inputs) -> GameResult:
    return solve(game_of(inputs), inputs)
