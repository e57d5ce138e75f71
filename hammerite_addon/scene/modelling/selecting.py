"""Changing which objects are selected."""

from collections.abc import Iterable, Sequence

from bpy.types import Context, Object
from mathutils import Vector


def select_only(context: Context, objects: Sequence[Object]) -> None:
    """The last becomes the active object."""
    for obj in context.view_layer.objects.selected[:]:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    if objects:
        context.view_layer.objects.active = objects[-1]


def show_new(context: Context, objects: Sequence[Object]) -> None:
    """Select what a tool has just made, bringing it into the local view if there is one."""
    select_only(context, objects)
    if space := getattr(context.space_data, "local_view", None) and context.space_data:
        for obj in objects:
            obj.local_view_set(space, True)


def is_behind(obj: Object, point: Iterable[float], normal: Iterable[float]) -> bool:
    """Whether a wall through a point, in scene units, hides the whole object. The normal points into the wall."""
    corners = (obj.matrix_world @ Vector(corner) for corner in obj.bound_box)
    depth = min((corner - Vector(point)).dot(Vector(normal)) for corner in corners)
    return depth > 1e-4 * (1 + Vector(point).length) and not obj.show_in_front and not obj.is_instancer
