"""The confusion matrix of the ROC figure, as shares of all cases."""

import math
import re
from typing import NamedTuple

import numpy as np

from figurebook.figures.digits import percent
from figurebook.figures.roc.result import Result
from figurebook.figures.roc_data.diagrams import confusion_matrix
from figurebook.figures.scene import Table


class _Share(NamedTuple):
    text: str
    units: float
    """Of the table's last decimal place. NaN for a share that needs more places."""


def _total(whole: _Share, *parts: _Share) -> str:
    """Marked ≈ if the digits shown do not add up to it."""
    adds_up = sum(part.units for part in parts) == whole.units or whole.text in (part.text for part in parts)
    return whole.text if adds_up or whole.text.startswith(">") else "≈" + whole.text


def _trimmed(text: str) -> str:
    """A class's share is an input, and needs no trailing zeros."""
    return re.sub(r"\.0+%|(\.\d*[1-9])0+%", r"\1%", text)


def matrix(result: Result) -> Table:
    """The decimal places follow the prevalence alone, so they hold still while the threshold moves."""
    logs, prevalence = result.logs, result.model.prevalence
    places = min(1 - math.floor(math.log10(min(prevalence, 1 - prevalence) or 0.5) + 1e-9), 5)
    everything = _Share("100%", 10 ** (places + 2))

    def share(*log_parts: float) -> _Share:
        log = float(np.logaddexp.reduce(log_parts))
        units = round(math.exp(log) * everything.units)
        if 10 <= units < everything.units:
            return _Share(f"{units / 10**places:.{places}f}%", units)
        text = percent(min(math.exp(log), 1), 2, log=log, certain=False)
        return _Share(text, 0 if log == -math.inf else math.nan)

    four = logs.true_positive, logs.false_negative, logs.false_positive, logs.true_negative
    hits, misses, alarms, rejections = map(share, four)
    positives = everything if prevalence == 1 else share(*four[:2])
    negatives = everything if prevalence == 0 else share(*four[2:])
    flagged, passed = share(*four[::2]), share(*four[1::2])
    rows = [
        [hits.text, misses.text, _trimmed(_total(positives, hits, misses))],
        [alarms.text, rejections.text, _trimmed(_total(negatives, alarms, rejections))],
        [_total(flagged, hits, alarms), _total(passed, misses, rejections), _total(everything, flagged, passed)],
    ]
    return confusion_matrix(rows, "Shares of cases")
