"""How both games name and write their quantities."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from figurebook.core.trajectories import Trajectories
from figurebook.figures.digits import probability, short
from figurebook.figures.games.result import RUNS, GameResult
from figurebook.figures.marks import Dash, Role
from figurebook.figures.scene import Readout
from figurebook.figures.words import journey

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


CONDITIONALS = ("p_b_given_r", "p_b_given_not_r")


def _uncertain(value: float) -> str:
    """A probability that is neither 0 nor 1, whatever a double makes of it."""
    return probability(value, certain=False) if value else "<10⁻³⁰⁰"


def writer(result: GameResult, name: str) -> Callable[[float], str]:
    """How to write one of the policy's probabilities. No logit gives exactly 0 or 1."""
    is_coin = name == "p_r" and result.game.coin is not None
    return _uncertain if result.game.has_logits and not is_coin else probability


def path_chance(result: GameResult, row: int) -> str:
    is_uncertain = result.game.has_logits and not math.isnan(result.table.path_score[row, 0])
    return (_uncertain if is_uncertain else probability)(float(result.table.path_probability[row]))


def path_reward(table: Trajectories, row: int, digits: int = 4) -> str:
    reward = float(table.path_reward[row])
    return "+" * (reward > 0) + short(reward, digits)


def story(result: GameResult, name: str) -> str:
    """What exact ascent does to a probability, as in "p(b) rises from 0.5 to 0.8"."""
    return f"{STYLES[name].words} {journey(*result.ends(name), writer(result, name))}"


def bonus_words(bonus: float) -> str:
    return f"b itself {'earns' if bonus > 0 else 'costs'} {short(abs(bonus))}"


def vector(values: Iterable[float]) -> str:
    entries = list(values)
    return "undefined" if math.isnan(entries[0]) else f"({', '.join(short(value, 3) for value in entries)})"


def end_readout(result: GameResult, name: str, note: str) -> Readout:
    style = STYLES[name]
    return Readout(f"{style.words} at the end", result.ends(name)[1], writer(result, name), style.role, note=note)


def drift_readouts(result: GameResult) -> list[Readout]:
    drifts = {name: getattr(result.sampled_drift, name) for name in CONDITIONALS}
    return [
        Readout(f"Drift in {STYLES[name].words}", value, role=STYLES[name].role, note=f"{RUNS} runs", sampled=True)
        for name, value in drifts.items()
    ]
