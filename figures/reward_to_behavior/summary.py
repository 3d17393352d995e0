"""The reward-to-behaviour figure's sentence and readouts."""

import math

from figurebook.figures.digits import number
from figurebook.figures.games.result import GameResult
from figurebook.figures.games.summary import CONDITIONALS, bonus_words, drift_readouts, end_readout, story, writer
from figurebook.figures.scene import Readout


def _shown_change(result: GameResult, name: str) -> float:
    """What exact ascent adds to a probability, or 0 if its digits do not show that."""
    (start, end), write = result.ends(name), writer(result, name)
    return 0 if write(start) == write(end) else end - start


def _cause(result: GameResult) -> str:
    """The change in p(r), however small. Near 1, one that its digits hide can still move a small p(b)."""
    start, end = result.ends("p_r")
    if start == end:
        return ""
    if _shown_change(result, "p_r"):
        return story(result, "p_r")
    return f"p(r) {'rises' if end > start else 'falls'} by {number(abs(end - start), 2)}"


def takeaway(result: GameResult) -> str:
    bonus, (_, after_r, after_not_r) = result.game.behavior_bonus, result.game.theta
    overall, route = story(result, "p_b"), story(result, "p_r")
    change, cause = _shown_change(result, "p_b"), _cause(result)
    if bonus:
        moved = max(CONDITIONALS, key=lambda name: abs(_shown_change(result, name)))
        link = "so" if _shown_change(result, moved) else "but"
        direct = f"Now {bonus_words(bonus)}, {link} {story(result, moved)}."
        # A bonus moves both conditional probabilities its own way, so only p(r) can move p(b) the other way.
        if change and cause and (change > 0) != (bonus > 0):
            return f"{direct} Yet {overall}, because {cause}."
        return f"{direct} Meanwhile {route}, and in all {overall}."
    opening = "The behaviour's logits get no gradient"
    if after_r == after_not_r:
        return f"{opening}, and b is as likely after r as after ~r. So {overall} while {route}."
    if change and cause:
        return f"{opening}, yet {overall}, only because {cause}."
    return f"{opening}. Under exact ascent {route}, and {overall}."


def readouts(result: GameResult) -> list[Readout]:
    on_r, *on_b = result.table.expected_gradient.tolist()
    starts = {name: writer(result, name)(result.ends(name)[0]) for name in ("p_r", "p_b")}
    return [
        Readout("Gradient on r", on_r, number, "truth", note="on z(r)"),
        Readout("Gradient on b", math.hypot(*on_b), note="on both its logits"),
        *(end_readout(result, name, f"from {start}") for name, start in starts.items()),
        *drift_readouts(result),
    ]
