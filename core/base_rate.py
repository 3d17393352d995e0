"""Bayes' rule for a yes-or-no test: predictive values, natural frequencies and repeated results.

Each probability is read as the decimal that it prints as, so a specificity of 0.999999999 has a false-positive rate of
exactly 1e-9. The arithmetic keeps 40 digits and a practically unlimited exponent, and is rounded to a double at the
end, so a long run of results neither underflows nor sticks at certainty.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

import numpy as np
from numpy.typing import ArrayLike

from figurebook.core.arrays import Floats, require_probability
from figurebook.core.decimals import as_decimal

# With no traps, x/0 is infinite and 0/0 is NaN.
_WIDE = Context(prec=40, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])


@dataclass(frozen=True)
class Screening:
    """One test of one subject. The first four fields are joint probabilities, which sum to 1."""

    true_positive: float
    false_negative: float
    false_positive: float
    true_negative: float
    p_positive: float
    p_negative: float
    ppv: float
    npv: float
    one_minus_ppv: float
    one_minus_npv: float
    likelihood_ratio_positive: float
    likelihood_ratio_negative: float


@dataclass(frozen=True)
class Counts:
    """A population, split into whole numbers."""

    true_positive: int
    false_negative: int
    false_positive: int
    true_negative: int

    @property
    def with_condition(self) -> int:
        return self.true_positive + self.false_negative

    @property
    def without_condition(self) -> int:
        return self.false_positive + self.true_negative

    @property
    def positive(self) -> int:
        return self.true_positive + self.false_positive

    @property
    def negative(self) -> int:
        return self.false_negative + self.true_negative

    @property
    def total(self) -> int:
        return self.with_condition + self.without_condition


@dataclass(frozen=True)
class Belief:
    """The chance of the condition. It is truly 0 or 1 only when `log_odds` is infinite."""

    probability: float
    log_odds: float


@dataclass(frozen=True)
class Updates:
    """The chance of the condition through a sequence of results. Logs are natural."""

    prior_log_odds: float
    posterior_after_each: tuple[float, ...]
    log_odds_after_each: tuple[float, ...]
    final_posterior: float
    final_log_odds: float


def screen(prevalence: float, sensitivity: float, specificity: float) -> Screening:
    """What one result says: PPV is P(condition | positive), and NPV is P(no condition | negative).

    The predictive value of an impossible result is undefined (NaN). A likelihood ratio is 0 or infinite when only one
    state can give that result, and undefined when neither can.

    >>> mammogram = screen(prevalence=0.01, sensitivity=0.8, specificity=0.904)
    >>> mammogram.p_positive, round(mammogram.ppv, 4)
    (0.10304, 0.0776)
    """
    prior, hit, rejection = _decimals(prevalence, sensitivity, specificity)
    with localcontext(_WIDE):
        true_positive, false_negative, false_positive, true_negative = _joint(prior, hit, rejection)
        positive, negative = true_positive + false_positive, true_negative + false_negative
        return Screening(
            true_positive=float(true_positive),
            false_negative=float(false_negative),
            false_positive=float(false_positive),
            true_negative=float(true_negative),
            p_positive=float(positive),
            p_negative=float(negative),
            ppv=float(true_positive / positive),
            npv=float(true_negative / negative),
            one_minus_ppv=float(false_positive / positive),
            one_minus_npv=float(false_negative / negative),
            likelihood_ratio_positive=float(hit / (1 - rejection)),
            likelihood_ratio_negative=float((1 - hit) / rejection),
        )


def predictive_values(prevalences: ArrayLike, sensitivity: float, specificity: float) -> tuple[Floats, Floats]:
    """PPV and NPV at many prevalences, in plain doubles, for curves. NaN where the result is impossible."""
    require_probability(sensitivity=sensitivity, specificity=specificity)
    prior = np.asarray(prevalences, dtype=float)
    if not np.all((prior >= 0) & (prior <= 1)):
        raise ValueError("prevalences must be between 0 and 1")
    true_positive, true_negative = prior * sensitivity, (1 - prior) * specificity
    with np.errstate(invalid="ignore"):
        return (
            true_positive / (true_positive + (1 - prior) * (1 - specificity)),
            true_negative / (true_negative + prior * (1 - sensitivity)),
        )


def natural_frequencies(prevalence: float, sensitivity: float, specificity: float, population: int) -> Counts:
    """The four groups as whole numbers that sum to `population`, each its expected size rounded up or down.

    Largest-remainder rounding splits the population by condition, then each part by result, so the number with the
    condition does not depend on the test. An impossible group is empty, and a group of less than one may be.

    >>> natural_frequencies(0.01, 0.8, 0.904, population=1000)
    Counts(true_positive=8, false_negative=2, false_positive=95, true_negative=895)
    """
    _require_count(population=population)
    decimals = _decimals(prevalence, sensitivity, specificity)
    with localcontext(_WIDE):
        return _whole_numbers([share * int(population) for share in _joint(*decimals)], int(population))


def rescale(counts: Counts, total: int) -> Counts:
    """The same groups out of another total, such as a number of icons, rounded as in `natural_frequencies`."""
    _require_count(total=total)
    if counts.total == 0:
        raise ValueError("counts must not all be 0")
    with localcontext(_WIDE):
        return _whole_numbers([Decimal(size * int(total)) / counts.total for size in astuple(counts)], int(total))


def belief_after(prevalence: float, sensitivity: float, specificity: float, positives: int, negatives: int) -> Belief:
    """The posterior after so many results of each kind, which are independent given the true state.

    It is undefined (NaN) when those results cannot occur together.

    >>> round(belief_after(0.02, 0.9, 0.9, positives=401, negatives=399).probability, 4)
    0.6231
    """
    _require_count(positives=positives, negatives=negatives)
    prior, hit, rejection = _decimals(prevalence, sensitivity, specificity)
    with localcontext(_WIDE):
        present = prior * _power(hit, positives) * _power(1 - hit, negatives)
        absent = (1 - prior) * _power(1 - rejection, positives) * _power(rejection, negatives)
        return Belief(float(present / (present + absent)), _log_ratio(present, absent))


def update(prevalence: float, sensitivity: float, specificity: float, results: str) -> Updates:
    """The posterior after each of `results`, a string of + and -. With no results, the final posterior is the prior.

    Each result multiplies the odds by its likelihood ratio, which assumes that results are independent given the true
    state. From the first impossible result on, the posterior is undefined (NaN).

    >>> [round(p, 3) for p in update(0.01, 0.8, 0.904, "++-").posterior_after_each]
    [0.078, 0.412, 0.134]
    """
    if not set(results) <= {"+", "-"}:
        raise ValueError(f"results must hold only + and -, not {results!r}")
    seen = (results[:length] for length in range(len(results) + 1))
    beliefs = [belief_after(prevalence, sensitivity, specificity, run.count("+"), run.count("-")) for run in seen]
    return Updates(
        prior_log_odds=beliefs[0].log_odds,
        posterior_after_each=tuple(belief.probability for belief in beliefs[1:]),
        log_odds_after_each=tuple(belief.log_odds for belief in beliefs[1:]),
        final_posterior=beliefs[-1].probability,
        final_log_odds=beliefs[-1].log_odds,
    )


def _decimals(prevalence: float, sensitivity: float, specificity: float) -> list[Decimal]:
    require_probability(prevalence=prevalence, sensitivity=sensitivity, specificity=specificity)
    return [as_decimal(abs(value)) for value in (prevalence, sensitivity, specificity)]


def _require_count(**named: int) -> None:
    for name, value in named.items():
        if not (value >= 0 and value % 1 == 0):
            raise ValueError(f"{name} must be a whole number, 0 or more, not {value!r}")


def _joint(prior: Decimal, hit: Decimal, rejection: Decimal) -> list[Decimal]:
    return [prior * hit, prior * (1 - hit), (1 - prior) * (1 - rejection), (1 - prior) * rejection]


def _power(base: Decimal, times: int) -> Decimal:
    """Decimal takes 0 to the power 0 as undefined, but a result that never came up is no evidence."""
    return base ** int(times) if times else Decimal(1)


def _log_ratio(top: Decimal, bottom: Decimal) -> float:
    """Several times faster than `Decimal.ln`, and within a few units of a double's last place."""
    ratio = top / bottom
    if not ratio.is_normal():
        return float(ratio.ln())
    if 0.5 < float(ratio) < 2:
        return math.log1p(ratio - 1)
    exponent = ratio.adjusted() if abs(ratio.adjusted()) > 300 else 0
    return math.log(ratio.scaleb(-exponent)) + exponent * math.log(10)


def _whole_numbers(quotas: Sequence[Decimal], total: int) -> Counts:
    present, absent = _largest_remainder([quotas[0] + quotas[1], quotas[2] + quotas[3]], total)
    return Counts(*_largest_remainder(quotas[:2], present), *_largest_remainder(quotas[2:], absent))


def _largest_remainder(quotas: Sequence[Decimal], total: int) -> list[int]:
    """Rounds every quota down, then hands what is left to the largest remainders. A tie goes to the first."""
    sizes = [int(quota) for quota in quotas]
    by_remainder = sorted(range(len(quotas)), key=lambda index: sizes[index] - quotas[index])
    for index in by_remainder[: total - sum(sizes)]:
        sizes[index] += 1
    return sizes
