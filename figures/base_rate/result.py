"""What the base-rate figure computes."""

from dataclasses import dataclass, field

from figurebook.core.base_rate import (
    Belief,
    Counts,
    Screening,
    Updates,
    belief_after,
    natural_frequencies,
    rescale,
    screen,
    update,
)
from figurebook.figures.base_rate.inputs import Inputs
from figurebook.figures.figure import DRAWING_ONLY, INLINE

MOST_ICONS = 1000


@dataclass(frozen=True)
class Result:
    screening: Screening = field(metadata=INLINE)
    updates: Updates = field(metadata=INLINE)
    counts: Counts
    icons: Counts
    after_positive: Belief = field(metadata=DRAWING_ONLY)
    """Its log odds tell a PPV of 0 or 1 from one that has only rounded to that."""
    after_negative: Belief = field(metadata=DRAWING_ONLY)

    @property
    def log_odds(self) -> tuple[float, ...]:
        """Before any result, then after each."""
        return self.updates.prior_log_odds, *self.updates.log_odds_after_each


def compute(inputs: Inputs) -> Result:
    test = inputs.prevalence, inputs.sensitivity, inputs.specificity
    counts = natural_frequencies(*test, inputs.population)
    return Result(
        screen(*test),
        update(*test, inputs.results),
        counts,
        icons=rescale(counts, min(counts.total, MOST_ICONS)),
        after_positive=belief_after(*test, positives=1, negatives=0),
        after_negative=belief_after(*test, positives=0, negatives=1),
    )
