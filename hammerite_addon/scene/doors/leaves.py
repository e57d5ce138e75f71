"""What moves when a door opens. The door itself stands still, and drivers move its leaves by their delta transforms.

Those drivers are simple expressions, which Blender runs without Python, so they work where scripts are not trusted.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...core.arrays.indexing import Array
from ..kinds import kind_of


class Leaf(NamedTuple):
    """In its door's space. At openness ``o`` it has moved by ``o * slide``, and turned by ``o * turn`` about Z."""

    object: Object
    shut: Matrix
    turn: float
    slide: Vector


def is_leaf(obj: Object) -> bool:
    marked = obj.is_property_set("hammerite") and obj.hammerite.leaf.enabled
    return bool(marked and obj.parent and kind_of(obj.parent) == "DOOR")


def leaf_of(obj: Object) -> Leaf:
    settings, frame = obj.hammerite.leaf, obj.matrix_parent_inverse
    rotation = obj.rotation_quaternion if obj.rotation_mode == "QUATERNION" else obj.rotation_euler
    shut = frame @ Matrix.LocRotScale(obj.location, rotation, obj.scale)
    return Leaf(obj, shut, settings.turn, frame.to_3x3() @ settings.slide)


def leaf_size(points: Array, matrix: Array) -> list[float]:
    """The two longest sides of the box round a mesh's points, as its matrix scales them."""
    sides = np.ptp(points, axis=0) * np.linalg.norm(matrix[:3, :3], axis=0)
    return [*np.delete(np.nan_to_num(sides, posinf=0), sides.argmin()).tolist()]


def leaves_of(door: Object) -> list[Leaf]:
    """Blender looks at every object to find children, so for many doors use ``leaves_by_door``."""
    return [leaf_of(child) for child in door.children if is_leaf(child)]


def leaves_by_door(objects: Iterable[Object]) -> dict[Object, list[Object]]:
    found = defaultdict(list)
    for obj in objects:
        if obj.parent and is_leaf(obj):
            found[obj.parent].append(obj)
    return dict(found)


def door_of(obj: Object | None) -> Object | None:
    """The door that an object is, or is part of."""
    while obj and kind_of(obj) == "NONE":
        obj = obj.parent
    return obj if obj and kind_of(obj) == "DOOR" else None


def make_leaf(leaf: Object, door: Object) -> None:
    """Have a new object, at the door's origin, follow its openness."""
    leaf.parent, leaf.hammerite.leaf.enabled = door, True
    motions = [("delta_rotation_euler", 2, "turn"), *(("delta_location", axis, f"slide[{axis}]") for axis in range(3))]
    for path, index, setting in motions:
        driver = leaf.driver_add(path, index).driver
        for name, block, source in (("openness", door, "door.openness"), ("travel", leaf, f"leaf.{setting}")):
            variable = driver.variables.new()
            variable.name, variable.targets[0].id, variable.targets[0].data_path = name, block, f"hammerite.{source}"
        driver.expression = "openness * travel"
