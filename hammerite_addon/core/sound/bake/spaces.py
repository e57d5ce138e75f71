"""Spaces: what a listener takes for one room, however many brushes it is made of. Ways lead from one to the next."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, components, flags, sum_by
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds
from ...level.graph import Graph
from ...steps import Steps
from .air import Air
from .merging import Lumps, group_boxes, is_lined, merged, wall_sums

_LARGEST_DOORWAY = 5.0
"""In cubic metres."""


@dataclass(frozen=True, eq=False)
class Spaces:
    of_cell: Array
    volume: Array
    surface: Array
    """Walls, sky and openings."""
    outdoors: Array


def find_spaces(graph: Graph, air: Air) -> Steps[Spaces]:
    """No space holds a door, a passage together with another room, or rooms of different zones."""
    gates, settings = air.gates, graph.room_brushes
    rooms, areas, free = air.room[gates.cells], poly.areas(gates.polygon), gates.side < 0
    sizes, own_walls = polyhedra.volumes(air.cells), wall_sums(air.walls, np.arange(len(air.cells)), len(air.cells))
    # A doorway that was left between solids parts a room as a passage would.
    surface = own_walls[:, 0] + sum_by(gates.cells.ravel(), areas.repeat(2), len(sizes))
    doorways = is_lined(own_walls, surface) & (sizes < _LARGEST_DOORWAY)
    part = components(
        len(sizes), *gates.cells[free & (rooms[:, 0] == rooms[:, 1]) & ~doorways[gates.cells].any(axis=1)].T
    )
    count, ends = part.max(initial=-1) + 1, part[gates.cells]
    walls = wall_sums(air.walls, part, count)

    def surfaces(groups: Array) -> Array:
        sides = groups[ends]
        apart = (sides[:, 0] != sides[:, 1]) | ~free
        total = groups.max(initial=-1) + 1
        return sum_by(groups, walls[:, 0], total) + sum_by(sides[apart].ravel(), areas[apart].repeat(2), total)

    volumes = sum_by(part, sizes, count)
    boxes = group_boxes(bounds(polyhedra.corners(air.cells)), part, count)
    traits = np.column_stack([graph.exposure, settings.excluded, settings.reverb])
    alike = (
        free
        & (traits[rooms[:, 0]] == traits[rooms[:, 1]]).all(axis=1)
        & (~settings.passage[rooms].any(axis=1) | (rooms[:, 0] == rooms[:, 1]))
    )
    lumps = Lumps(volumes, surfaces(np.arange(count)), walls, boxes, np.zeros(count))
    space = yield from merged(lumps, ends[alike], areas[alike], _wide)
    outdoors = flags(space[part[graph.exposure[air.room] >= 1]], space.max(initial=-1) + 1)
    return Spaces(space[part], sum_by(space, volumes, 0), surfaces(space), outdoors)


def _wide(smaller: Lumps, bigger: Lumps, area: Array) -> Array:
    """The smaller is an alcove of the bigger, or the opening is at least half as wide as both."""
    sections = [lump.volume / (lump.box[:, 3:] - lump.box[:, :3]).max(axis=1) for lump in (smaller, bigger)]
    return (area >= smaller.surface / 5) | (area >= np.maximum(*sections) / 2)
