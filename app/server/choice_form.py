"""The fields of the dialog in which a visitor chooses how their predictions are read."""

from collections.abc import Mapping, Sequence
from typing import Any

from figurebook.app.predictions import Question, Selection, Table
from figurebook.app.predictions.errors import NONE
from figurebook.app.state.choices import OPTIONS
from figurebook.core.predictions import TOP_LABEL


def fields(table: Table, chosen: Mapping[str, Any], found: Selection | Question | None) -> list[dict[str, object]]:
    """Those that offer a choice, each with its `options` and its chosen `value`."""
    offered = _offered(table, chosen, found if isinstance(found, Selection) else None)
    asked = found.setting if isinstance(found, Question) else None
    if isinstance(found, Question):
        offered[found.setting] = found.options
    return [
        {
            "name": option.name,
            "label": option.label,
            # An unticked box would not say whether the question had been answered.
            "kind": "one" if option.name == asked and option.kind == "switch" else option.kind,
            "options": offered.get(option.name, ()),
            "value": chosen.get(option.name),
            "asked": option.name == asked,
            "main": option.main or option.name == asked or bool(chosen.get(option.name)),
            "dependsOn": option.depends_on,
        }
        for option in OPTIONS
        if option.kind == "switch" or offered.get(option.name)
    ]


def _offered(table: Table, chosen: Mapping[str, Any], selection: Selection | None) -> dict[str, Sequence[str]]:
    title = chosen.get("sheet") if chosen.get("sheet") in table.sheets else next(iter(table.sheets))
    sheet = table.sheets[str(title)]
    truth = sheet.columns.get(chosen.get("label") or "")
    others = [column for column in sheet.columns.values() if column is not truth]
    numbers = [column.name for column in others if not column.number_fault]
    spare = [column for column in others if column.name not in chosen.get("scores", ())]
    labelled = [column.name for column in spare if column.is_whole and not column.label_fault]
    amounts = [column.name for column in spare if not column.number_fault and column.span[0] >= 0]
    labels = selection.labels if selection else truth.labels if truth else ()
    has_top = chosen.get("positive") == TOP_LABEL or bool(selection and selection.predictions.classes)

    def or_none(name: str, columns: list[str]) -> list[str]:
        given = [chosen[name]] if chosen.get(name) else []
        return list(dict.fromkeys([*columns, *given, NONE])) if columns or given else []

    return {
        "sheet": list(table.sheets) if len(table.sheets) > 1 else [],
        "rows": ["visible", "all"] if title in table.filtered else [],
        "label": [column.name for column in sheet.columns.values() if column.is_whole and not column.label_fault],
        "positive": [*labels, *[TOP_LABEL] * has_top] or [label for label in [chosen.get("positive")] if label],
        "scores": numbers,
        "predicted": or_none("predicted", labelled),
        "score_of": (labels if len(labels) == 2 else ()) or [label for label in [chosen.get("score_of")] if label],
        "weight": or_none("weight", amounts),
        "count": or_none("count", amounts),
        "by": or_none("by", labelled),
    }
