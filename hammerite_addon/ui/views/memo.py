"""Keeps what drawing needs from one frame to the next."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, TypeVar

from bpy.app.handlers import persistent

Function = TypeVar("Function", bound=Callable[..., Any])

_caches: list[Any] = []


def remembered(count: int = 1) -> Callable[[Function], Function]:
    """Keep a function's last few results, until another file is opened or the extension is disabled.

    Pass it graphs, which compare by identity, and plain values, never Blender data: then undo cannot make it stale.
    """

    def decorate(function: Function) -> Function:
        cached: Any = lru_cache(count)(function)
        _caches.append(cached)
        return cached

    return decorate


@persistent
def forget(*_: object) -> None:
    for cache in _caches:
        cache.cache_clear()


HANDLERS = (("load_pre", forget),)


def register(undo: ExitStack) -> None:
    undo.callback(forget)
