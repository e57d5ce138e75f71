"""Showing bad input to the user as a message, not a traceback."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from bpy.types import Context

from ..core.problems.errors import HammeriteError
from ..scene.storage.provisional import note_undo_step, without_undo_step


def reporting(execute: Callable[[Any, Context], set[str]]) -> Callable[[Any, Context], set[str]]:
    """For an operator's ``execute``."""

    @wraps(execute)
    def reported(operator: Any, context: Context) -> set[str]:
        try:
            # Most operators rebuild first, and one that is then cancelled, or only exports, pushes no undo step.
            with without_undo_step():
                result = execute(operator, context)
        except HammeriteError as error:
            operator.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if "FINISHED" in result and "UNDO" in operator.bl_options:
            note_undo_step()
        return result

    return reported
