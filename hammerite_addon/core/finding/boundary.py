"""The rooms' air and its boundary, as brushes are made from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, group_rows
from ..arrays.table import Ragged, Table
from ..geometry import polygons as poly
from ..geometry.boxes import unions
from .directions import plane_keys
from .looks import Origin, origin_of
from .space import NO_CELL, CellFaces, Space


@dataclass(frozen=True)
class RoomAir:
    space: Space
    rooms: Array
    """For each cell, its room or -1."""

    @cached_property
    def members(self) -> Ragged[Array]:
        """Each room's cells."""
        cells = np.flatnonzero(self.rooms >= 0)
        return Ragged.grouped(cells, self.rooms[cells], 0)

    @cached_property
    def boxes(self) -> Array:
        return unions(Ragged(self.space.boxes[self.members.values], self.members.counts))

    def rooms_of(self, cells: Array) -> Array:
        return np.where(cells == NO_CELL, -1, self.rooms[cells])

    def rooms_at(self, points: Array) -> Array:
        return self.rooms_of(self.space.cells_at(points))


class Boundary(Table):
    """The walls and openings of all the air, facing out of it."""

    face: CellFaces
    room: Array
    """Or -1, for air that is no room."""
    beyond: Array
    """The room that it opens into, or -1."""
    area: Array
    flat: Array
    """The same for those of one room that lie in one plane."""
    origin: Array
    """Of its look. An opening has -1."""

    @property
    def is_wall(self) -> Array:
        return self.origin >= 0

    @property
    def of_mesh(self) -> Array:
        return self.origin >= Origin.FRONT


def boundary_of(air: RoomAir) -> Boundary:
    faces = air.space.boundary(air.rooms)
    room, beyond = air.rooms_of(faces.cells).T
    flat, origin = group_rows(room, plane_keys(faces.plane))[0], origin_of(faces.tag)
    return Boundary(
        faces, room, beyond, poly.areas(faces.polygon), flat, np.where(faces.cells[:, 1] == NO_CELL, origin, -1)
    )
