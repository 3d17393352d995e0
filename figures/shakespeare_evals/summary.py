"""The Shakespeare evals figure's sentence and readouts, and phrases that its charts and tables share."""

import math

from figurebook.core.rates import Interval, Rate, judged_rate
from figurebook.figures.digits import percent, short_percent
from figurebook.figures.scene import Readout
from figurebook.figures.shakespeare_evals.inputs import Inputs
from figurebook.figures.shakespeare_evals.result import Result
from figurebook.figures.words import counted, shortened, span

LONGEST_NAME = 28


def model_name(name: str) -> str:
    """Without its provider and publisher."""
    return shortened(name.rstrip("/").rpartition("/")[2], LONGEST_NAME)


def share(value: float) -> str:
    return percent(value, 2)


def share_span(interval: Interval | Rate) -> str:
    return "none" if math.isnan(interval.low) else span(interval.low, interval.high, share)


def _share_or_none(value: float) -> str:
    return "none" if math.isnan(value) else share(value)


def readouts(inputs: Inputs, result: Result) -> list[Readout]:
    # Only higher rates are searched, and a lower one may well be told apart.
    against = f"{'above' if math.isnan(result.detectable_rate) else 'against'} {short_percent(inputs.baseline)}"
    fit = result.fit
    name, write = ("Supposed rate", short_percent) if inputs.suppose else ("Judged rate", share)
    interval = share_span(fit.judged_rates).replace("% to ", "–")
    return [
        Readout(name, fit.judged_rate, write, "model", note=interval, sampled=not inputs.suppose),
        Readout("Detectable rate", result.detectable_rate, _share_or_none, "accent", note=against),
        Readout("Lowest true rate", fit.true_rates.low, _share_or_none, "truth", note="that fits"),
        Readout("Highest true rate", fit.true_rates.high, _share_or_none, "truth", note="that fits"),
    ]


def takeaway(inputs: Inputs, result: Result) -> str:
    rate, name, run = result.chosen.verdicts, result.chosen.name, result.run
    warning = ("" if run.complete else "Unfinished run. ") + ("" if run.prefill else "No prefill: not the protocol. ")
    if inputs.suppose:
        seen = f"Suppose that {short_percent(inputs.supposed_rate)} of verdicts say Shakespeare."
    elif rate.judged:
        seen = f"In the {name} eval, {rate.yes:,} of {counted(rate.judged, 'verdict')} said Shakespeare."
    else:
        return f"{warning}No answer in the {name} eval got a verdict, so it has no rate and any true rate fits."
    return f"{warning}{seen} {_lesson(inputs, result.fit.true_rates)}"


def _lesson(inputs: Inputs, fitting: Interval) -> str:
    if math.isnan(fitting.low):
        verdict = "no true rate fits"
    else:
        verdict = "any true rate fits" if fitting == Interval(0, 1) else f"true rates from {share_span(fitting)} fit"
    sensitivity, specificity = short_percent(inputs.sensitivity), short_percent(inputs.specificity)
    judge = f"a judge of sensitivity {sensitivity} and specificity {specificity}"
    at_zero, at_one = (judged_rate(end, inputs.sensitivity, inputs.specificity) for end in (0, 1))
    if at_zero == at_one:
        return f"But {judge} says yes {sensitivity} of the time whatever it reads, so {verdict}."
    judge = "a perfect judge" if (at_zero, at_one) == (0, 1) else judge
    return f"With {counted(inputs.questions, 'question')} and {judge}, {verdict}."
