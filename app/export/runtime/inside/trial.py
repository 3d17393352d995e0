"""Run by a build, in the browser's Python: tries authors' figures there."""

import json
import pkgutil
from pathlib import Path

from figurebook.app.export.runtime.inside.answers import answer


def _is_here(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except Exception:
        return False
    return True


def main() -> None:
    """For each figure, the names that are missing, or else the answers to its requests."""
    outcomes = {}
    for slug, asked in json.loads(Path("/out/asked.json").read_bytes()).items():
        lacking = [name for name in asked["names"] if not _is_here(name)]
        answers = [] if lacking else [answer(route, slug, query) for route, query in asked["requests"]]
        outcomes[slug] = {"lacking": lacking, "answers": answers}
    Path("/out/outcomes.json").write_text(json.dumps(outcomes))
