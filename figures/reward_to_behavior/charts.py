"""The shared charts, as the reward-to-behaviour figure sets them up."""

from figurebook.figures.composites import answer, rule
from figurebook.figures.games.charts import logit_track, mosaic, runs_note, training
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.summary import CONDITIONALS
from figurebook.figures.reward_to_behavior.inputs import Inputs
from figurebook.figures.scene import Chart

CHOICES = ("p_r", *CONDITIONALS)


def episodes(inputs: Inputs, result: GameResult) -> Chart:
    moves = [logit_track(inputs, name, "x" if name == "z_r" else "y") for name in result.game.parameters]
    trained = rule("p(r) after exact ascent", "truth", x=result.after_steps.p_r, weight="thin", dash="dashed")
    return mosaic(result, moves, answer(trained))


def ascent(result: GameResult) -> Chart:
    return training("ascent", "Exact gradient ascent", "Dashed: b overall", result, (*CHOICES, "p_b"))


def runs(inputs: Inputs, result: GameResult) -> Chart:
    return training("runs", "REINFORCE", runs_note(inputs), result, CHOICES, CHOICES)
