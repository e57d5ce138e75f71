"""Naming openings."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import dialogs, tool

    return [dialogs, tool]
