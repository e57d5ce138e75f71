"""Where the listener is."""

from math import radians
from typing import NamedTuple

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Object, RegionView3D, Scene
from mathutils import Matrix

from ...core.problems.diagnostics import Point
from ..units import metres_per_unit

_EAR_HEIGHT = 1.6


class Ears(NamedTuple):
    position: Point
    """In metres."""
    right: Point
    ahead: Point
    up: Point


def ears_at(scene: Scene, matrix: Matrix) -> Ears:
    """It looks down its own Z axis, with X on its right and Y above, as a camera does."""
    right, up, back = (matrix.col[axis].xyz.normalized() for axis in range(3))
    return Ears(tuple(matrix.translation * metres_per_unit(scene)), tuple(right), tuple(-back), tuple(up))


def listener_of(scene: Scene) -> Object | None:
    """An object that has been deleted from the scene lives on for as long as the setting points at it."""
    listener = scene.hammerite.hearing.listener
    # The first test is the quick one: the second looks through every object.
    present = listener and (listener.visible_get(view_layer=scene.view_layers[0]) or scene.objects.get(listener.name))
    return listener if present else None


@persistent
def _forget_if_deleted(scene: Scene, *_: object) -> None:
    if scene.is_property_set("hammerite") and scene.hammerite.hearing.listener and not listener_of(scene):
        scene.hammerite.hearing.listener = None


def ears_of(scene: Scene, view: RegionView3D | None) -> Ears | None:
    """The listener's, or else the view's. An orthographic view has no eye, so it listens at its centre."""
    if listener := listener_of(scene):
        return ears_at(scene, listener.matrix_world)
    if view is None:
        return None
    matrix = view.view_matrix.inverted_safe()
    if not view.is_perspective:
        matrix.translation = view.view_location
    return ears_at(scene, matrix)


def add_listener(context: Context) -> Object:
    """An empty at ear height over the 3D cursor, facing along Y. It becomes the scene's listener."""
    scene = context.scene
    listener, metre = bpy.data.objects.new("Listener", None), 1 / metres_per_unit(scene)
    listener.empty_display_type, listener.empty_display_size, listener.show_in_front = "SPHERE", 0.2 * metre, True
    listener.location, listener.rotation_euler.x = scene.cursor.location, radians(90)
    listener.location.z += _EAR_HEIGHT * metre
    context.collection.objects.link(listener)
    scene.hammerite.hearing.listener = listener
    return listener


HANDLERS = (("depsgraph_update_post", _forget_if_deleted),)
