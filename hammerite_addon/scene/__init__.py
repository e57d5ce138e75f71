"""Blender data in and out."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import properties, sound, tiles

    return [*sound.modules(), *tiles.modules(), properties]
