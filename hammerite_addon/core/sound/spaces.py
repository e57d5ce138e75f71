"""Spaces: rooms that sound fills as one, and the surfaces that bound them."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, components, sum_by
from ..geometry import polygons as poly
from ..level.graph import Graph
from ..level.tables import WallState
from .gates import Gates, is_nested, shared_volumes
from .presets import GENERIC

_WIDE = 0.7
"""An overlap is no bottleneck if its area is this share of the square of both rooms' mean free paths."""


@dataclass(frozen=True, eq=False)
class Spaces:
    """Each array has one entry for each space, unless it says so."""

    of_room: Array
    of_cell: Array
    between: Array
    """One flag for each gate: whether it is part of an opening, and not just a seam within a space."""
    exposure: Array
    volume: Array
    wall_area: Array
    open_area: Array
    absorption: Array
    """(spaces, 3): the mean share that the walls absorb. The sky absorbs everything."""

    def __len__(self) -> int:
        return len(self.volume)

    @property
    def area(self) -> Array:
        return np.maximum(self.wall_area + self.open_area, 1e-9)

    @property
    def free_path(self) -> Array:
        """The mean distance between two reflections."""
        return 4 * self.volume / self.area


def find_spaces(graph: Graph, gates: Gates) -> Spaces:
    rooms, walls = graph.rooms, graph.rooms.walls.values
    areas = poly.areas(walls.polygon)
    of_room = _join_overlapping(graph, gates, sum_by(rooms.walls.owners, areas, len(rooms)))
    count = of_room.max(initial=-1) + 1
    of_cell, of_wall = of_room[rooms.cells.owners], of_room[rooms.walls.owners]
    sides = of_cell[gates.cells]
    between = np.append(graph.portals.aperture, False)[gates.portal] | (sides[:, 0] != sides[:, 1])
    shown = areas * (walls.state == WallState.SHOWN)
    wall_area = sum_by(of_wall, shown, count)
    absorbed = sum_by(of_wall, shown[:, None] * material_absorption(graph)[walls.material], count)
    exposure = np.zeros(count)
    exposure[of_room] = graph.exposure
    return Spaces(
        of_room,
        of_cell,
        between,
        exposure,
        sum_by(of_room, _own_volumes(graph), count),
        wall_area,
        sum_by(sides[between].ravel(), gates.area[between].repeat(2), count),
        absorbed / np.maximum(wall_area, 1e-9)[:, None],
    )


def material_absorption(graph: Graph) -> Array:
    """(materials, 3)."""
    chosen = {surface.material: surface.absorption for surface in graph.entities.surfaces}
    absorption = np.array([chosen.get(name, GENERIC.absorption) for name in graph.materials], float)
    return np.where(graph.sky_materials[:, None], 1.0, absorption.clip(0, 1))


def _join_overlapping(graph: Graph, gates: Gates, surfaces: Array) -> Array:
    """Number the spaces. A doorway that pokes into two rooms overlaps both, but it is still a narrow way through."""
    first, second = graph.portal_rooms.T
    area = sum_by(gates.portal + 1, gates.area, len(graph.portals) + 1)[1:]
    path = 4 * graph.rooms.volume / np.maximum(surfaces, 1e-9)
    joined = ~graph.portals.aperture & (is_nested(graph) | (area >= _WIDE * np.maximum(path[first], path[second]) ** 2))
    joined &= graph.exposure[first] == graph.exposure[second]
    joined &= ~graph.room_brushes.excluded[graph.portal_rooms].any(axis=1)
    return components(len(graph.rooms), first[joined], second[joined])


def _own_volumes(graph: Graph) -> Array:
    """Each room's volume, less about what bigger rooms hold of it."""
    first, second = graph.portal_rooms.T
    smaller = np.where(graph.priority[first] < graph.priority[second], first, second)
    volumes = graph.rooms.volume.astype(float)
    np.multiply.at(volumes, smaller, np.maximum(1 - shared_volumes(graph) / volumes[smaller], 1e-3))
    return volumes
