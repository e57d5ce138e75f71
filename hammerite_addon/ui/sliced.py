"""Operators whose work may take long: they show progress, and Esc stops them."""

from typing import Any

import bpy
from bpy.types import Context, Event

from ..core.steps import Task, finish
from .reporting import reporting

_QUICK = 0.2
"""Seconds to work before showing progress."""
_SLICE = 0.05


class Sliced:
    """An operator's mixin. Run from a script or the redo panel, the operator does all its work at once.

    The operator defines ``doing``, a word for the status bar, and the generator ``steps(context)``, which returns the
    operator's result. Esc drops it at a ``yield``, so it should change nothing that users see until its last one.
    Other input is held back meanwhile, so Blender's data stays valid.
    """

    _timer = None

    @reporting
    def execute(self: Any, context: Context) -> set[str]:
        # Not in ``invoke``, so that work which follows a file dialog is sliced too.
        if bpy.app.background or self.options.is_repeat or not self.options.is_invoke:
            return finish(self.steps(context))
        self._task, self._slice = Task(self.steps(context)), _QUICK
        result = self._advance(context)
        if result == {"RUNNING_MODAL"}:
            manager, self._slice = context.window_manager, _SLICE
            self._timer = manager.event_timer_add(0.001, window=context.window)
            manager.progress_begin(0, 100)
            manager.modal_handler_add(self)
        return result

    def modal(self: Any, context: Context, event: Event) -> set[str]:
        result = {"CANCELLED"}
        try:
            if event.type != "ESC":
                result = self._advance(context) if event.type == "TIMER" else {"RUNNING_MODAL"}
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        if result == {"RUNNING_MODAL"}:
            context.window_manager.progress_update(100 * self._task.share)
            context.workspace.status_text_set(f"{self.doing}: {self._task.share:.0%}    Esc to cancel")
        return result

    def cancel(self: Any, context: Context) -> None:
        if self._timer is None:  # a file dialog was closed
            return
        self._task = None
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()
        if context.workspace:
            context.workspace.status_text_set(None)

    @reporting
    def _advance(self: Any, context: Context) -> set[str]:
        return self._task.result if self._task.advance(self._slice) else {"RUNNING_MODAL"}
