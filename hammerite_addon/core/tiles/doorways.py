"""Which wall cells become doorways when a map is raised."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags
from .bands import Kind
from .rooms import TileRooms, find_rooms

_MOST_UNMARKED_CELLS = 16
"""A larger patch of wall tiles is a wall, unless they are marked as door tiles."""


@dataclass(frozen=True)
class Doorways:
    patches: TileRooms
    """Each doorway is one of these, so that their ids pass on as those of rooms do."""
    outdoors: Array
    """For each, whether it leads off the map or to an outside cell."""


def find_doorways(rooms: TileRooms, marked: Array, walkable: Array, previous: TileRooms | None = None) -> Doorways:
    """Doorways are patches of wall beside a room: of marked door tiles, or of walkable tiles set into a hard wall."""
    wall = rooms.kinds == Kind.WALL
    soft = _patches(rooms, wall & walkable & ~marked)
    set_in = _beside(soft, wall & ~walkable) & (soft.area <= _MOST_UNMARKED_CELLS)
    candidates = _patches(rooms, (wall & marked) | soft.spread(set_in))
    patches = _patches(rooms, candidates.spread(_beside(candidates, rooms.kinds == Kind.FLOOR)), previous)
    return Doorways(patches, _beside(patches, rooms.kinds == Kind.OUTSIDE) | patches.open)


def _patches(rooms: TileRooms, mask: Array, previous: TileRooms | None = None) -> TileRooms:
    return find_rooms(rooms.grid, ~mask * np.uint8(Kind.WALL), previous)


def _beside(patches: TileRooms, mask: Array) -> Array:
    """Whether each patch shares a side with a cell of the mask."""
    grid = patches.grid
    rows, cells = patches.cells()
    around = grid.neighbours(cells)
    found = grid.contains(around)
    found[found] = mask[grid.index(around[found])]
    return flags(rows[found.any(axis=1)], len(patches.id))
