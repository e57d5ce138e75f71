"""Panels, overlays and the floorplan."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import brush_panel, export, level_panel, lists, memo, overlay, selector, slice_handle

    return [memo, level_panel, selector, brush_panel, lists, overlay, slice_handle, export]
