"""Keeps what drawing needs from one frame to the next."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from ...scene.session import session

Function = TypeVar("Function", bound=Callable[..., Any])


class _Memos(dict[Callable[..., Any], Callable[..., Any]]):
    """Each function's caching twin."""


def remembered(count: int = 1) -> Callable[[Function], Function]:
    """Keep a function's last few results, until another file is opened or the extension is disabled.

    Pass it graphs, which compare by identity, and plain values, never Blender data: then undo cannot make it stale.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def cached(*arguments: Any, **named: Any) -> Any:
            memos = session.of_file(_Memos)
            if function not in memos:
                memos[function] = lru_cache(count)(function)
            return memos[function](*arguments, **named)

        return cast(Function, cached)

    return decorate
