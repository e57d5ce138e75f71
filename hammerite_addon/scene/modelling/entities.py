"""Making doors, weather and sounds."""

import bpy
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ..kinds import kind_of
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


def is_passage(obj: Object | None) -> bool:
    return obj is not None and kind_of(obj) == "AIR" and obj.hammerite.passage


def hang_door(context: Context, passage: Object) -> Object:
    """A door that stands in the middle of a passage, and goes where it goes."""
    door = make_entity(context, "DOOR", passage)
    corners = [vertex.co for vertex in getattr(passage.data, "vertices", ())] or passage.bound_box
    middle = passage.matrix_world @ Vector([(min(axis) + max(axis)) / 2 for axis in zip(*corners, strict=True)])
    door.parent, door.matrix_parent_inverse = passage, passage.matrix_world.inverted_safe()
    door.matrix_basis = Matrix.LocRotScale(middle, passage.matrix_world.to_quaternion(), None)
    return door
