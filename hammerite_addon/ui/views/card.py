"""Where the legend is. Sizes are in pixels before the interface's scale."""

from bpy.types import Context

CARD_WIDTH, CARD_PADDING, CARD_ROW = 168, 8, 18
_MARGIN = 12


def card_corner(context: Context) -> tuple[float, float]:
    """Its bottom left in the region. It keeps to the right, clear of the redo panel, but left of the sidebar."""
    scale = context.preferences.system.ui_scale
    return round(clear_width(context) - (CARD_WIDTH + _MARGIN) * scale), round(_MARGIN * scale)


def clear_width(context: Context) -> int:
    """The region's, up to the sidebar if that lies over its right side."""
    region = context.region
    sidebar = next(each for each in context.area.regions if each.type == "UI")
    covered = sidebar.width > 1 and region.x + region.width / 2 < sidebar.x < region.x + region.width
    return int(sidebar.x - region.x if covered else region.width)
