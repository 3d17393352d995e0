"""What frames use of orjson, on the standard library. The text may differ, as in 1e-07 for 1e-7, but not its values."""

import json
import math
from dataclasses import asdict, dataclass, is_dataclass
from typing import Any

import numpy as np

__all__ = ["OPT_SERIALIZE_NUMPY", "Fragment", "dumps", "loads"]

OPT_SERIALIZE_NUMPY = 16
_GAP = "\ud800"
"""Holds a fragment's place. No text that UTF-8 can encode contains it."""

loads = json.loads


@dataclass(frozen=True)
class Fragment:
    """JSON that is already written."""

    contents: bytes | str


def dumps(value: object, *, option: int = 0) -> bytes:
    if isinstance(value, np.ndarray):
        return _array(value).encode()
    try:
        return _written(value).encode()
    except ValueError:  # Rare, and slower.
        return _written(_finite(value)).encode()


def _written(value: object) -> str:
    fragments: list[str] = []

    def convert(part: Any) -> object:
        if isinstance(part, Fragment):
            fragments.append(part.contents if isinstance(part.contents, str) else part.contents.decode())
        elif isinstance(part, np.ndarray | np.generic):
            fragments.append(_array(np.asarray(part)))
        elif is_dataclass(part) and not isinstance(part, type):
            return _finite(asdict(part))
        else:
            raise TypeError(f"Type is not JSON serializable: {type(part).__name__}")
        return _GAP

    text = json.JSONEncoder(default=convert, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode(value)
    if not fragments:
        return text
    first, *others = text.split(f'"{_GAP}"')
    return first + "".join(fragment + other for fragment, other in zip(fragments, others, strict=True))


@np.errstate(invalid="ignore")
def _array(array: np.ndarray[Any, Any]) -> str:
    # Most arrays are positions, and whole numbers are several times quicker to write than floats.
    if array.dtype.kind == "f":
        whole = array.astype(np.int32)
        exact = whole == array
        if exact.all():
            return str(whole.tolist()).replace(" ", "")
        if (exact | np.isnan(array)).all():
            gapped = whole.astype(object)
            gapped[~exact] = None
            return str(gapped.tolist()).replace(" ", "").replace("None", "null")
    return json.dumps(_finite(array.tolist()), separators=(",", ":"))


def _finite(value: object) -> object:
    """With None for NaN and the infinities."""
    if isinstance(value, dict):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
