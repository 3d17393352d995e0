"""Three pictures of one population's four groups: an icon array, a natural-frequency tree and a table."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from figurebook.core.base_rate import Counts, Screening
from figurebook.figures.digits import count, number, percent, short
from figurebook.figures.marks import Area, Dots, Label, Line, Mark, Role, Shape, Side
from figurebook.figures.scene import Cell, Chart, Table, blank
from figurebook.figures.shapes import rectangles, segments

MOST_ICONS = 1000
ICON_ARRAY_ASPECT = 1.6


class Words(NamedTuple):
    """The story's labels."""

    subjects: str
    condition: str
    no_condition: str
    positive: str
    negative: str


@dataclass(frozen=True)
class Group:
    term: str
    has_condition: bool
    is_positive: bool
    state_word: str
    result_word: str
    probability: float
    population: int
    size: int
    icons: int

    @property
    def role(self) -> Role:
        return "positive" if self.has_condition else "negative" if self.is_positive else "muted"

    @property
    def shape(self) -> Shape:
        return "square" if self.has_condition else "circle"

    @property
    def hollow(self) -> bool:
        return self.has_condition and not self.is_positive

    @property
    def opacity(self) -> float:
        return 1 if self.has_condition or self.is_positive else 0.35

    @property
    def under_one(self) -> bool:
        return 0 < self.probability < 1 / self.population

    @property
    def written(self) -> str:
        return count(self.size) + "*" * self.under_one


class Groups(NamedTuple):
    """In the order drawn, which keeps both those with the condition and the positives together."""

    false_negative: Group
    true_positive: Group
    false_positive: Group
    true_negative: Group


def groups_of(screening: Screening, counts: Counts, icons: Counts, words: Words) -> Groups:
    def group(name: str, has_condition: bool, is_positive: bool) -> Group:
        return Group(
            name.replace("_", " "),
            has_condition,
            is_positive,
            words.condition if has_condition else words.no_condition,
            words.positive if is_positive else words.negative,
            probability=getattr(screening, name),
            population=counts.total,
            size=getattr(counts, name),
            icons=getattr(icons, name),
        )

    return Groups(
        group("false_negative", True, False),
        group("true_positive", True, True),
        group("false_positive", False, True),
        group("true_negative", False, False),
    )


def _in_words(groups: Groups) -> str:
    return "; ".join(f"{group.state_word} and {group.result_word}: {count(group.size)}" for group in groups)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def icon_array(groups: Groups, words: Words) -> Chart:
    population, icons = sum(group.size for group in groups), sum(group.icons for group in groups)
    rows = round(math.sqrt(icons / ICON_ARRAY_ASPECT))
    columns = math.ceil(icons / rows)
    column, row = np.divmod(np.arange(icons), rows)
    x, y = column + 0.5, rows - row - 0.5

    # Plain icons lie under the first three groups, so hiding the answer leaves a whole, unmarked population.
    plain, marked = groups.true_negative, icons - groups.true_negative.icons
    marks: list[Mark] = [Dots("", x[:marked], y[:marked], plain.role, opacity=plain.opacity, size=0.7, cell=(1, 1))]
    start, any_small = 0, False
    for group in groups:
        small = 0 < group.probability < 1 / icons
        span = slice(start, start + group.icons)
        dots = Dots(
            _capital(group.term) + "*" * small,
            x[span],
            y[span],
            group.role,
            opacity=group.opacity,
            keyed=group is not plain,
            answer=group is not plain,
            size=0.7 if group is plain else 0.8,
            cell=(1, 1),
            shape=group.shape,
            hollow=group.hollow,
            tips=[f"{group.state_word} and {group.result_word}: {count(group.size)}"],
        )
        if group is plain:
            # These icons are always drawn, but their name would be untrue of an unmarked population.
            marks.append(replace(dots, x=(), y=(), tips=(), keyed=True, answer=True))
        marks.append(dots)
        start, any_small = span.stop, any_small or small
    if any_small:
        marks.append(Label("* smaller than one icon", columns, 0, "ink", "below-left", size="small", answer=True))
    each = "one icon each" if icons == population else f"{short(population / icons, 7)} to an icon"
    return Chart(
        "icons",
        f"{count(population)} {words.subjects}, {each}",
        blank(0, columns),
        blank(-0.09 * rows, rows),
        marks,
        f"{count(icons)} icons stand for {count(population)} {words.subjects}. {_capital(_in_words(groups))}.",
    )


def _rate(value: float) -> str:
    """A percentage without trailing zeros."""
    rounded = short(100 * value)
    return percent(value) if rounded == "100" else rounded + "%"


def _branches(x: float, ends: tuple[float, float], top: float, bottom: float, rates: tuple[float, float]) -> list[Mark]:
    sides: tuple[Side, Side] = ("left", "right")
    labels = (
        Label(_rate(rate), (x + end) / 2, top - 0.3 * (top - bottom), "muted", side, size="small")
        for end, rate, side in zip(ends, rates, sides, strict=True)
    )
    return [Line("", *segments(x, top, ends, bottom), "muted", weight="thin"), *labels]


def tree(
    groups: Groups, counts: Counts, prevalence: float, sensitivity: float, specificity: float, words: Words
) -> Chart:
    leaves = (0.125, 0.375, 0.625, 0.875)
    present = count(counts.with_condition) + "*" * (0 < prevalence < 1 / counts.total)
    absent = count(counts.without_condition) + "*" * ((counts.total - 1) / counts.total < prevalence < 1)
    marks: list[Mark] = [
        Area("", *rectangles(0.255, 0.745, 0, 0.43), "muted", opacity=0.1),
        Label(f"{count(counts.total)} {words.subjects}", 0.5, 0.96, strong=True),
        *_branches(0.5, (0.25, 0.75), 0.9, 0.74, (prevalence, 1 - prevalence)),
        Label(f"{present} {words.condition}", 0.25, 0.68, "positive", strong=True),
        Label(f"{absent} {words.no_condition}", 0.75, 0.68, "negative", strong=True),
        *_branches(0.25, leaves[:2], 0.62, 0.44, (1 - sensitivity, sensitivity)),
        *_branches(0.75, leaves[2:], 0.62, 0.44, (1 - specificity, specificity)),
        Label(
            f"{groups.true_positive.written} {words.condition} of {count(counts.positive)}",
            0.5,
            0.06,
            strong=True,
            answer=True,
        ),
    ]
    for x, group in zip(leaves, groups, strict=True):
        marks += [
            Dots("", x, 0.38, group.role, opacity=group.opacity, shape=group.shape, hollow=group.hollow),
            Label(group.written, x, 0.28, group.role if group.is_positive else "ink", strong=True, answer=True),
            Label(group.result_word, x, 0.19, size="small"),
        ]
    return Chart(
        "tree",
        "Natural frequencies",
        blank(),
        blank(),
        marks,
        f"A tree splits {count(counts.total)} {words.subjects} by condition, then by result. "
        f"{_capital(_in_words(groups))}.",
        note=_rounding_note(groups),
    )


def _rounding_note(groups: Groups) -> str:
    if any(group.under_one for group in groups):
        return "* Fewer than one expected: raise the population"
    return "Rounded to whole numbers that add up"


def counts_table(groups: Groups, counts: Counts, words: Words) -> Table:
    def cell(group: Group) -> Cell:
        return Cell(
            group.written,
            group.role if group.is_positive else "ink",
            detail=f"{number(group.probability * counts.total, 2)} expected" if group.under_one else group.term,
            strong=group.is_positive,
            shaded=group.is_positive,
            answer=True,
        )

    return Table(
        "table",
        "The same counts in a table",
        ["", _capital(words.condition), _capital(words.no_condition), "All"],
        [
            [
                _capital(words.positive),
                cell(groups.true_positive),
                cell(groups.false_positive),
                Cell(count(counts.positive), strong=True, shaded=True, answer=True),
            ],
            [
                _capital(words.negative),
                cell(groups.false_negative),
                cell(groups.true_negative),
                Cell(count(counts.negative), answer=True),
            ],
            ["All", count(counts.with_condition), count(counts.without_condition), count(counts.total)],
        ],
    )
