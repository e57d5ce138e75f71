"""Painting tilemaps and seeing their rooms."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    return []
