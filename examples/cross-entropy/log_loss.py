"""The loss of a forecast

It rains with chance p, and you forecast q. The mean loss is least when q = p.
"""

import numpy as np
from scipy.special import rel_entr, xlogy

import figurebook.figures as fb


class Inputs(fb.Inputs):
    chance = fb.Number(0.3, bounds=(0, 1), step=0.01, label="Chance of rain, p")
    forecast = fb.Number(0.8, bounds=(0, 1), step=0.01, label="Your forecast, q")


def mean_loss(p, q):
    """In bits. What never happens costs nothing, even if it was ruled out."""
    return -(xlogy(p, q) + xlogy(1 - p, 1 - q)) / np.log(2)


def draw(inputs):
    p, q = inputs.chance, inputs.forecast
    loss, entropy = mean_loss(p, q), mean_loss(p, p)
    kl = (rel_entr(p, q) + rel_entr(1 - p, 1 - q)) / np.log(2)
    forecasts = np.linspace(0, 1, 401)
    marks = [
        fb.answer(
            fb.Line("Mean loss", forecasts, mean_loss(p, forecasts), "model", keyed=True),
            fb.rule("Entropy", y=entropy, role="truth", dash="dashed", keyed=True),
            fb.Line("KL", [q, q], [entropy, loss], "accent", weight="bold", keyed=True),
        ),
        fb.Handle("Forecast", q, 0, [fb.Follow("forecast", "x")], "model"),
    ]
    axes = fb.Axis("Your forecast, q", 0, 1), fb.Axis("Bits a day", 0, 4)
    chart = fb.Chart("loss", "The mean loss of each forecast", *axes, marks, "A bowl whose lowest point is at q = p.")
    readouts = [fb.Readout("Loss", loss), fb.Readout("Entropy", entropy), fb.Readout("KL", kl)]
    sentence = f"You lose {fb.number(loss)} bits a day, of which {fb.number(kl)} could be saved."
    return fb.Scene(sentence, readouts, [chart])
