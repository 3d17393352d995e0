"""The coin game's sentence and readouts."""

import math
from functools import partial

from figurebook.figures.digits import number, probability
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.summary import bonus_words, drift_readouts, end_readout, story, vector, writer
from figurebook.figures.scene import Readout


def _correlation(result: GameResult) -> Readout:
    game = result.game
    # Logits leave both outcomes possible in each context, so b fixes the reward only if the context does not matter.
    can_be_perfect = not game.has_logits or game.reward_r == game.reward_not_r or game.coin in (0, 1)
    write = partial(probability, certain=can_be_perfect)
    return Readout("Correlation", result.table.correlation_reward_behavior, write, note="of R and b", answer=False)


def takeaway(result: GameResult) -> str:
    table, bonus = result.table, result.game.behavior_bonus
    if (table.mean_reward_times_score != table.expected_gradient).any():
        return (
            f"The expected gradient is {vector(table.expected_gradient)}, but at a probability of 0 or 1 a path is "
            f"never sampled, so reward times score averages {vector(table.mean_reward_times_score)}."
        )
    if bonus:
        return f"Now {bonus_words(bonus)}, so the paths no longer cancel. Under exact ascent {story(result, 'p_b')}."
    correlation = _correlation(result)
    if math.isnan(correlation.value):
        opening = "The correlation of reward and behaviour is undefined, and"
    elif correlation.value == 0:
        opening = "Reward and behaviour are uncorrelated, and"
    else:
        opening = f"Reward and behaviour have a correlation of {correlation.write(correlation.value)}, yet"
    gradient = number(math.hypot(*table.expected_gradient))
    lesson = f"{opening} the expected gradient is exactly {gradient}: in each context, b earns the same as ~b."
    drift = result.sampled_drift.p_b_given_r
    return f"{lesson} Sampled p(b|r) still drifts by {number(drift)}." if drift else lesson


def readouts(result: GameResult) -> list[Readout]:
    table, write = result.table, writer(result, "p_b")
    return [
        _correlation(result),
        Readout("Gradient", math.hypot(*table.expected_gradient), note="length of ∇E[R]"),
        Readout("p(b) at the start", table.p_b, write, "accent", note="over both contexts", answer=False),
        end_readout(result, "p_b", "by exact ascent"),
        *drift_readouts(result),
    ]
