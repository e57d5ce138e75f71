"""What the panels of the sidebar's Hammerite tab share."""

import textwrap
from enum import IntEnum

import bpy
from bpy.types import Context, Scene, UILayout

_CHARACTER_PIXELS = 5.9
_MARGIN_PIXELS = 85


class Order(IntEnum):
    """Values for ``bl_order``, from the top of the tab down."""

    LEVEL = 0
    OBJECT = 10
    """The settings of the active object, whatever its kind."""
    PROBLEMS = 20
    TOOLS = 30
    LISTEN = 40
    ROOMS = 50
    PORTALS = 60
    EXPORT = 70


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Hammerite"


def paragraph(layout: UILayout, context: Context, text: str, icon: str = "NONE", alert: bool = False) -> None:
    """A label that wraps to the width of the region."""
    column = layout.column(align=True)
    column.alert, column.scale_y = alert, 0.8
    pixels = context.region.width / (context.preferences.system.ui_scale or 1) - _MARGIN_PIXELS
    width = max(int(pixels / _CHARACTER_PIXELS), 12)
    for line in (line for part in text.splitlines() for line in textwrap.wrap(part, width)):
        column.label(text=line, icon=icon, translate=False)
        icon = "NONE" if icon == "NONE" else "BLANK1"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def measure(scene: Scene, metres: float, kind: str = "LENGTH") -> str:
    """A LENGTH, AREA or VOLUME in the scene's system of units."""
    return bpy.utils.units.to_string(scene.unit_settings.system, kind, metres, precision=4)
