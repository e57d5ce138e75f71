"""Panels, overlays and the floorplan."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import memo

    return [memo]
