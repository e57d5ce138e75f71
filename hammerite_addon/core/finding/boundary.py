"""The rooms' air and its boundary, as brushes are fitted to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, components, group_rows, sum_by
from ..arrays.table import Ragged, Table
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, centers, grown, unions
from ..geometry.tolerances import TOUCH
from .directions import plane_keys
from .looks import is_mesh
from .space import NO_CELL, CellFaces, Space

STRUCTURAL = 3.0
"""In square metres: a flat surface this large is no part of any furniture."""
_WIDEST_FURNITURE, _CLEARLY = 2.8, 0.25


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

    def cells_of(self, rooms: Array | int, points: Array) -> Array:
        """The cell at each point, or ``NO_CELL`` if the point is not in its own room."""
        cells = self.space.cells_at(points)
        return np.where(self.rooms[cells] == rooms, cells, NO_CELL)


class Boundary(Table):
    """The walls and openings of all the air, facing out of it."""

    face: CellFaces
    room: Array
    """Or -1, for air that is no room."""
    area: Array
    flat: Array
    """The same for those of one room that lie in one plane."""
    flat_area: Array
    """Of all of those."""
    is_wall: Array
    of_mesh: Array
    thing: Array
    """The piece of furniture that it is part of, or -1."""

    @property
    def furniture(self) -> Array:
        return self.thing >= 0


def boundary_of(air: RoomAir) -> Boundary:
    faces = air.space.boundary(air.rooms)
    room, areas, is_wall = air.rooms[faces.cells[:, 0]], poly.areas(faces.polygon), faces.cells[:, 1] == NO_CELL
    flat, of_mesh = group_rows(room, plane_keys(faces.plane))[0], is_wall & is_mesh(faces.tag)
    rows = np.flatnonzero(room >= 0)
    thing = np.full(len(faces), -1)
    thing[rows] = _furniture(faces[rows], room[rows], flat[rows], areas[rows], of_mesh[rows])
    return Boundary(faces, room, areas, flat, np.bincount(flat, areas)[flat], is_wall, of_mesh, thing)


def furniture_boxes(boundary: Boundary) -> Array:
    rows = np.flatnonzero(boundary.furniture)
    return unions(Ragged.grouped(bounds(boundary.face.polygon, rows), group_rows(boundary.thing[rows])[0], 0))


def _furniture(faces: CellFaces, room: Array, flat: Array, areas: Array, of_mesh: Array) -> Array:
    """For each face, the small thing that it is part of, such as a pillar or a table, or -1."""
    boxes, rows = grown(bounds(faces.polygon), TOUCH), np.flatnonzero(of_mesh)
    surface = components(len(rows), *aabb_overlaps(boxes[rows], boxes[rows], flat[rows], flat[rows]))
    rows = rows[sum_by(surface, areas[rows], 0)[surface] < STRUCTURAL]
    thing = components(len(rows), *aabb_overlaps(boxes[rows], boxes[rows], room[rows], room[rows]))
    extent = unions(Ragged.grouped(boxes[rows], thing, 0))
    # Walls face out of the air, so those of a thing face its middle, and those of a niche face away from it.
    facing = poly.signed_distances(centers(extent)[thing], faces.plane[rows]) * areas[rows]
    stands_out = sum_by(thing, facing - _CLEARLY * np.abs(facing), len(extent)) > 0
    narrow = (extent[:, 3:5] - extent[:, :2]).max(axis=1, initial=0) < _WIDEST_FURNITURE
    found = np.flatnonzero(narrow & stands_out)
    # Brushes pass through furniture, so no other room may reach into it.
    near, face = aabb_overlaps(extent[found], boxes)
    shared = near[room[face] != room[rows[group_rows(thing)[1]]][found[near]]]
    numbers = np.full(len(faces), -1)
    numbers[rows] = np.where(np.isin(thing, np.delete(found, shared)), thing, -1)
    return numbers
