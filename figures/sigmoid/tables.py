"""The sigmoid figure's table."""

from figurebook.core.sigmoid import Bernoulli
from figurebook.figures.composites import answer
from figurebook.figures.digits import added, number, probability
from figurebook.figures.scene import Cell, Table
from figurebook.figures.sigmoid.summary import Written


def outcomes_table(choice: Bernoulli, texts: Written) -> Table:
    whole = added(choice.p, choice.one_minus_p, total=1)
    adds_up = whole.sign == "=" and "1" not in whole.terms
    taken, not_taken = whole.terms if adds_up else (texts.p, texts.one_minus_p)
    minus_p = probability(-choice.p, certain=False) if choice.p > 0.5 else "−" + texts.p
    mean_score = choice.p * choice.gradient_log_p[0] + choice.one_minus_p * choice.gradient_log_one_minus_p[0]
    scores = (
        (Cell(texts.one_minus_p, "positive", detail="1 − p"), Cell(texts.slope, "accent", detail="p(1 − p)")),
        (Cell(minus_p, "negative", detail="−p"), Cell("−" + texts.slope, "accent", detail="−p(1 − p)")),
    )
    return Table(
        "outcomes",
        "Both outcomes, and their scores",
        ["Action", "Probability", "Score", "Probability × score"],
        [
            ["Taken", Cell(taken, detail="p"), *answer(*scores[0])],
            ["Not taken", Cell(not_taken, detail="1 − p"), *answer(*scores[1])],
            ["Sum", "1" if adds_up else "1, before rounding", "", *answer(Cell(number(mean_score), strong=True))],
        ],
        note="The same for z₁ and for z₂",
    )
