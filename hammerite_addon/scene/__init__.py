"""Blender data in and out."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import live, modelling, properties, sound, tiles, view_settings
    from .storage import provisional
    from .sync import watch

    # The watch's handlers come first, because the tilemaps' act on what it has seen.
    return [
        watch,
        *modelling.modules(),
        *sound.modules(),
        *tiles.modules(),
        view_settings,
        properties,
        provisional,
        live,
    ]
