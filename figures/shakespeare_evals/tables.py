"""The Shakespeare evals figure's tables. Whatever a model or a file says is shown as plain text."""

from collections import Counter

from figurebook.core.rates import Rate
from figurebook.figures.composites import answer
from figurebook.figures.eval_results import Transcript
from figurebook.figures.eval_results.protocol import CLOSING_TAG, OPENING_TAG, OUTCOMES
from figurebook.figures.eval_results.summary import RunSummary
from figurebook.figures.scene import Cell, Table
from figurebook.figures.shakespeare_evals.charts import OUTCOME_ROLES
from figurebook.figures.shakespeare_evals.result import Result
from figurebook.figures.shakespeare_evals.summary import model_name, share, share_span
from figurebook.figures.words import capital, clipped, counted

PAGE = 6
_LONGEST_TEXT = 10_000
_MOST_ROWS = 40


def _prose(text: str, *, mono: bool = False) -> Cell:
    return Cell(clipped(text, _LONGEST_TEXT), prose=True, mono=mono)


def _agreement(name: str, rate: Rate) -> list[str | Cell]:
    if not rate.judged:
        return [name, "not measured", ""]
    return [name, Cell(share(rate.rate), strong=True, detail=f"{rate.yes} of {rate.judged}"), share_span(rate)]


def judge_table(result: Result) -> Table:
    check, passages = result.judge_check, len(result.run.source.judge_check)
    note = counted(passages, "model-written, model-labelled passage")
    if check.no_verdict:
        note += f"; {check.no_verdict} had no verdict"
    return Table(
        "judge",
        "How often is the judge right?",
        ["", "Measured", "95% interval"],
        [
            _agreement("Accuracy", check.accuracy),
            _agreement("Sensitivity", check.sensitivity),
            _agreement("Specificity", check.specificity),
        ],
        note=note if passages else "Measure it with figurebook eval --check-judge",
    )


def outcomes_table(result: Result) -> Table:
    return Table(
        "outcomes",
        "How every sample ended",
        ["Eval", "Rate", *OUTCOMES.values()],
        [
            [
                Cell(entry.name.capitalize(), detail=run.label if len(result.runs) > 1 else ""),
                Cell(share(entry.verdicts.rate), strong=True, detail=share_span(entry.verdicts)),
                *(Cell(f"{n:,}", OUTCOME_ROLES[outcome] if n else "muted") for outcome, n in entry.outcomes.items()),
            ]
            for entries in zip(*(run.evals for run in result.runs), strict=True)
            for run, entry in zip(result.runs, entries, strict=True)
        ],
        note="The rate is yes out of yes and no. Nothing else is taken for a no.",
    )


def _outcome(transcript: Transcript, *, shaded: bool = False) -> Cell:
    cut_short = transcript.outcome == "unclosed" and transcript.stop_reason in ("max_tokens", "model_length")
    return Cell(
        OUTCOMES[transcript.outcome],
        OUTCOME_ROLES[transcript.outcome],
        detail="ran out of tokens" if cut_short else "",
        strong=True,
        shaded=shaded,
    )


def answers_table(result: Result) -> Table:
    start = result.position // PAGE * PAGE
    page = result.browsed[start : start + PAGE]
    rows: list[list[str | Cell]] = []
    for index, each in enumerate(page, start):
        text, is_open = each.answer or each.reply or each.error or "", index == result.position
        excerpt = clipped(" ".join(text.split()), 160)
        rows.append(
            [
                Cell(str(index + 1), shaded=is_open, strong=is_open),
                Cell(clipped(each.question, 200), prose=True, shaded=is_open),
                *answer(Cell(excerpt, prose=True, shaded=is_open), _outcome(each, shaded=is_open)),
            ]
        )
    return Table(
        "answers",
        f"Answers and verdicts: {result.chosen.name}",
        ["No.", Cell("Question", prose=True), Cell("Answer", prose=True), "Outcome"],
        rows,
        note=f"{start + 1:,} to {start + len(page):,} of {len(result.browsed):,}"
        if page
        else "There is no such answer",
        answer=result.is_filtered,
    )


def conversation_table(result: Result) -> Table:
    rows: list[list[str | Cell]] = []
    note = "There is no such answer"
    if result.browsed:
        each = result.browsed[result.position]
        roles = {"system": "System", "user": "User", "assistant": "Prefill"}
        rows = [[roles[message.role], _prose(message.content, mono=True)] for message in each.messages[:_MOST_ROWS]]
        if each.rendered is not None:
            rows.append(["After the chat template", _prose(each.rendered, mono=True)])
        steps = {
            "The model wrote": each.reply,
            "Sent to the judge": each.judge_prompt,
            "The judge wrote": each.judge_reply,
            "Error": each.error,
        }
        rows += [[name, *answer(_prose(text, mono=True))] for name, text in steps.items() if text is not None]
        outcome = Cell(OUTCOMES[each.outcome], OUTCOME_ROLES[each.outcome], prose=True, strong=True)
        rows.append(["Outcome", *answer(outcome)])
        note = f"Answer {result.position + 1:,}. The judge sees only what is between {OPENING_TAG} and {CLOSING_TAG}"
    columns = "Step", Cell("Text", prose=True)
    return Table("conversation", "The conversation, exactly", columns, rows, note=note, answer=result.is_filtered)


def passages_table(result: Result) -> Table:
    passages = result.run.source.judge_check
    counts = Counter((each.label, each.kind, each.outcome) for each in passages)
    groups = Counter((each.label, each.kind) for each in passages)
    rows: list[list[str | Cell]] = []
    for (label, kind), size in list(groups.items())[:_MOST_ROWS]:
        yes, no = counts[label, kind, "yes"], counts[label, kind, "no"]
        rows.append([clipped(capital(kind), 40), capital(label), str(yes), str(no), str(size - yes - no)])
    return Table(
        "passages",
        "The judge, by kind of passage",
        ["Kind", "Label", "Said yes", "Said no", "Neither"],
        rows,
        note=model_name(result.judge) + ("" if rows else " was not measured in this run"),
    )


def runs_table(result: Result) -> Table:
    def details(run: RunSummary) -> str:
        settings = ", ".join(f"{name} = {value}" for name, value in run.source.settings.items())
        protocol = (
            "Prefilled, as the protocol asks" if run.prefill else "Not prefilled, which departs from the protocol"
        )
        lines = [f"Model: {run.model}", f"Judge: {run.judge}", protocol + ("" if run.complete else ". Unfinished")]
        return "\n".join(clipped(line, 600) for line in [*lines, f"Written: {run.source.created}", settings])

    return Table(
        "runs",
        "Where these results come from",
        ["Run", Cell("Models and settings", prose=True)],
        [[run.label, _prose(details(run))] for run in result.runs],
    )
