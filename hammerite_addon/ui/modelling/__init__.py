"""Tools that make and shape brushes."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import adding, fixes

    return [adding, fixes]
