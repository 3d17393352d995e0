"""A user's files, read and ready for the figures that can show them."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from figurebook.figures import SLUGS, load
from figurebook.figures.eval_results import LARGEST_FILE, read_results
from figurebook.figures.figure import AnyFigure

if TYPE_CHECKING:  # Importing polars is slow.
    from figurebook.app.predictions import Selection

_CURVE_BYTES = 100
"""An upper estimate of what the figures keep for each row of each model."""
_RUN_BYTES = 5
"""Likewise, for each byte of a results file."""


@dataclass(frozen=True, eq=False)
class Loaded:
    data: Any
    """What `OwnData.figure_for` takes."""
    description: str
    notes: Sequence[str]
    summary: Mapping[str, Any]
    nbytes: int
    selection: "Selection | None" = None
    tag: str = field(default_factory=lambda: secrets.token_hex(6))
    """Tells a page that the data has changed since it opened."""
    _figures: dict[str, AnyFigure] = field(default_factory=dict)

    def is_ready(self, figure: AnyFigure) -> bool:
        return figure.slug in self._figures

    def shown_by(self, figure: AnyFigure) -> AnyFigure:
        """That figure for this data. Slow the first time. Raises `ValueError` if the data does not suit it."""
        assert figure.own_data is not None
        if not self.is_ready(figure):
            self._figures[figure.slug] = figure.own_data.figure_for(self.data)
        return self._figures[figure.slug]


def figures_taking(kind: str) -> list[AnyFigure]:
    return [figure for figure in map(load, SLUGS) if figure.own_data and figure.own_data.kind == kind]


def from_selection(selection: "Selection") -> Loaded:
    predictions = selection.predictions
    nbytes = selection.nbytes + _CURVE_BYTES * predictions.rows * len(predictions.scores)
    return Loaded(predictions, selection.describe(), selection.notes, selection.summary(), nbytes, selection)


def with_results(before: Loaded | None, name: str, content: bytes) -> Loaded:
    """The eval results already loaded, joined by one more file. A file that is there already is not shown twice."""
    runs, files, nbytes = (before.data, before.summary["files"], before.nbytes) if before else ((), [], 0)
    sha256, notes = hashlib.sha256(content).hexdigest(), []
    if any(file["sha256"] == sha256 for file in files):
        notes.append(f"{name} holds results that were already loaded, so they are shown once.")
    else:
        run = read_results(name, content)
        runs, files = (*runs, run), [*files, {"file": name, "sha256": sha256, "label": run.label}]
        nbytes += _RUN_BYTES * len(content)
    description = f"Results from {', '.join(run.label[:60] for run in runs)}."
    return Loaded(runs, description, notes, {"files": files}, nbytes)


def read_paths(kind: str, paths: Sequence[Path], **choice: Any) -> Loaded:
    """Files named on the command line. `choice` is for `predictions.choose`."""
    if kind == "eval-results":
        if any(choice.values()):
            raise ValueError("--label, --score, --positive, --sheet and --logits apply only to predictions.")
        loaded = None
        for path in paths:
            with path.open("rb") as file:
                loaded = with_results(loaded, path.name, file.read(LARGEST_FILE + 1))
        assert loaded is not None
        return loaded

    from figurebook.app import predictions

    if len(paths) > 1:
        raise ValueError("Give one file of predictions. For several models, give it several score columns.")
    table = predictions.read_example() if str(paths[0]) == "example" and not paths[0].is_file() else None
    try:
        return from_selection(predictions.choose(table or predictions.read_file(paths[0]), **choice))
    except predictions.Question as question:
        raise ValueError(f"{question} Say which with --{question.setting.removesuffix('s')}.") from None
