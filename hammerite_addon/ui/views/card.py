"""Where the legend is. Sizes are in pixels before the interface's scale."""

from bpy.types import Context

CARD_WIDTH, CARD_PADDING, CARD_ROW = 168, 8, 18
_MARGIN = 12


def card_corner(context: Context) -> tuple[float, float]:
    """Its bottom left in the region. It keeps to the right, clear of the redo panel, but left of the sidebar."""
    region, scale = context.region, context.preferences.system.ui_scale
    sidebar = next(each for each in context.area.regions if each.type == "UI")
    covered = sidebar.width > 1 and region.x + region.width / 2 < sidebar.x < region.x + region.width
    right = sidebar.x - region.x if covered else region.width
    return round(right - (CARD_WIDTH + _MARGIN) * scale), round(_MARGIN * scale)
