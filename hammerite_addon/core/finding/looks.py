"""What a wall is made of, as one number that survives the carve: its material, and where it came from."""

from enum import IntEnum

from ..arrays.indexing import Array


class Origin(IntEnum):
    SOLID = 0
    """A solid brush, which goes on filling whatever air is put there."""
    AIR = 1
    """The air brush that is being divided."""
    BOUND = 2
    """The box that stands round a level with no air brush."""
    FRONT = 3
    """An ordinary mesh, seen from the side that it faces."""
    BACK = 4


def look_of(materials: Array, origin: Origin | Array) -> Array:
    return materials * len(Origin) + origin


def material_of(looks: Array) -> Array:
    return looks // len(Origin)


def origin_of(looks: Array) -> Array:
    return looks % len(Origin)


def is_mesh(looks: Array) -> Array:
    return origin_of(looks) >= Origin.FRONT
