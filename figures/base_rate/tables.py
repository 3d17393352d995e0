"""The base-rate figure's tables."""

from figurebook.figures.base_rate.groups import Group, Groups
from figurebook.figures.base_rate.inputs import Inputs, Words
from figurebook.figures.base_rate.result import Result
from figurebook.figures.base_rate.summary import chances, odds
from figurebook.figures.composites import answer
from figurebook.figures.digits import count, number
from figurebook.figures.scene import Cell, Table
from figurebook.figures.words import capital


def _cell(group: Group) -> Cell:
    return Cell(
        group.written,
        group.role if group.is_positive else "ink",
        detail=f"{number(group.probability * group.population, 2)} expected" if group.under_one else group.term,
        strong=group.is_positive,
        shaded=group.is_positive,
    )


def counts_table(result: Result, groups: Groups, words: Words) -> Table:
    counts = result.counts
    positives = Cell(count(counts.positive), strong=True, shaded=True)
    negatives = count(counts.negative)
    return Table(
        "table",
        "The same counts in a table",
        ["Test result", capital(words.condition), capital(words.no_condition), "All"],
        [
            [capital(words.positive), *answer(_cell(groups.true_positive), _cell(groups.false_positive), positives)],
            [capital(words.negative), *answer(_cell(groups.false_negative), _cell(groups.true_negative), negatives)],
            ["All", count(counts.with_condition), count(counts.without_condition), count(counts.total)],
        ],
        note="Rounded to whole numbers that add up",
    )


def odds_table(inputs: Inputs, result: Result, words: Words) -> Table:
    texts, screening = chances(inputs, result), result.screening
    factors = {
        "+": (words.positive, Cell(f"× {number(screening.likelihood_ratio_positive)}", "positive")),
        "-": (words.negative, Cell(f"× {number(screening.likelihood_ratio_negative)}", "negative")),
    }
    prior, *later = map(odds, result.log_odds)
    rows: list[list[str | Cell]] = [["Prior", "", prior, texts[0]]]
    for step, (sign, after) in enumerate(zip(inputs.results, later, strict=True), start=1):
        word, factor = factors[sign]
        posterior = Cell(texts[step], strong=step == len(later))
        rows.append([f"{step}.\N{NO-BREAK SPACE}{word}", factor, *answer(after, posterior)])
    return Table(
        "odds",
        "The odds form of Bayes’ rule",
        ["Test result", "Likelihood ratio", "Odds", f"Chance {words.condition}"],
        rows,
        note="New odds = old odds × likelihood ratio",
    )
