"""What this package registers, in order."""

from . import brush_panel, cutaway, export, level_panel, lists, overlay, selector, slice_handle

MODULES = [level_panel, selector, brush_panel, lists, overlay, slice_handle, cutaway, export]
