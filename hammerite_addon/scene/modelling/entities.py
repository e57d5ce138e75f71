"""Making doors, weather and sounds."""

import bpy
from bpy.types import Context, Object

from ..units import metres_per_unit
from .brushes import collection_for

_DISPLAYS = {"DOOR": ("CUBE", 0.15), "WEATHER": ("CONE", 0.5), "SOUND": ("SPHERE", 0.25), "PLAYER_START": ("ARROWS", 1)}
"""The empty's shape, and its size in metres."""


def make_entity(context: Context, kind: str, companion: Object | None = None) -> Object:
    """An empty of this kind at the 3D cursor. It goes into its companion's collection, or the active one."""
    obj = bpy.data.objects.new(kind.replace("_", " ").title(), None)
    obj.empty_display_type, metres = _DISPLAYS[kind]
    obj.empty_display_size = metres / metres_per_unit(context.scene)
    obj.location, obj.hammerite.kind = context.scene.cursor.location, kind
    collection_for(context, companion).objects.link(obj)
    return obj
