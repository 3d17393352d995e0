"""A move leaves many marks and most handles' paths as they were, so work on their numbers is kept."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

_Rest = ParamSpec("_Rest")
_Result = TypeVar("_Result")
_LONGEST = 16_384
"""In bytes. With 512 results kept, a function holds about 16 MB at most."""


def kept_if_short(work: Callable[Concatenate[bytes, _Rest], _Result]) -> Callable[Concatenate[bytes, _Rest], _Result]:
    """For a function of an array's bytes."""
    kept = cast(Callable[Concatenate[bytes, _Rest], _Result], lru_cache(maxsize=512)(work))

    @wraps(work)
    def keeping(content: bytes, /, *rest: _Rest.args, **named: _Rest.kwargs) -> _Result:
        return (kept if len(content) <= _LONGEST else work)(content, *rest, **named)

    return keeping
