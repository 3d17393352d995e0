"""The covariance figure's inputs, and the numbers computed from them."""

from dataclasses import dataclass, field

import param

from figurebook.core.covariance import JointMoments, joint_moments, recentre
from figurebook.core.trajectories import PATHS
from figurebook.figures.covariance.games import PAIRINGS, Pairing
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.inputs import Number, Numbers

LETTERS = "ABCDEFGH"


def _coordinates(default: tuple[float, ...], name: str) -> Numbers:
    return Numbers(
        default,
        bounds=(-1e10, 1e10),
        lengths=(1, len(LETTERS)),
        slider=(-10, 10),
        step=0.05,
        label=f"Values of {name}",
        doc=f"The value of {name} in each outcome. Type them, or drag the points.",
    )


class Inputs(param.Parameterized):
    centring = Number(
        0,
        bounds=(0, 1),
        step=0.01,
        label="Centring of Y",
        doc="The share of the listed values' mean that is taken off Y. At 1 that mean is exactly zero.",
    )
    shift_y = Number(
        0,
        bounds=(-1e10, 1e10),
        slider=(-0.5, 0.5),
        step=0.005,
        label="Shift Y",
        doc="Added to every value of Y, after the centring.",
    )
    probabilities = Numbers(
        (0.15, 0.15, 0.5, 0.2),
        bounds=(0, 1),
        lengths=(1, len(LETTERS)),
        step=0.01,
        label="Probabilities",
        doc="The mass of each outcome, scaled to sum to 1. To add an outcome, add an entry to all three lists.",
    )
    x = _coordinates((-1, -0.6, 1.2, 0.7), "X")
    y = _coordinates((-0.6, 0.8, 1, -0.65), "Y")


@dataclass(frozen=True)
class Result:
    moments: JointMoments = field(metadata=INLINE)
    x: tuple[float, ...]
    y: tuple[float, ...]
    """After the centring and the shift."""
    notes: tuple[str, ...]
    """What was done about lists that do not describe a distribution as they stand."""

    masses: tuple[float, ...] = field(metadata=DRAWING_ONLY)
    """The probabilities in use, before scaling."""
    listed_mean_y: float = field(metadata=DRAWING_ONLY)
    pairing: Pairing | None = field(metadata=DRAWING_ONLY)
    """The coin-game distribution that the lists spell out, if any."""

    @property
    def names(self) -> tuple[str, ...]:
        return PATHS if self.pairing else tuple(LETTERS[: len(self.x)])


def outcomes(inputs: Inputs) -> tuple[tuple[float, ...], tuple[float, ...], tuple[float, ...]]:
    """The masses, x and y of the outcomes that all three lists reach. Masses that are all zero count as equal."""
    count = min(len(inputs.probabilities), len(inputs.x), len(inputs.y))
    masses = inputs.probabilities[:count]
    return masses if any(masses) else (1.0,) * count, inputs.x[:count], inputs.y[:count]


def compute(inputs: Inputs) -> Result:
    masses, x, listed_y = outcomes(inputs)
    y = recentre(masses, listed_y, inputs.centring, inputs.shift_y)
    lists = {"probabilities": inputs.probabilities, "x": inputs.x, "y": inputs.y}
    notes = []
    if any(len(values) > len(x) for values in lists.values()):
        notes.append(f"The lists differ in length, so each is cut to {len(x)}.")
    if not any(inputs.probabilities[: len(x)]):
        notes.append("Every probability is 0, so they count as equal.")
    return Result(
        moments=joint_moments(masses, x, y),
        x=x,
        y=tuple(map(float, y)),
        notes=tuple(notes),
        masses=masses,
        listed_mean_y=joint_moments(masses, x, listed_y).mean_y,
        pairing=next((pairing for pairing in PAIRINGS.values() if pairing.values == lists), None),
    )
