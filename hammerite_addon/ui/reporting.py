"""Showing bad input to the user as a message, not a traceback."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from bpy.types import Context

from ..core.errors import HammeriteError


def reporting(execute: Callable[[Any, Context], set[str]]) -> Callable[[Any, Context], set[str]]:
    """For an operator's ``execute``."""

    @wraps(execute)
    def reported(operator: Any, context: Context) -> set[str]:
        try:
            return execute(operator, context)
        except HammeriteError as error:
            operator.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    return reported
