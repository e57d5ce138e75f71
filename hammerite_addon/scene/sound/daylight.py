"""Sun lamps that stay out of the rooms that do not reach the sky."""

from math import radians

import bpy
from bpy.types import Collection, Context, Object, Scene

from ...core.problems.errors import HammeriteError
from ..record.entries import has_graph
from ..storage.generated import unlit_collection

_UNLIT = "Unlit Shell"


def is_sun(obj: Object | None) -> bool:
    return obj is not None and obj.type == "LIGHT" and obj.data.type == "SUN"


def is_linked(scene: Scene, sun: Object) -> bool:
    """Whether light linking keeps it off those rooms."""
    folder, receivers = scene.hammerite.folders.get(_UNLIT), sun.light_linking.receiver_collection
    return bool(folder and receivers and _state_of(receivers, folder.collection) == "EXCLUDE")


def linked_suns(scene: Scene) -> list[Object]:
    return [sun for sun in _own_suns(scene) if is_linked(scene, sun)] if has_graph(scene) else []


def unlinked_suns(scene: Scene) -> list[Object]:
    """Those that could be linked and are not."""
    return [sun for sun in _own_suns(scene) if not is_linked(scene, sun)]


def _own_suns(scene: Scene) -> list[Object]:
    if not any(light.type == "SUN" and light.users for light in bpy.data.lights):
        return []
    return [obj for obj in scene.objects if is_sun(obj) and not obj.library]


def link_sun(scene: Scene, sun: Object) -> None:
    """The lamp keeps any light linking that it had, in a copy, since other lamps may share the original."""
    if sun.library:
        raise HammeriteError(f'"{sun.name}" is linked from another file, so its light linking cannot be set')
    if is_linked(scene, sun):
        return
    unlit, old = unlit_collection(scene), sun.light_linking.receiver_collection
    receivers = old.copy() if old else bpy.data.collections.new("")
    receivers.name = f"Light Linking for {sun.name}"
    exclude(receivers, unlit)
    sun.light_linking.receiver_collection = receivers


def exclude(receivers: Collection, child: Collection) -> None:
    if _state_of(receivers, child) is None:
        receivers.children.link(child)
    receivers.collection_children[list(receivers.children).index(child)].light_linking.link_state = "EXCLUDE"


def add_sun(context: Context) -> Object:
    """A Sun lamp at the 3D cursor, already linked."""
    light = bpy.data.lights.new("Sun", "SUN")
    light.energy = 4
    sun = bpy.data.objects.new("Sun", light)
    sun.location, sun.rotation_euler = context.scene.cursor.location, (radians(40), 0, radians(45))
    context.collection.objects.link(sun)
    link_sun(context.scene, sun)
    return sun


def _state_of(receivers: Collection, child: Collection) -> str | None:
    pairs = zip(receivers.children, receivers.collection_children, strict=True)
    return next((link.light_linking.link_state for collection, link in pairs if collection == child), None)
