"""Doors, weather, sounds and listeners in the scene."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import acoustics, audition, properties, props

    return [properties, acoustics, audition, props]
