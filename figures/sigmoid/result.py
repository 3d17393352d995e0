"""What the sigmoid figure computes."""

from dataclasses import dataclass, field

from figurebook.core.sigmoid import Bernoulli, Nudge, bernoulli, log_nudge, nudge
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.sigmoid.inputs import Inputs


@dataclass(frozen=True)
class Result:
    choice: Bernoulli = field(metadata=INLINE)
    nudge: Nudge
    log_nudge: Nudge = field(metadata=DRAWING_ONLY)


def compute(inputs: Inputs) -> Result:
    choice = bernoulli([inputs.z1, inputs.z2])
    return Result(choice, nudge(choice.x, inputs.nudge), log_nudge(choice.x, inputs.nudge))
