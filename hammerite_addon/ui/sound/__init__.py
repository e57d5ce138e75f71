"""Seeing and hearing sound in the viewport."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    return []
