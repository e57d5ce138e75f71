"""Probes. Each stands for a compact lump of air, and its patch is that lump's walls."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays.indexing import Array, components, flags, sum_by
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds
from ...level.doors import Leaves
from ...level.graph import Graph
from ...steps import Steps, between
from ..baked import CellGrid, Places
from .air import Air, floors_of
from .borders import Borders, linked_places
from .cell_grid import cell_grid
from .merging import DOORWAY, Lumps, merged, wall_sums
from .positions import central, in_tiles, points_at_ears
from .spaces import find_spaces
from .spacing import lump_limits, spacings
from .voxels import diced

_SIDE, _EDGE = 0.15, 0.1
"""Of a piece's surface, a little less than one side of a cube. Joined by less, it would lead sound past a gap.
The pieces of a doorway meet edge on, by less.
"""


@dataclass(frozen=True, eq=False)
class Probes:
    air: Air
    """Its cells are fragments, each in one probe's lump."""
    of_fragment: Array
    """-1 in an excluded room."""
    fragment: Array
    """For each place, a fragment that holds its point."""
    volume: Array
    space: Array
    spacing: Array
    at_ear_height: Array
    """These four are for each probe. Those in the open air stand where a listener's ears would be, if they can."""
    cells: CellGrid
    places: Places
    borders: Borders


def place_probes(graph: Graph, whole: Air, leaves: Leaves, draft: bool) -> Steps[Probes]:
    spaces = yield from between(0, 0.1, find_spaces(graph, whole))
    of_cells = spacings(graph, whole, spaces, draft)[spaces.of_cell]
    voxels = yield from between(0.1, 0.55, diced(whole, of_cells))
    air, space, spacing = voxels.air, spaces.of_cell[voxels.parent], of_cells[voxels.parent]
    probe, volumes, points, fragment = yield from between(0.55, 0.85, _lumps(graph, air, space, spacing))
    grid = cell_grid(graph, whole, of_cells, voxels.grids, voxels.slots)
    yield 0.85
    floors, outdoors = floors_of(graph, air), np.where(spaces.outdoors[space], probe, -1)
    ears, held = points_at_ears(floors[outdoors[floors.cell] >= 0], outdoors, polyhedra.planes_of(air.cells), grid)
    points[probe[held]], fragment[probe[held]] = ears, held
    yield 0.9
    linking = linked_places(graph, air, leaves, probe, points, fragment, space[fragment], spacing)
    places, borders, of_places = yield from between(0.9, 1, linking)
    own = volumes, space[fragment], spacing[fragment], flags(probe[held], len(points))
    return Probes(air, probe, of_places, *own, replace(grid, probes=probe[voxels.slots]), places, borders)


def _lumps(graph: Graph, air: Air, space: Array, spacing: Array) -> Steps[tuple[Array, Array, Array, Array]]:
    """Each fragment's lump; then each lump's volume, a point near its middle, and the fragment that holds that."""
    gates, heard, count = air.gates, ~graph.room_brushes.excluded[air.room], len(air.cells)
    corners, face_areas = polyhedra.corners(air.cells), poly.areas(air.cells.values.polygon)
    volumes = np.maximum(polyhedra.volumes(air.cells, face_areas), 1e-12)
    yield 0.1
    surfaces, walls = sum_by(air.cells.owners, face_areas, count), wall_sums(air.walls, np.arange(count), count)
    pieces = Lumps(volumes, surfaces, walls, bounds(corners), lump_limits(graph, air, spacing))
    open_gates = heard[gates.cells].all(axis=1)
    inner = open_gates & (space[gates.cells[:, 0]] == space[gates.cells[:, 1]]) & (gates.side < 0)
    yield 0.2
    lump = yield from between(0.2, 0.9, merged(pieces, gates.cells[inner], poly.areas(gates.polygon)[inner], _compact))

    members = np.flatnonzero(heard)
    lump = np.unique(lump[members], return_inverse=True)[1]
    points, fragment = central(lump, members, volumes, poly.middles(corners), polyhedra.planes_of(air.cells), 0.1)
    yield 0.9
    part = components(count, *gates.cells[open_gates].T)[fragment]
    order, numbers = in_tiles(np.column_stack([points, 1e6 * part])), np.full(count, -1)
    numbers[members] = order.argsort()[lump]
    return numbers, np.bincount(lump, volumes[members])[order], points[order], fragment[order]


def _compact(smaller: Lumps, bigger: Lumps, area: Array) -> Array:
    """The two are open to each other, and together not much larger than a voxel."""
    sizes = np.maximum(smaller.box[:, 3:], bigger.box[:, 3:]) - np.minimum(smaller.box[:, :3], bigger.box[:, :3])
    limit = np.minimum(smaller.limit, bigger.limit)[:, None]
    grows = (sizes > limit) & (sizes > bigger.box[:, 3:] - bigger.box[:, :3] + limit / 8)
    is_open = area >= smaller.surface * np.where(bigger.volume < DOORWAY, _EDGE, _SIDE)
    return is_open & ~grows.any(axis=1) & (sizes <= 1.5 * limit).all(axis=1)
