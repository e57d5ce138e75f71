"""The way out of a level that should be sealed."""

import heapq
from math import dist

import numpy as np

from ..arrays.indexing import Array
from ..geometry import polygons as poly
from .space import Space


def way_out(space: Space, start: int, exits: Array) -> tuple[Array, Array]:
    """A short line through the air from a cell to any of the flagged walls, and the cell that each point is in.

    There is none if no such wall can be reached.
    """
    doors, ends, sides = poly.middles(space.faces.polygon), space.faces.cells.ravel(), space.sides
    places, passable = doors.tolist(), space.is_open | exits
    queue = [(0.0, start, -1, -1)]
    came: dict[int, tuple[int, int]] = {}
    while queue:
        length, cell, face, before = heapq.heappop(queue)
        if cell in came:
            continue
        came[cell] = face, before
        if cell < 0:
            break
        here = places[face] if face >= 0 else space.middles[cell].tolist()
        for side in sides.row(cell).tolist():
            if passable[side // 2]:
                heapq.heappush(queue, (length + dist(here, places[side // 2]), int(ends[side ^ 1]), side // 2, cell))
    else:
        return np.empty((0, 3)), np.empty(0, np.intp)
    faces, cells = [], []
    while came[cell][0] >= 0:
        faces.append(came[cell][0])
        cells.append(cell if cell >= 0 else came[cell][1])
        cell = came[cell][1]
    return np.vstack([space.middles[start], doors[faces[::-1]]]), np.array([start, *cells[::-1]])
