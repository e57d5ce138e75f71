"""The walls that must move together if rooms are to go on abutting."""

import numpy as np

from ..arrays.indexing import Array, components, group_rows
from ..arrays.table import Ragged
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.tolerances import PARALLEL, TOUCH
from ..level.graph import Graph
from ..level.tables import Walls, WallState
from .projection import surface_axes

_THICKEST = 0.6
"""Rooms further apart than this do not share a wall."""
_LEAST_OVERLAP = 0.01


def following_walls(graph: Graph, key: int, point: Array, normal: Array) -> tuple[Walls, Array]:
    """The walls that are back to back with a brush's face, then those back to back with them, and so on.

    The normal points from the room into the wall. Also return a number for each wall, one for each face of a brush.
    """
    rooms, walls, level = graph.rooms, graph.rooms.walls.values, point @ normal
    spans = rooms.box.reshape(-1, 2, 3) * normal
    near = (spans.min(axis=1).sum(axis=1) < level + _THICKEST) & (spans.max(axis=1).sum(axis=1) > level - _THICKEST)
    rows = rooms.walls.expand(np.flatnonzero(near & ~graph.room_brushes.passage))[1]
    ways = walls.plane[rows, :3] @ normal
    depths = walls.plane[rows, 3] - walls.plane[rows, :3] @ point
    kept = (np.abs(ways) > PARALLEL) & (np.abs(depths) < _THICKEST) & (walls.state[rows] != WallState.INSIDE)
    walls, forward, depths = walls[rows[kept]], ways[kept] > 0, (depths * np.sign(ways))[kept]
    own = forward & (walls.source == key) & (np.abs(depths) < 3 * TOUCH)
    if not own.any():
        return walls[:0], np.empty(0, np.intp)
    boxes = bounds(Ragged(walls.polygon.values @ np.vstack([surface_axes(normal), normal]).T, walls.polygon.counts))
    boxes += np.array([_LEAST_OVERLAP, _LEAST_OVERLAP, -TOUCH, -_LEAST_OVERLAP, -_LEAST_OVERLAP, TOUCH])
    boxes[forward, 5] += _THICKEST
    first, second = aabb_overlaps(boxes[forward], boxes[~forward])
    faces, _ = group_rows(walls.source, forward, (depths / (3 * TOUCH)).round())
    parts = components(faces.max() + 1, faces[forward][first], faces[~forward][second])[faces]
    following = np.isin(parts, parts[own]) & ~own
    return walls[following], faces[following]
