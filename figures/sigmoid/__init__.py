"""The sigmoid figure: how a probability, and its log, respond to a logit."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

import param

from figurebook.core.sigmoid import Bernoulli, Nudge, bernoulli, nudge
from figurebook.figures.digits import number, power_of_ten, probability, short, signed
from figurebook.figures.figure import INLINE, Figure, Preset
from figurebook.figures.inputs import Number, write_number
from figurebook.figures.scene import Cell, Readout, Scene, Table
from figurebook.figures.sigmoid.charts import Z1_REACH, Z2_REACH, curve_chart, log_chart, rates_chart, surface_chart


class Inputs(param.Parameterized):
    z1 = Number(
        -1,
        bounds=(-800, 800),
        step=0.1,
        slider=(-Z1_REACH, Z1_REACH),
        label="Logit z1",
        doc="The first logit. While z2 is 0, this is the x of σ(x). Type a value to go beyond the slider.",
    )
    z2 = Number(
        0,
        bounds=(-800, 800),
        step=0.05,
        slider=(-Z2_REACH, Z2_REACH),
        label="Logit z2",
        doc="A second logit, added to the first. Leave it at 0 for the one-logit form.",
    )
    nudge = Number(
        2,
        bounds=(-10, 10),
        step=0.05,
        slider=(-4, 4),
        label="Nudge to x",
        doc="A trial change in x, to compare what the tangent forecasts with what p really does.",
    )


@dataclass(frozen=True)
class Result:
    choice: Bernoulli = field(metadata=INLINE)
    nudge: Nudge


def compute(inputs: Inputs) -> Result:
    choice = bernoulli([inputs.z1, inputs.z2])
    return Result(choice, nudge(choice.x, inputs.nudge))


def from_log(log_value: float) -> str:
    """A number between 0 and 1, from its log, so that it reads as neither even where a double would."""
    if (value := math.exp(log_value)) >= sys.float_info.min:
        return probability(min(value, math.nextafter(1, 0)))
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.2e}".split("e")
    return f"{mantissa}×{power_of_ten(int(exponent) + int(carry))}"


@dataclass(frozen=True)
class _Written:
    p: str
    one_minus_p: str
    slope: str


def draw(inputs: Inputs, result: Result) -> Scene:
    choice = result.choice
    log_slope = choice.log_p + choice.log_one_minus_p
    written = _Written(from_log(choice.log_p), from_log(choice.log_one_minus_p), from_log(log_slope))
    return Scene(
        _takeaway(choice, written),
        [
            Readout("Probability p", choice.p, _writer(choice.p, written.p), "model", note="σ(x)", answer=False),
            Readout("Logit x", choice.x, short, note="z₁ + z₂", answer=False),
            Readout(
                "Slope of p",
                choice.gradient_p[0],
                _writer(choice.gradient_p[0], written.slope),
                "accent",
                note="p(1 − p)",
            ),
            Readout(
                "Score",
                choice.gradient_log_p[0],
                _writer(choice.one_minus_p, written.one_minus_p),
                "positive",
                note="1 − p, slope of log p",
            ),
            _change("Tangent’s forecast", result.nudge.tangent_change, inputs.nudge, "slope × nudge"),
            _change("True change in p", result.nudge.true_change, inputs.nudge, "σ(x + nudge) − σ(x)"),
        ],
        [
            curve_chart(choice, inputs.nudge, result.nudge, written.p, written.slope),
            surface_chart(choice, written.slope),
            rates_chart(choice, written.slope, written.one_minus_p),
            log_chart(choice, written.one_minus_p),
            _outcomes_table(choice, written),
        ],
    )


def _writer(value: float, text: str) -> Callable[[float], str]:
    """Writes `value` as `text`, which keeps what its double may have lost."""
    return lambda shown: text if shown == value else number(shown)


def _change(label: str, value: float, by: float, note: str) -> Readout:
    lost = by != 0 and abs(value) < sys.float_info.min
    return Readout(label, value, _writer(value, "nearly 0") if lost else signed, note=note)


def _takeaway(choice: Bernoulli, written: _Written) -> str:
    if choice.p < 0.05:
        lesson = "A rare action’s p barely moves, but its log does."
    elif choice.p > 0.95:
        lesson = "A near-certain action has little left to gain."
    else:
        lesson = "The second rate, the score, is the first divided by p."
    return (
        f"At x = {short(choice.x)}, p is {written.p}. For each unit of x, p rises at the rate {written.slope} and "
        f"log p at {written.one_minus_p}. {lesson}"
    )


def _outcomes_table(choice: Bernoulli, written: _Written) -> Table:
    mean_score = choice.p * choice.gradient_log_p[0] + choice.one_minus_p * choice.gradient_log_one_minus_p[0]
    return Table(
        "outcomes",
        "Both outcomes, and their scores",
        ["Action", "Probability", "Score", "Probability × score"],
        [
            [
                "Taken",
                Cell(written.p, detail="p"),
                Cell(written.one_minus_p, "positive", detail="1 − p", answer=True),
                Cell(written.slope, "accent", detail="p(1 − p)", answer=True),
            ],
            [
                "Not taken",
                Cell(written.one_minus_p, detail="1 − p"),
                Cell(_negated(written.p), "negative", detail="−p", answer=True),
                Cell(_negated(written.slope), "accent", detail="−p(1 − p)", answer=True),
            ],
            ["Sum", short(choice.p + choice.one_minus_p), "", Cell(number(mean_score), strong=True, answer=True)],
        ],
        note="The same for z₁ and for z₂",
    )


def _negated(text: str) -> str:
    return "<−" + text[1:] if text.startswith(">") else "−" + text


def python(inputs: Inputs) -> str:
    return f"""\
from figurebook.core.sigmoid import bernoulli, nudge

choice = bernoulli([{write_number(inputs.z1)}, {write_number(inputs.z2)}])
print("x", choice.x)
print("p", choice.p)
print("Gradient of p", choice.gradient_p)
print("Score", choice.gradient_log_p)
print(nudge(choice.x, by={write_number(inputs.nudge)}))
"""


FIGURE = Figure(
    slug="sigmoid",
    title="The sigmoid and its score",
    summary="A logit moves a probability at the rate p(1 − p), and its log at the rate 1 − p.",
    question="Raise the logit a little. How fast does p rise, and how fast does log p?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset("even-odds", "Even odds", "The sigmoid is steepest at p = ½, where its slope is ¼.", {"z1": 0}),
        Preset(
            "rare-action",
            "Rare action",
            "A rare action’s probability hardly responds to its logit, yet its score is almost 1.",
            {"z1": -4.7},
        ),
        Preset(
            "near-certain",
            "Near certain",
            "Close to certainty, the slope and the score both vanish.",
            {"z1": 4.7},
        ),
        Preset(
            "two-logits",
            "Two logits",
            "Only the sum counts, so a positive logit and a negative one get the same gradient.",
            {"z1": 1.5, "z2": -3},
        ),
        Preset(
            "overshoot",
            "Too big a step",
            "The tangent holds only nearby: here it forecasts a probability above 1.",
            {"z1": 0.5, "nudge": 2.5},
        ),
        Preset(
            "far-tail",
            "Logit −700",
            "With p near 10⁻³⁰⁴, log p is a plain −700 and still rises one for one with the logit.",
            {"z1": -700},
        ),
    ),
    controls=("z1", "z2", "nudge"),
    vary=("z1", "z2"),
    layout=(("curve", "curve", "curve", "surface", "surface"), ("rates", "log")),
    below=(("outcomes",),),
    cover="curve",
    reading="""\
A policy takes an action with probability $p = \\sigma(x)$. The **logit** $x$ is the log of the action’s odds, and it is
what training adjusts. The **tangent** shows how fast $p$ responds. Its slope, $p(1-p)$, is greatest at even odds and
vanishes at both ends. The hollow dot is the tangent’s forecast for a nudge to $x$, and the diamond is the truth.

A policy gradient uses the slope of $\\log p$ instead, which is called the **score**. It is the slope of $p$ divided by
$p$, and that leaves $1-p$. So the rarer an action is, the harder it is pushed when it does occur. Weighted by how often
each occurs, the scores of taking the action and of not taking it cancel.

The **surface** shows $p$ from above when the logit is a sum, $x = z_1 + z_2$, with stronger colour for a higher $p$.
Every contour is a line on which the sum is constant. A change in either logit does the same to $p$, so the gradient’s
two components are equal wherever you stand. The arrows are drawn ten times their true length.""",
    formulas=(
        ("The sigmoid", r"p = \sigma(x) = \frac{e^x}{1 + e^x}"),
        ("Its slope", r"\frac{dp}{dx} = \frac{e^x}{(1 + e^x)^2} = p(1 - p)"),
        ("The score", r"\frac{d \log p}{dx} = \frac{1}{p} \frac{dp}{dx} = \frac{1}{1 + e^x} = 1 - p"),
        (
            "Two logits share one gradient",
            r"\nabla_z \, \sigma(z_1 + z_2) = \begin{pmatrix} p(1-p) \\ p(1-p) \end{pmatrix}",
        ),
    ),
    things_to_try=(
        "Compare a logit of −4 with one of 4. The slope is the same at both. Is the score?",
        "Drag the point along a contour of the surface. Both logits change: what happens to $p$ and to the arrows?",
        "Type 40 for the first logit, then 700. In double precision $p$ has rounded to 1, so $p(1-p)$ by subtraction "
        "would be 0. The figure takes $1-p$ as $\\sigma(-x)$ and keeps its digits.",
    ),
)
