"""Work that drawing needs, put off until edits pause if it is slow, so that it never makes a drag stutter."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Generic, TypeVar

import bpy
from bpy.app.handlers import persistent

from ..views.viewport import redraw_viewports

Result = TypeVar("Result")
_QUICK = 0.03
_PAUSE = 0.25
_resets: list[Callable[[], None]] = []


class Deferred(Generic[Result]):
    """Keys and work must hold no Blender data."""

    latest: Result | None
    """The last result, whatever its key."""
    _key: object
    _work: Callable[[], Result] | None
    """None once it is done."""
    _seconds: float

    def __init__(self) -> None:
        self._timer = self._run  # Blender knows a timer by identity, and each ``self._run`` is a new object
        self._reset()
        _resets.append(self._reset)

    def get(self, key: object, work: Callable[[], Result]) -> Result | None:
        """The result for this key, or None while it waits."""
        if key != self._key:
            self._key, self._work = key, work
            self._cancel()
            if self._seconds < _QUICK:
                self._do_work()
            else:
                bpy.app.timers.register(self._timer, first_interval=_PAUSE)
        return None if self._work else self.latest

    def _do_work(self) -> None:
        assert self._work is not None
        started = time.perf_counter()
        self.latest, self._work = self._work(), None
        self._seconds = max(time.perf_counter() - started, self._seconds / 2)  # one quick turn proves little

    def _run(self) -> None:
        self._do_work()
        redraw_viewports()

    def _cancel(self) -> None:
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)

    def _reset(self) -> None:
        self._cancel()
        self.latest, self._key, self._work, self._seconds = None, None, None, _QUICK


@persistent
def _forget(*_: object) -> None:
    for reset in _resets:
        reset()


def register(undo: ExitStack) -> None:
    undo.callback(_forget)


HANDLERS = (("load_pre", _forget),)
