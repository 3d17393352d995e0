"""The base-rate figure: what a positive result means when the condition is rare."""

import math
from dataclasses import dataclass, field

import param

from figurebook.core.base_rate import Counts, Screening, Updates, natural_frequencies, rescale, screen, update
from figurebook.figures.base_rate.charts import chance, curves_chart, evidence_chart, odds_table, updates_chart
from figurebook.figures.base_rate.groups import MOST_ICONS, Words, counts_table, groups_of, icon_array, tree
from figurebook.figures.digits import count, percent
from figurebook.figures.figure import INLINE, Figure, Preset
from figurebook.figures.inputs import Integer, Number, Text, write_number
from figurebook.figures.scene import Readout, Scene


def _label(default: str, label: str, doc: str) -> Text:
    return Text(default, longest=14, tidy=str.strip, label=label, doc=doc, group="Words of the story")


class Inputs(param.Parameterized):
    prevalence = Number(
        0.01,
        bounds=(0, 1),
        step="log",
        slider=(1e-6, 1),
        label="Prevalence",
        doc="The base rate: the share of the population that has the condition.",
    )
    sensitivity = Number(
        0.8,
        bounds=(0, 1),
        step=0.01,
        label="Sensitivity",
        doc="The chance of a positive result for a subject with the condition.",
    )
    specificity = Number(
        0.904,
        bounds=(0, 1),
        step=0.001,
        slider=(0.801, 1),
        label="Specificity",
        doc="The chance of a negative result for a subject without the condition.",
    )
    results = Text(
        "++-",
        longest=30,
        keys={"+": "Positive", "-": "Negative"},
        label="Test results, in order",
        doc="Repeated tests of one subject, + or - for each. They are taken as independent given the true state.",
    )
    population = Integer(
        1000,
        bounds=(10, 10**9),
        step="log",
        slider=(100, 10**7),
        label="Population",
        doc="How many the icons, tree and table count. No probability depends on it.",
    )
    subjects_label = _label("people", "Subjects label", "Who or what is tested, in the plural.")
    condition_label = _label("ill", "Condition label", "Completes “they are …” for those with the condition.")
    no_condition_label = _label("healthy", "No condition label", "Completes “they are …” for those without it.")
    positive_label = _label("positive", "Positive label", "Completes “they are …” after a positive result.")
    negative_label = _label("negative", "Negative label", "Completes “they are …” after a negative result.")


@dataclass(frozen=True)
class Result:
    screening: Screening = field(metadata=INLINE)
    updates: Updates = field(metadata=INLINE)
    counts: Counts
    icons: Counts


def compute(inputs: Inputs) -> Result:
    test = inputs.prevalence, inputs.sensitivity, inputs.specificity
    counts = natural_frequencies(*test, inputs.population)
    return Result(screen(*test), update(*test, inputs.results), counts, rescale(counts, min(counts.total, MOST_ICONS)))


def draw(inputs: Inputs, result: Result) -> Scene:
    words = _words(inputs)
    test = inputs.prevalence, inputs.sensitivity, inputs.specificity
    groups = groups_of(result.screening, result.counts, result.icons, words)
    return Scene(
        _takeaway(result.screening, result.counts, words),
        _readouts(result.screening, result.updates, words),
        [
            icon_array(groups, words),
            tree(groups, result.counts, *test, words),
            counts_table(groups, result.counts, words),
            curves_chart(result.screening, *test),
            updates_chart(result.updates, inputs.prevalence, inputs.results, words),
            odds_table(result.screening, result.updates, inputs.prevalence, inputs.results, words),
            evidence_chart(result.updates, inputs.results, words),
        ],
    )


def _words(inputs: Inputs) -> Words:
    """A label left empty keeps its default."""
    names = "subjects_label", "condition_label", "no_condition_label", "positive_label", "negative_label"
    return Words(*(getattr(inputs, name).strip() or getattr(Inputs, name) for name in names))


def _are(size: int) -> str:
    return "is" if size == 1 else "are"


def _takeaway(screening: Screening, counts: Counts, words: Words) -> str:
    among = f"Among {count(counts.total)} {words.subjects}"
    meaning = f"chance of being {words.condition} when {words.positive}"
    if math.isnan(screening.ppv):
        return f"{among}, none can be {words.positive}, so the {meaning} is undefined."
    verdict = f"The exact {meaning} is {chance(screening.ppv, certain=screening.one_minus_ppv == 0)}."
    if screening.p_positive < 1 / counts.total or counts.positive == 0:
        few = "fewer than one is" if screening.p_positive < 1 / counts.total else "hardly any are"
        return f"{among}, {few} expected to be {words.positive}. {verdict}"
    if screening.ppv == 0:
        found = "but none of them is"
    elif screening.true_positive < 1 / counts.total:
        found = "but fewer than one is expected to be"
    else:
        joint = "but only" if screening.ppv < 0.5 and counts.true_positive < counts.positive else "and"
        found = f"{joint} {count(counts.true_positive)} of them {_are(counts.true_positive)}"
    positives = f"{count(counts.positive)} {_are(counts.positive)} {words.positive}"
    return f"{among}, {positives}, {found} {words.condition}. {verdict}"


def _chance_readout(label: str, value: float, certain: bool, note: str) -> Readout:
    return Readout(label, value, lambda shown: chance(shown, certain=certain), note=note)


def _readouts(screening: Screening, updates: Updates, words: Words) -> list[Readout]:
    tests = len(updates.posterior_after_each)
    return [
        _chance_readout("PPV", screening.ppv, screening.one_minus_ppv == 0, f"right if {words.positive}"),
        _chance_readout("NPV", screening.npv, screening.one_minus_npv == 0, f"right if {words.negative}"),
        Readout("Likelihood ratio +", screening.likelihood_ratio_positive, note="multiplies the odds", answer=False),
        Readout("Likelihood ratio −", screening.likelihood_ratio_negative, note="multiplies the odds", answer=False),
        Readout("Positive rate", screening.p_positive, percent, note="of all tested"),
        _chance_readout(
            "Final posterior",
            updates.final_posterior,
            updates.final_log_odds == math.inf,
            f"after {tests} result{'' if tests == 1 else 's'}",
        ),
    ]


def python(inputs: Inputs) -> str:
    test = ", ".join(
        f"{name}={write_number(getattr(inputs, name))}" for name in ("prevalence", "sensitivity", "specificity")
    )
    return f"""\
from figurebook.core.base_rate import natural_frequencies, screen, update

test = dict({test})
screening = screen(**test)
print("PPV", screening.ppv)
print("NPV", screening.npv)
print("Likelihood ratios", screening.likelihood_ratio_positive, screening.likelihood_ratio_negative)
print("Positive rate", screening.p_positive)
print(natural_frequencies(**test, population={inputs.population}))
updates = update(**test, results="{inputs.results}")
print("Posterior after each result", updates.posterior_after_each)
print("Final posterior", updates.final_posterior)
"""


FIGURE = Figure(
    slug="base-rate",
    title="Base rates and Bayes’ rule",
    summary="When a condition is rare, most of a good test’s positive results are false alarms.",
    question="One test comes back positive. What is the chance that the condition is really there?",
    inputs=Inputs,
    compute=compute,
    draw=draw,
    python=python,
    presets=(
        Preset(
            "mammography",
            "Mammography",
            "The test finds 80% of cancers, yet fewer than 8% of its positives are cancers.",
            {"subjects_label": "mammograms", "condition_label": "cancerous", "no_condition_label": "cancer-free"},
        ),
        Preset(
            "rare-disease",
            "Rare disease",
            "Even a test that is right 99.9% of the time raises ten false alarms for each case of a rare disease.",
            {
                "prevalence": 1e-4,
                "sensitivity": 0.99,
                "specificity": 0.999,
                "population": 1_000_000,
                "results": "++",
                "subjects_label": "newborns",
                "condition_label": "affected",
                "no_condition_label": "unaffected",
            },
        ),
        Preset(
            "monitor",
            "Misbehaviour monitor",
            "A monitor catches 95% of rare misbehaviour, and 95% of what it flags is benign.",
            {
                "prevalence": 0.001,
                "sensitivity": 0.95,
                "specificity": 0.98,
                "population": 100_000,
                "results": "++",
                "subjects_label": "transcripts",
                "condition_label": "misbehaving",
                "no_condition_label": "benign",
                "positive_label": "flagged",
                "negative_label": "cleared",
            },
        ),
        Preset(
            "symptoms",
            "With symptoms",
            "Give the same test to patients with symptoms, and most of its positives are right.",
            {"prevalence": 0.3, "subjects_label": "patients"},
        ),
        Preset(
            "retesting",
            "Test again",
            "Each independent positive multiplies the odds by the same factor, and the third makes illness likely.",
            {"results": "++++"},
        ),
        Preset(
            "useless",
            "Useless test",
            "A test that ignores the patient is right 89% of the time, and leaves the chance at the base rate.",
            {"sensitivity": 0.1, "specificity": 0.9},
        ),
    ),
    controls=("prevalence", "sensitivity", "specificity", "population", "results"),
    vary=("prevalence",),
    layout=(("icons", "tree"), ("curves", "updates")),
    below=(("table", "odds"), ("evidence",)),
    cover="icons",
    reading="""\
The **icons**, the **tree** and the **table** split one population into the same four groups. Squares have the
condition and circles do not. Those in strong, solid colour tested positive, and a subject with a positive result could
be any one of them. So the chance of the condition is the squares’ share of that solid block.

Counts are rounded so that they sum to the population, and a star marks a group of less than one subject or one icon.
The percentages come from the exact probabilities, not from the rounded counts.

The **positive predictive value** (PPV) is the chance of the condition after a positive result. The **negative
predictive value** (NPV) is the chance of its absence after a negative one. Sensitivity and specificity describe the
test, but the predictive values also depend on who is tested.

In **odds**, each result is one multiplication, so on a log scale every positive is the same step, and so is every
negative. This assumes that results are independent given the true state. If whatever caused one false alarm is still
there for the second test, the second positive is worth much less.""",
    formulas=(
        (
            "Bayes’ rule, for prevalence $\\pi$, sensitivity $s$ and specificity $c$",
            r"\mathrm{PPV} = \frac{\pi s}{\pi s + (1 - \pi)(1 - c)}",
        ),
        ("The same for a negative result", r"\mathrm{NPV} = \frac{(1 - \pi) c}{(1 - \pi) c + \pi (1 - s)}"),
        (
            "A likelihood ratio says how much likelier a result is with the condition than without",
            r"L_{+} = \frac{s}{1 - c}, \qquad L_{-} = \frac{1 - s}{c}",
        ),
        (
            "The odds form: the posterior $q$ after $k$ positives and $m$ negatives, independent given the true state",
            r"\frac{q}{1 - q} = \frac{\pi}{1 - \pi} \, L_{+}^{k} \, L_{-}^{m}",
        ),
    ),
    things_to_try=(
        "Raise the sensitivity from 0.8 to 1, then put it back and raise the specificity to 0.99. Which does more for "
        "the PPV, and which group of icons explains it?",
        "Drag the prevalence until a positive result is right half the time. How do the odds of the condition then "
        "compare with the likelihood ratio?",
        "Change the results from `++-` to `-++`. The path changes; does its end? Then make sensitivity and specificity "
        "both 1, and see what results that contradict each other do.",
    ),
)
