"""Putting new objects into the level."""

import bpy
from bpy.types import Collection, Context, Object

from .units import metres_per_unit

_DISPLAYS = {"DOOR": ("CUBE", 0.15), "WEATHER": ("CONE", 0.5), "SOUND": ("SPHERE", 0.25), "PLAYER_START": ("ARROWS", 1)}
"""The empty's shape, and its size in metres."""


def collection_for(context: Context, companion: Object | None = None) -> Collection:
    """Where a new object can go and be part of the level: with its companion, or else in the active collection."""
    wanted = [*(companion.users_collection if companion else ()), context.collection]
    layers = [context.view_layer.layer_collection]
    for layer in layers:
        layers += layer.children
    usable = {layer.collection for layer in layers if not layer.exclude and not layer.collection.override_library}
    return next((each for each in wanted if each in usable and each.is_editable), context.scene.collection)


def make_entity(context: Context, kind: str, companion: Object | None = None) -> Object:
    """An empty of this kind at the 3D cursor. It goes into its companion's collection, or the active one."""
    obj = bpy.data.objects.new(kind.replace("_", " ").title(), None)
    obj.empty_display_type, metres = _DISPLAYS[kind]
    obj.empty_display_size = metres / metres_per_unit(context.scene)
    obj.location, obj.hammerite.kind = context.scene.cursor.location, kind
    collection_for(context, companion).objects.link(obj)
    return obj
