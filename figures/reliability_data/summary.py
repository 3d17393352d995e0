"""The sentence and readouts of the reliability figure for a visitor's own predictions."""

import math
from functools import partial

from figurebook.core.temperature import can_apply
from figurebook.figures.digits import count, number
from figurebook.figures.reliability_data.result import Model
from figurebook.figures.scene import Readout
from figurebook.figures.words import counted, journey, shortened


def takeaway(model: Model) -> str:
    seen, scaling = model.measured, model.scaling
    first = (
        f"“{shortened(model.model)}” has an ECE of {number(seen.bins.ece)}, where chance alone would average "
        f"{number(seen.perfect_ece)}."
    )
    if model.best.log_loss_at_best_temperature == math.inf:
        return f"{first} It is certain and wrong at least once, so its log loss is infinite at every temperature."
    if not can_apply(scaling.fitted_temperature):
        return f"{first} No positive, finite temperature is best on the rows used to fit one."
    change = journey(scaling.log_loss_before, scaling.log_loss_after, partial(number, digits=4))
    return f"{first} At a temperature of {number(scaling.fitted_temperature)}, its held-out log loss {change}."


def readouts(model: Model) -> list[Readout]:
    seen = model.measured
    return [
        Readout("ECE", seen.bins.ece, note=counted(len(seen.bins.bin_count), "bin")),
        Readout("ECE if perfect", seen.perfect_ece, note=f"at n = {count(seen.bins.n)}"),
        Readout("MCE", seen.bins.mce, note="worst bin"),
        Readout("Temperature", model.scaling.fitted_temperature, note="from half the rows"),
        Readout("Brier score", seen.scores.brier, note=f"uncertainty {number(seen.scores.brier_uncertainty)}"),
        Readout("Log loss", seen.scores.log_loss, note="nats"),
    ]
