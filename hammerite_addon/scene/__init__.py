"""Blender data in and out."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import modelling, properties, sound, tiles, view_settings

    return [*modelling.modules(), *sound.modules(), *tiles.modules(), view_settings, properties]
