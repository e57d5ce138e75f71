"""Work that drawing waits for. It runs in slices between redraws, and only for as long as drawing asks for it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic

import bpy

from ...core.problems.errors import HammeriteError
from ...core.steps import Result, Steps, Task
from ...scene.live import is_busy
from ...scene.session import session
from .viewport import is_gesturing, redraw_viewports

_SLICE = 0.03
_PAUSE = 0.1
_QUIET = 0.8
"""Seconds that work which is not urgent waits, since another edit would undo it."""
_REDRAW = 0.25


class Job(Generic[Result]):
    """Keys and work must hold no Blender data."""

    def __init__(self) -> None:
        self.latest: Result | None = None
        """The last result, whatever its key."""
        self.task: Task[Result] | None = None
        """None once it is done."""
        self.refusal = ""
        self.urgent = True
        self.asked_at = self.due_at = 0.0
        self._key = self._subject = object()

    def ask(self, subject: object, key: object, work: Callable[[], Steps[Result]], urgent: bool = True) -> None:
        """Have the work done, unless it has been for this subject and key. A new subject may put it off a moment."""
        self.asked_at, self.urgent = time.perf_counter(), urgent
        if (subject, key) != (self._subject, self._key):
            earlier, self._key, self.task, self.refusal = self.task, key, Task(work()), ""
            if subject != self._subject:
                self._subject, self.due_at = subject, self.asked_at + (_PAUSE * is_busy() if urgent else _QUIET)
            elif earlier:
                self.task.share = earlier.share
        if self.task and not bpy.app.timers.is_registered(_tick):
            bpy.app.timers.register(_tick)

    def drop(self) -> None:
        self._key, self.task, self.refusal = object(), None, ""

    def advance(self) -> None:
        assert self.task is not None
        try:
            if self.task.advance(_SLICE):
                self.latest, self.task = self.task.result, None
        except HammeriteError as error:
            self.refusal, self.task = str(error), None


@dataclass
class _Jobs:
    by_name: dict[str, Job[Any]] = field(default_factory=dict)
    redrawn_at: float = 0

    def close(self) -> None:
        if bpy.app.timers.is_registered(_tick):
            bpy.app.timers.unregister(_tick)


def job_of(name: str) -> Job[Any]:
    return session.of_file(_Jobs).by_name.setdefault(name, Job())


def all_jobs(prefix: str = "") -> list[Job[Any]]:
    return [job for name, job in session.of_file(_Jobs).by_name.items() if name.startswith(prefix)]


def _tick() -> float | None:
    state, unfinished = session.of_file(_Jobs), [job for job in all_jobs() if job.task]
    if not unfinished:
        return None
    job = min(unfinished, key=lambda job: (not job.urgent, job.due_at))
    waiting = time.perf_counter() < job.due_at or is_gesturing() or (is_busy() and not job.urgent)
    if not waiting:
        job.advance()
    if not job.task or time.perf_counter() > state.redrawn_at + _REDRAW:
        for each in unfinished:
            if each.task and each.asked_at < state.redrawn_at:  # the last redraw had no use for it
                each.drop()
        state.redrawn_at = time.perf_counter()
        redraw_viewports()
    return _PAUSE if waiting else 0.001
