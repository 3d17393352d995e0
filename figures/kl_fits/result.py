"""The inputs of kl-fits, and the numbers that they give."""

from dataclasses import dataclass, field

import param

from figurebook.core.kl_descent import Descent, descend_forward, descend_reverse
from figurebook.core.kl_divergences import entropy
from figurebook.core.kl_fits import Fit, ReverseMinimum, forward_fit, measure, reverse_minima
from figurebook.core.mixture import Gaussian, Mixture
from figurebook.figures.figure import DRAWING_ONLY
from figurebook.figures.inputs import Integer, Number, Numbers

MOST_STEPS = 60
HEAVIEST_DRAGGED = 4


class Inputs(param.Parameterized):
    fit_mean = Number(
        1.5,
        bounds=(-30, 30),
        slider=(-8, 8),
        step=0.1,
        label="Your fit: mean",
        doc="The centre of your Gaussian, q.",
    )
    fit_sd = Number(
        1.5,
        bounds=(0.01, 30),
        slider=(0.2, 8),
        step=0.05,
        label="Your fit: sd",
        doc="The standard deviation of your Gaussian, q.",
    )
    descent_steps = Integer(
        0,
        bounds=(0, MOST_STEPS),
        label="Descent steps",
        doc="How far to go downhill from your fit, on each of the two landscapes.",
    )
    means = Numbers(
        (-3, 3),
        bounds=(-20, 20),
        lengths=(1, 3),
        slider=(-7, 7),
        step=0.05,
        label="Mixture means",
        doc="One for each component of the mixture, p. Add or remove a mean to add or remove a component.",
    )
    weights = Numbers(
        (0.6, 0.4),
        bounds=(0, 100),
        lengths=(1, 3),
        slider=(0.01, HEAVIEST_DRAGGED),
        step=0.01,
        label="Mixture weights",
        doc="Each component's share of the mixture. They are scaled to sum to 1.",
    )
    sds = Numbers(
        (1, 1),
        bounds=(0.01, 10),
        lengths=(1, 3),
        slider=(0.25, 3),
        step=0.05,
        label="Mixture sds",
        doc="Each component's standard deviation.",
    )


@dataclass(frozen=True)
class Result:
    mixture: Mixture
    adjustments: tuple[str, ...]
    """What was done to make a mixture of the three lists."""
    mixture_entropy: float
    forward_fit: Fit
    reverse_minimum_count: int
    reverse_minima: tuple[ReverseMinimum, ...]
    your_fit: Fit
    after_forward_descent: Fit
    after_reverse_descent: Fit
    forward_path: Descent = field(metadata=DRAWING_ONLY)
    reverse_path: Descent = field(metadata=DRAWING_ONLY)

    @property
    def best_minima(self) -> list[ReverseMinimum]:
        return [minimum for minimum in self.reverse_minima if minimum.is_global]


def one_for_each_mean(values: tuple[float, ...], inputs: Inputs) -> tuple[float, ...]:
    return (values + values[-1:] * 2)[: len(inputs.means)]


def mixture_of(inputs: Inputs) -> tuple[Mixture, tuple[str, ...]]:
    adjustments = [
        f"Last {noun} repeated" if len(values) < len(inputs.means) else f"Extra {noun}s ignored"
        for noun, values in (("weight", inputs.weights), ("sd", inputs.sds))
        if len(values) != len(inputs.means)
    ]
    weights = one_for_each_mean(inputs.weights, inputs)
    if not any(weights):
        weights = (1.0,) * len(weights)
        adjustments.append("Weights of 0 taken as equal")
    return Mixture(weights, inputs.means, one_for_each_mean(inputs.sds, inputs)), tuple(adjustments)


def compute(inputs: Inputs) -> Result:
    p, adjustments = mixture_of(inputs)
    q, steps = Gaussian(inputs.fit_mean, inputs.fit_sd), inputs.descent_steps
    yours, minima = measure(p, q), reverse_minima(p)
    forward, reverse = descend_forward(p, q, MOST_STEPS), descend_reverse(p, q, MOST_STEPS)
    return Result(
        mixture=p,
        adjustments=adjustments,
        mixture_entropy=entropy(p),
        forward_fit=forward_fit(p),
        reverse_minimum_count=len(minima),
        reverse_minima=minima,
        your_fit=yours,
        after_forward_descent=measure(p, forward.after(steps)) if steps else yours,
        after_reverse_descent=measure(p, reverse.after(steps)) if steps else yours,
        forward_path=forward,
        reverse_path=reverse,
    )
