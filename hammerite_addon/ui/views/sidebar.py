"""What the panels of the sidebar's Hammerite tab share."""

import textwrap
from enum import IntEnum
from functools import lru_cache

import bpy
from bpy.types import Context, Scene, UILayout

_CHARACTER_PIXELS = 5.9
_TABS_PIXELS, _MARGIN_PIXELS = 40, 45


class Order(IntEnum):
    """Values for ``bl_order``, from the top of the tab down."""

    LEVEL = 0
    TOOLS = 1
    TOOL = 2
    """What belongs to the tool in use."""
    PROBLEMS = 3
    ROOMS = 5
    PORTALS = 6
    LISTEN = 7
    """Over the active object's panels, which would push it off a small screen."""
    OBJECT = 10
    """The active object's settings. A click in a list selects, so lists come first, where that cannot shift them."""
    GAME = 40


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Hammerite"


def paragraph(
    layout: UILayout, context: Context, text: str, icon: str = "NONE", alert: bool = False, pixels: float = 0
) -> None:
    """A label that wraps to the width of the sidebar, or in a popup, to that given."""
    column = layout.column(align=True)
    column.alert, column.scale_y = alert, 0.8
    pixels = pixels or context.region.width / (context.preferences.system.ui_scale or 1) - _TABS_PIXELS
    for line in _wrapped(text, max(int((pixels - _MARGIN_PIXELS) / _CHARACTER_PIXELS), 12)):
        column.label(text=line, icon=icon, translate=False)
        icon = "NONE" if icon == "NONE" else "BLANK1"


@lru_cache(64)
def _wrapped(text: str, width: int) -> list[str]:
    return [line for part in text.splitlines() for line in textwrap.wrap(part, width)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def measure(scene: Scene, metres: float, kind: str = "LENGTH") -> str:
    """A LENGTH, AREA or VOLUME in the scene's system of units."""
    return in_units(scene.unit_settings.system, metres, kind)


def in_units(system: str, metres: float, kind: str) -> str:
    return bpy.utils.units.to_string(system, kind, metres, precision=4)
