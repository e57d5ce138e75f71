"""Tools that make and shape brushes."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    return []
