"""A state's inputs and results as strict JSON: infinity is "inf" and undefined is null."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from figurebook.app.state.inputs import State
from figurebook.figures.figure import DRAWING_ONLY, INLINE
from figurebook.figures.inputs import declared


def plain(value: Any) -> Any:
    """Dataclasses, arrays and numbers as the values that JSON has."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        number = float(value)
        return None if math.isnan(number) else str(number) if math.isinf(number) else number
    if is_dataclass(value):
        record: dict[str, Any] = {}
        for field in fields(value):
            if field.metadata == INLINE:
                record.update(plain(getattr(value, field.name)) or {})
            elif field.metadata != DRAWING_ONLY:
                record[field.name] = plain(getattr(value, field.name))
        return record
    if isinstance(value, Mapping):
        return {str(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, Iterable):
        return [plain(entry) for entry in value]
    raise TypeError(f"{type(value).__name__} has no JSON form")


def describe(state: State) -> dict[str, Any]:
    """What `/api` and `figurebook compute` give."""
    inputs = {name: getattr(state.inputs, name) for name in declared(state.figure.inputs)}
    return {"figure": state.figure.slug, "inputs": plain(inputs), "results": plain(state.result)}
