"""Temperature scaling: divide every forecast's log odds by the one number T that gives the least log loss.

Guo, Pleiss, Sun and Weinberger (2017), "On calibration of modern neural networks", ICML.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit

from figurebook.core.arrays import Floats
from figurebook.core.calibration import Cases
from figurebook.core.corp import losses

_LARGEST_LOG = 700.0


@dataclass(frozen=True)
class TemperatureFit:
    best_temperature: float
    """0 and infinity are limits, never reached. Undefined when no temperature is better than another."""
    log_loss_at_best_temperature: float


@dataclass(frozen=True)
class Scaling:
    """A temperature judged on cases that it was not fitted to."""

    fitted_temperature: float
    log_loss_before: float
    log_loss_after: float
    """Undefined, as is `brier_after`, when the temperature cannot be applied."""
    brier_before: float
    brier_after: float


@dataclass(frozen=True, eq=False)
class Margins:
    """The log odds that forecasts gave to what happened, with weights that sum to 1."""

    values: Floats
    weights: Floats

    @staticmethod
    def of(logits: Floats, outcomes: NDArray[np.bool_], weights: Floats | None = None) -> "Margins":
        shares = np.full(len(logits), 1 / len(logits)) if weights is None else weights / weights.sum()
        return Margins(np.where(outcomes, logits, -logits), shares)

    def log_loss(self, temperatures: ArrayLike) -> Floats:
        """The log loss at each positive, finite temperature."""
        inverse = 1 / np.asarray(temperatures, dtype=float)
        wrong = self.values < 0
        with np.errstate(over="ignore"):
            curved = np.log1p(np.exp(np.multiply.outer(-inverse, np.abs(self.values))))
            return np.asarray(
                np.einsum("...i,i", curved, self.weights) - inverse * (self.weights * self.values)[wrong].sum()
            )

    def fit(self) -> TemperatureFit:
        """The loss is convex in 1/T, so its least value is at an end or where its slope is zero."""
        if self.values.min() == -math.inf:
            return TemperatureFit(math.nan, math.inf)
        moving = np.isfinite(self.values) & (self.values != 0)
        values, weights = self.values[moving], self.weights[moving]
        fixed = math.log(2) * float(self.weights[self.values == 0].sum())
        if not values.size:
            return TemperatureFit(math.nan, fixed)
        if values.min() > 0:
            return TemperatureFit(0.0, fixed)
        pull = weights * values
        # Margins that cancel to within their own rounding, as those of 0.3 and 0.7 do, have cancelled.
        if pull.sum() <= 4 * math.ulp(1) * np.abs(pull).sum():
            return TemperatureFit(math.inf, fixed + math.log(2) * float(weights.sum()))
        with np.errstate(over="ignore"):
            temperature = _level_point(values, pull)
        return TemperatureFit(temperature, float(self.log_loss(temperature)))


def fit_temperature(cases: Cases) -> TemperatureFit:
    """The T > 0 that minimises the log loss of sigmoid(log odds / T) on these cases.

    It is 0 if no forecast is on the wrong side of ½, and infinite if ½ everywhere does best. One wrong forecast of 0 or
    1 makes the loss infinite at every T, and the best T undefined.

    >>> from figurebook.core.calibration import rank
    >>> round(fit_temperature(rank([0.9] * 4, [1, 1, 1, 0])).best_temperature, 9)
    2.0
    """
    return Margins.of(cases.logits(), cases.outcomes, cases.weights).fit()


def can_apply(temperature: float) -> bool:
    """False for a fit that ran to a limit or is undefined."""
    return 0 < temperature < math.inf


def rescale(cases: Cases, temperature: float) -> Cases:
    """The same cases with their log odds divided by `temperature`. Their order, and so their AUC, stays."""
    if not can_apply(temperature):
        raise ValueError(f"temperature must be positive and finite, not {temperature!r}")
    with np.errstate(over="ignore"):
        return replace(cases, scores=cases.logits() / temperature, are_logits=True)


def judge(cases: Cases, temperature: float) -> Scaling:
    """The scores of `cases` before and after dividing their log odds by `temperature`."""
    with np.errstate(over="ignore"):
        brier, log_loss = map(cases.mean, losses(cases))
        if not can_apply(temperature):
            return Scaling(temperature, log_loss, math.nan, brier, math.nan)
        brier_after, log_loss_after = map(cases.mean, losses(rescale(cases, temperature)))
    return Scaling(temperature, log_loss, log_loss_after, brier, brier_after)


def fit_and_judge(cases: Cases, held_out: NDArray[np.bool_]) -> Scaling:
    """Fit on the rows that `held_out` leaves unmarked, and judge on the marked ones."""
    fitting, judged = cases.select(~held_out), cases.select(held_out)
    if not len(judged):
        raise ValueError("held_out must mark at least one row")
    return judge(judged, fit_temperature(fitting).best_temperature if len(fitting) else math.nan)


def held_out_rows(n: int, seed: int) -> NDArray[np.bool_]:
    """Marks a random half of `n` rows, the larger half if `n` is odd."""
    return np.random.default_rng(seed).permutation(np.arange(n) >= n // 2)


def _slope(log_temperature: float, values: Floats, pull: Floats) -> float:
    """Has the sign of the loss's slope against T."""
    return float((pull * expit(values * -math.exp(-log_temperature))).sum())


def _level_point(values: Floats, pull: Floats) -> float:
    direction = -1.0 if _slope(0, values, pull) > 0 else 1.0
    near, far = 0.0, direction
    while _slope(far, values, pull) * direction < 0:
        if abs(far) == _LARGEST_LOG:
            return math.exp(far)
        near, far = far, direction * min(2 * abs(far), _LARGEST_LOG)
    # brentq keeps its function in a reference cycle, so the large arrays go in `args` and not in a closure.
    return math.exp(brentq(_slope, near, far, args=(values, pull), xtol=1e-14, maxiter=500))
