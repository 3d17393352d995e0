"""States of a figure, as the texts of a link."""

import random

from figurebook.figures.inputs import Choice, Flag, Integer, Numbers, Text, declared


def presets(figure):
    return [{}, *({"preset": preset.name} for preset in figure.presets)]


def largest(figure):
    """Every count and seed at its limit, where 32-bit integers would overflow."""
    return {name: str(kind.bounds[1]) for name, kind in declared(figure.inputs).items() if isinstance(kind, Integer)}


def random_states(figure, count, seed=0):
    """Presets, which supply the lists and texts, with about half of the other inputs moved to a random stop."""
    chooser = random.Random(f"{figure.slug} {seed}")
    options = {name: _options(kind) for name, kind in declared(figure.inputs).items()}
    return [
        chooser.choice(presets(figure))
        | {name: chooser.choice(texts) for name, texts in options.items() if texts and chooser.random() < 0.5}
        for _ in range(count)
    ]


def _options(kind):
    if isinstance(kind, Numbers | Text):
        return []
    if isinstance(kind, Flag):
        return ["0", "1"]
    return list(kind.options) if isinstance(kind, Choice) else [kind.write(stop) for stop in kind.stops]
