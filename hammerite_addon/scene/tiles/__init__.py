"""Tilemap objects and their rooms."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import properties

    return [properties]
