"""Blender data in and out."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import live, modelling, properties, provisional, sound, tiles, view_settings, watch

    return [
        *modelling.modules(),
        *sound.modules(),
        *tiles.modules(),
        view_settings,
        properties,
        watch,
        provisional,
        live,
    ]
