"""Keeping linked Sun lamps off the props in rooms that do not reach the sky.

Each lamp's light linking lists them in a collection that is in no scene, so the props stay as and where they are.
"""

from contextlib import ExitStack
from itertools import product

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Collection, Object, Scene

from ..kinds import is_marked
from ..live import is_carving
from ..storage.builds import current_graph, looks_out_of_date
from ..storage.generated import generated_objects
from ..sync import watch
from ..units import metres_per_unit
from .daylight import exclude, linked_suns

_MARK = "hammerite_unlit_props"
_SHAPES = ("MESH", "CURVE", "SURFACE", "FONT")
_SAMPLES = tuple(product((0.05, 0.5, 0.95), repeat=3))
"""Places in a prop's bounding box, clear of the faces that may lie on a wall."""
_PAUSE = 0.3


def update_unlit_props(scene: Scene) -> None:
    """It happens by itself when edits pause, and before a render in background mode."""
    suns = linked_suns(scene)
    unlit = _unlit_props(scene) if suns else set()
    for sun in suns:
        receivers = sun.light_linking.receiver_collection
        own = next((child for child in receivers.children if _MARK in child), None)
        chosen = [receivers.objects, *(child.all_objects for child in receivers.children if child != own)]
        wanted = unlit.difference(*chosen)  # the user has decided for those
        if own is None and wanted:
            own = _new_list(receivers)
        if own is not None:
            listed = set(own.objects)
            for obj in listed - wanted:
                own.objects.unlink(obj)
            for obj in wanted - listed:
                own.objects.link(obj)


def _new_list(receivers: Collection) -> Collection:
    own = bpy.data.collections.new("Unlit Props")
    own[_MARK] = True
    exclude(receivers, own)
    return own


def _unlit_props(scene: Scene) -> set[Object]:
    """Those that are mostly in such rooms, and nowhere in any other."""
    graph, generated = current_graph(scene), set(generated_objects(scene))
    if graph is None or graph.reaches_sky.all():
        return set()
    props = [obj for obj in scene.objects if obj.type in _SHAPES and not is_marked(obj) and obj not in generated]
    if not props:
        return set()
    boxes, matrices = np.array([obj.bound_box for obj in props]), np.array([obj.matrix_world for obj in props])
    low, high = boxes.min(axis=1, keepdims=True), boxes.max(axis=1, keepdims=True)
    points = (low + (high - low) * _SAMPLES) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    rows = graph.room_rows(graph.rooms_at(points * metres_per_unit(scene))).reshape(len(props), -1)
    unlit = ((rows >= 0).mean(axis=1) > 0.5) & ~((rows >= 0) & graph.reaches_sky[rows]).any(axis=1)
    return {obj for obj, inside in zip(props, unlit, strict=True) if inside and not _may_travel(obj)}


def _may_travel(obj: Object | None) -> bool:
    """Light linking cannot be animated, so whatever may leave its room during a render stays lit."""
    return obj is not None and bool(obj.animation_data or obj.constraints or obj.rigid_body or _may_travel(obj.parent))


def _on_change() -> None:
    _cancel()
    if not bpy.app.background and any(light.type == "SUN" for light in bpy.data.lights):
        bpy.app.timers.register(_on_pause, first_interval=_PAUSE)


def _on_pause() -> float | None:
    if bpy.app.is_job_running("RENDER"):
        return _PAUSE
    update_unlit_props(bpy.context.scene)
    if _awaits_rebuild(bpy.context.scene):
        bpy.app.timers.register(_after_rebuild, first_interval=_PAUSE)
    return None


def _after_rebuild() -> float | None:
    """A rebuild changes the rooms without counting as an edit."""
    if _awaits_rebuild(bpy.context.scene):
        return _PAUSE
    return _on_pause()


def _awaits_rebuild(scene: Scene) -> bool:
    return looks_out_of_date(scene) or is_carving(scene)


@persistent
def _on_render(scene: Scene, *_: object) -> None:
    """With a window, a render has a thread of its own, which must not change data."""
    if bpy.app.background and linked_suns(scene):
        scene.view_layers[0].update()
        update_unlit_props(scene)


def _cancel() -> None:
    for timer in filter(bpy.app.timers.is_registered, (_on_pause, _after_rebuild)):
        bpy.app.timers.unregister(timer)


def register(undo: ExitStack) -> None:
    watch.on_change.add(undo, _on_change)
    undo.callback(_cancel)


HANDLERS = (("render_init", _on_render),)
