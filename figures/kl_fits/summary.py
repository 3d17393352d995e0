"""The sentence and the readouts of kl-fits, and the words that its panels share."""

import math
from typing import NamedTuple

from figurebook.core.mixture import Gaussian, Mixture
from figurebook.figures.digits import count, number, short
from figurebook.figures.kl_fits.result import Result
from figurebook.figures.marks import Dash, Role
from figurebook.figures.scene import Readout


class Direction(NamedTuple):
    word: str
    symbol: str
    role: Role
    dash: Dash


FORWARD = Direction("Forward", "KL(p‖q)", "negative", "dashed")
REVERSE = Direction("Reverse", "KL(q‖p)", "positive", "solid")


def position(q: Gaussian) -> str:
    """The mean, to the decimal place of the sd's third digit."""
    return short(round(q.mean, 2 - math.floor(math.log10(q.sd))), 7)


def covered(p: Mixture, q: Gaussian) -> list[float]:
    """The means of the components that q covers: those within two sds of its mean, and at most twice as wide."""
    return sorted(mean for _, mean, sd in p.components if max(abs(mean - q.mean), sd) <= 2 * q.sd)


def _behaviour(p: Mixture, q: Gaussian) -> str:
    means = [short(mean) for mean in covered(p, q)]
    if len(means) == len(p.components):
        return "covers both components" if len(means) == 2 else "covers all three components"
    if len(means) == 2:
        return f"spans the components at {means[0]} and {means[1]}"
    return f"picks the component at {means[0]}" if means else f"sits at {position(q)}"


def takeaway(result: Result) -> str:
    p, best, minima = result.mixture, result.best_minima, result.reverse_minimum_count
    q = result.your_fit
    yours = f"Yours costs {number(q.forward_kl)} nats forward, {number(q.reverse_kl)} in reverse."
    if p.is_gaussian:
        return f"The target is itself a Gaussian, so both directions recover it exactly, with a KL of 0. {yours}"
    if minima == 1:
        reverse = f"one minimum, which {_behaviour(p, best[0])} (sd {number(best[0].sd)})"
    elif len(best) == 1:
        reverse = f"{minima} minima; the best {_behaviour(p, best[0])} (sd {number(best[0].sd)})"
    else:
        places = [position(minimum) for minimum in best]
        reverse = f"{minima} minima; those at {', '.join(places[:-1])} and {places[-1]} tie for best"
    return (
        f"Forward KL matches p’s whole spread (sd {number(result.forward_fit.sd)}). Reverse KL has {reverse}. {yours}"
    )


def readouts(result: Result) -> list[Readout]:
    yours = result.your_fit
    return [
        Readout(f"Your {FORWARD.symbol}", yours.forward_kl, role=FORWARD.role, note="forward, nats", answer=False),
        Readout(f"Your {REVERSE.symbol}", yours.reverse_kl, role=REVERSE.role, note="reverse, nats", answer=False),
        Readout(f"Least {FORWARD.symbol}", result.forward_fit.forward_kl, role=FORWARD.role),
        Readout(f"Least {REVERSE.symbol}", result.best_minima[0].reverse_kl, role=REVERSE.role),
        Readout("Entropy of p", result.mixture_entropy, role="truth", answer=False),
        Readout("Reverse minima", result.reverse_minimum_count, count, REVERSE.role),
    ]
