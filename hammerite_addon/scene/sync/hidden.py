"""Reading what the user has hidden.

Blender does not evaluate what the monitor icon disables, and lists no instances for what the eye hides. So those are
shown for a moment, and always hidden again.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import FCurve, LayerCollection, Object, ViewLayer

from ..kinds import is_marked, may_instance
from .census import Census
from .identity import objects_with
from .watch import ignoring_changes


def _matters(obj: Object) -> bool:
    return is_marked(obj) or may_instance(obj)


def disabled_objects(census: Census, ignored: set[int]) -> dict[int, Object]:
    """The brushes, entities and instancers that a monitor icon disables, their own or a collection's."""
    own = set(census.uids[census.disabled].tolist()) - ignored
    inherited = (obj for each in bpy.data.collections if each.hide_viewport for obj in each.all_objects)
    return {obj.session_uid: obj for obj in (*objects_with(own).values(), *inherited) if _matters(obj)}


def fingerprint(obj: Object) -> object:
    """Equal to the last one only if the disabled object is surely as it was, without evaluating it."""
    if obj.parent or obj.modifiers or obj.constraints or obj.animation_data or (obj.data and obj.data.users > 1):
        return object()
    return obj.matrix_basis.copy(), obj.data and obj.data.session_uid, [slot.name for slot in obj.material_slots]


def _layer_collections(root: LayerCollection) -> Iterator[LayerCollection]:
    for child in root.children:
        yield child
        yield from _layer_collections(child)


def _hiding_curves(obj: Object) -> list[FCurve]:
    """The drivers and keyframes that would disable it again at once."""
    if not (animation := obj.animation_data):
        return []
    action: Any = animation.action
    curves = list(animation.drivers)
    if action and bpy.app.version < (4, 4):
        curves += action.fcurves
    elif action:
        strips = [strip for layer in action.layers for strip in layer.strips]
        curves += [curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves]
    return [curve for curve in curves if curve.data_path == "hide_viewport" and not curve.mute]


@contextmanager
def revealed(view_layer: ViewLayer, disabled: list[Object], instancers: Iterable[Object]) -> Iterator[None]:
    unseen = [obj for obj in instancers if not obj.visible_get(view_layer=view_layer)]
    if not disabled and not unseen:
        yield
        return

    def holds_any(collection: bpy.types.Collection, objects: list[Object]) -> bool:
        return not set(objects).isdisjoint(collection.all_objects)

    switches = [obj for obj in disabled if obj.hide_viewport]
    switches += [each for each in bpy.data.collections if each.hide_viewport and holds_any(each, disabled)]
    layers = _layer_collections(view_layer.layer_collection)
    switches += [each for each in layers if each.hide_viewport and holds_any(each.collection, unseen)]
    with ignoring_changes(view_layer), ExitStack() as restore:
        for curve in [curve for obj in disabled for curve in _hiding_curves(obj)]:
            curve.mute = True
            restore.callback(setattr, curve, "mute", False)
        for switch in switches:
            switch.hide_viewport = False
            restore.callback(setattr, switch, "hide_viewport", True)
        for obj in unseen:
            if obj.hide_get(view_layer=view_layer):
                obj.hide_set(False, view_layer=view_layer)
                restore.callback(obj.hide_set, True, view_layer=view_layer)
        yield
