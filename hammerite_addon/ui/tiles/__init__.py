"""Painting tilemaps and seeing their rooms."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import lists, operators, overlay, paint, palette, panels

    return [palette, operators, lists, paint, panels, overlay]
