"""How a command went for one level."""

import traceback
from dataclasses import dataclass, field
from typing import Any

from ..core.problems.errors import HammeriteError

DONE, LEVEL_FAILED, CANNOT_RUN = 0, 1, 2


@dataclass
class Outcome:
    """Plain values, because it travels from Blender's process as JSON."""

    level: str
    status: int = DONE
    diagnostics: list[dict[str, Any]] = field(default_factory=list)
    error: str | None = None
    """Why the command could not run."""
    written: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know of what was written."""


def explained(error: Exception) -> str:
    """Even a fault of our own is caught and told, since Python's exit status of 1 would blame the level."""
    if isinstance(error, HammeriteError):
        return str(error)
    return "unexpected failure\n" + "".join(traceback.format_exception(error))
