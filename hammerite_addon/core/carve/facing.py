"""Where the walls of two rooms face each other closely."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags, group_rows
from ..arrays.table import Table, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.tolerances import SUSPECT, TOUCH
from ..level.tables import Links, Rooms

_FACING = -0.85
"""Normals face each other below this dot product: within about 30 degrees."""


@dataclass(frozen=True, eq=False)
class Patches(Table):
    """Parts of a first room's walls that look straight at a second room's, which has the higher id."""

    rooms: Array
    """(patches, 2) rows."""
    link: Links
    far_plane: Array
    """The second room's wall."""
    least_gap: Array
    touching: Array


def facing_patches(rooms: Rooms, fresh: Array) -> Patches:
    """All such patches between rooms of different brushes, of which at least one is fresh."""
    walls, owner = rooms.walls.values, rooms.walls.owners
    one, other = _facing_pairs(rooms, fresh)
    low, high = poly.distance_ranges(walls.polygon, one, take(walls.plane, other))
    close = (low < SUSPECT) & (high > -2 * TOUCH)
    one, other = one[close], other[close]
    far_planes = take(walls.plane, other)
    polygons, pairs = poly.clip(walls.polygon[one], poly.edge_planes(walls.polygon[other], far_planes[:, :3]))
    one, other, far_planes = one[pairs], other[pairs], take(far_planes, pairs)
    low, high = poly.distance_ranges(polygons, np.arange(len(polygons)), far_planes)
    planes, pair_rooms = take(walls.plane, one), np.stack([owner[one], owner[other]], axis=1)

    # Two faces touch only if all that they have in common does, however cells have divided them.
    faces, first = group_rows(*pair_rooms.T, *planes.round(4).T, *far_planes.round(4).T)
    touching = ~flags(faces[(low < -TOUCH) | (high > TOUCH)], len(first))[faces]
    link = Links(np.stack([walls.cell[one], walls.cell[other]], axis=1), planes, polygons)
    return Patches(pair_rooms, link, far_planes, low, touching)


def _facing_pairs(rooms: Rooms, fresh: Array) -> tuple[Array, Array]:
    walls, owner = rooms.walls.values, rooms.walls.owners
    boxes, normals = bounds(walls.polygon), walls.plane[:, :3]
    # Search in six groups, by the way that a wall mostly faces. A wall that faces it leans at least a little back.
    leaning = np.concatenate([normals, -normals], axis=1)
    asking = np.flatnonzero(fresh[owner])
    answering, way = np.nonzero(leaning < -0.05)
    reach = np.abs(np.tile(normals[asking], 2)) * ([-SUSPECT] * 3 + [SUSPECT] * 3)
    sights = grown(boxes[asking], -TOUCH / 100) + reach
    one, other = aabb_overlaps(sights, take(boxes, answering), leaning[asking].argmax(axis=1), way)
    one, other = asking[one], answering[other]
    wanted = rooms.brush[owner[one]] != rooms.brush[owner[other]]
    wanted &= poly.dot(take(normals, one), take(normals, other)) < _FACING
    one, other = one[wanted], other[wanted]
    swap = rooms.id[owner[one]] > rooms.id[owner[other]]
    one, other = np.where(swap, other, one), np.where(swap, one, other)
    first = group_rows(one, other)[1]
    return one[first], other[first]
