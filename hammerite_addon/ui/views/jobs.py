"""Baking that drawing waits for. It runs in slices between redraws, and not until edits pause, so drags stay smooth."""

import time
from collections.abc import Callable
from typing import Any, Generic

import bpy

from ...core.problems.errors import HammeriteError
from ...core.steps import Result, Steps, Task
from ...scene.session import session
from .viewport import redraw_viewports

_SLICE = 0.03
_PAUSE = 0.15
_REDRAW = 0.2


class Job(Generic[Result]):
    """Keys and work must hold no Blender data."""

    def __init__(self) -> None:
        self.latest: Result | None = None
        """The last result, whatever its key."""
        self.task: Task[Result] | None = None
        """None once it is done."""
        self.refusal = ""
        self._key = self._edit = object()
        self._timer = self._run  # Blender knows a timer by identity, and each ``self._run`` is a new object
        self._drawn_at = 0.0

    def get(self, key: object, work: Callable[[], Steps[Result]], edit: object) -> Result | None:
        """The result for this key, or None while it waits. Each change of ``edit`` puts the work off for a moment."""
        if key != self._key:
            self._key, self.task, self.refusal = key, Task(work()), ""
            if edit != self._edit:
                self._edit = edit
                self.close()
            if not bpy.app.timers.is_registered(self._timer):
                bpy.app.timers.register(self._timer, first_interval=_PAUSE)
        return None if self.task or self.refusal else self.latest

    def close(self) -> None:
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)

    def _run(self) -> float | None:
        assert self.task is not None
        try:
            if self.task.advance(_SLICE):
                self.latest, self.task = self.task.result, None
        except HammeriteError as error:
            self.refusal, self.task = str(error), None
        if not self.task or time.perf_counter() > self._drawn_at + _REDRAW:
            self._drawn_at = time.perf_counter()
            redraw_viewports()
        return 0.001 if self.task else None


class _Jobs(dict[str, Job[Any]]):
    def close(self) -> None:
        for job in self.values():
            job.close()


def job_of(name: str) -> Job[Any]:
    return session.of_file(_Jobs).setdefault(name, Job())


def progress() -> float | None:
    """The share that is done of the work under way, if there is any."""
    return min((job.task.share for job in session.of_file(_Jobs).values() if job.task), default=None)


def refusal() -> str:
    return next((job.refusal for job in session.of_file(_Jobs).values() if job.refusal), "")
