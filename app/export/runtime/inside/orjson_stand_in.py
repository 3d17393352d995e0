"""What frames use of orjson, on the standard library. The text may differ, as in 1e-07 for 1e-7, but not its values."""

import json
import math
from dataclasses import asdict, dataclass, is_dataclass
from functools import lru_cache
from itertools import chain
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


_fragments: list[str] = []


def _convert(part: Any) -> object:
    if isinstance(part, Fragment):
        _fragments.append(part.contents if isinstance(part.contents, str) else part.contents.decode())
    elif isinstance(part, np.ndarray | np.generic):
        _fragments.append(_array(part))
    elif is_dataclass(part) and not isinstance(part, type):
        return _finite(asdict(part))
    else:
        raise TypeError(f"Type is not JSON serializable: {type(part).__name__}")
    return _GAP


_encode = json.JSONEncoder(
    default=_convert, separators=(",", ":"), ensure_ascii=False, allow_nan=False, check_circular=False
).encode


def _written(value: object) -> str:
    _fragments.clear()  # The browser's Python has one thread.
    text = _encode(value)
    if not _fragments:
        return text
    parts = text.split(f'"{_GAP}"')
    return "".join(chain.from_iterable(zip(parts, [*_fragments, ""], strict=True)))


def _array(array: np.ndarray[Any, Any] | np.generic) -> str:
    return _array_text(array.tobytes(), array.dtype, array.shape)


@lru_cache(maxsize=512)
@np.errstate(invalid="ignore")
def _array_text(content: bytes, dtype: np.dtype[Any], shape: tuple[int, ...]) -> str:
    """Kept, since a move leaves many marks and most handles' paths as they were."""
    array = np.frombuffer(content, dtype).reshape(shape)
    # Most arrays are positions, and whole numbers are several times quicker to write than floats.
    if dtype.kind == "f" and shape:
        whole = array.astype(np.int32)
        if (whole == array).all():
            return str(whole.tolist()).replace(" ", "")
        if np.isfinite(array).all():
            return str(array.tolist()).replace(" ", "")
        if ((whole == array) | (gaps := np.isnan(array))).all():
            gapped = whole.astype(object)
            gapped[gaps] = None
            return str(gapped.tolist()).replace(" ", "").replace("None", "null")
    return json.dumps(_finite(array.tolist()), separators=(",", ":"))


def _finite(value: object) -> object:
    """With None for NaN and the infinities."""
    if isinstance(value, dict):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
