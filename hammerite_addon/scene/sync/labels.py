"""The names of openings as objects and scenes store them."""

from collections.abc import Iterable

import numpy as np
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Object, PropertyGroup, Scene

from ...core.arrays.indexing import Array
from ...core.level.names import Label
from ..units import metres_per_unit
from .watch import note_change

_PASTE_BUFFER = "copybuffer.blend"


class OpeningLabel(PropertyGroup):
    """A ``Label``, whose name is its own."""

    token: StringProperty()
    corners: FloatVectorProperty(size=(4, 3))
    sides: IntProperty(default=1)
    dropped: BoolProperty()


def read_labels(block: Object | Scene) -> tuple[Label, ...]:
    stored = block.hammerite.labels if block.is_property_set("hammerite") else ()
    return tuple(
        Label(each.token, each.name, [list(corner) for corner in each.corners], each.sides, each.dropped)
        for each in stored
    )


def write_labels(block: Object | Scene, labels: Iterable[Label]) -> None:
    stored = block.hammerite.labels
    stored.clear()
    if isinstance(block, Object):
        block.hammerite.has_own_names = True
    for label in labels:
        entry = stored.add()
        for setting, value in vars(label).items():
            setattr(entry, setting, value)
    note_change(block)


def is_writable(obj: Object) -> bool:
    """An override is not: it shows its library's labels, and reloading may reset it."""
    return not (obj.library or obj.override_library)


def was_appended(obj: Object) -> bool:
    """Blender notes where an appended mesh came from. A copy of it has no such note, unless it shares the mesh.

    What Clip leaves of an appended brush is a new brush.
    """
    origin = obj.data and obj.data.users == 1 and obj.data.library_weak_reference
    return bool(origin) and not obj.hammerite.generation and not origin.filepath.endswith(_PASTE_BUFFER)


def space_of(scene: Scene, obj: Object) -> Array:
    """From an instancer's space to the world's metres."""
    return np.diag([*[metres_per_unit(scene)] * 3, 1]) @ np.array(obj.matrix_world)


CLASSES = (OpeningLabel,)
