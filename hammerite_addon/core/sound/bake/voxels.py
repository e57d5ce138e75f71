"""The air cut along a grid, so that no cell is large."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, owners_of, starts_of
from ...arrays.table import Ragged, join, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds
from ...geometry.polygons import Polygons
from ...geometry.tolerances import TOUCH
from ...steps import Steps
from ..baked import voxel_slots
from .air import Air, Gates

_CUT = -7
"""The tag of a face that the grid made."""
_CELLS_AT_ONCE = 4000


@dataclass(frozen=True, eq=False)
class Voxels:
    air: Air
    """Its cells are the fragments."""
    parent: Array
    """For each fragment, the cell that it is part of."""
    grids: Array
    """For each of those cells: its lowest voxel, its size in voxels, and its first slot."""
    slots: Array
    """The fragment in each voxel of each cell's box, or the nearest one."""


def diced(air: Air, spacing: Array) -> Steps[Voxels]:
    """``spacing`` is the grid's, for each cell."""
    cells = Ragged(air.cells.values.having(tag=np.zeros(len(air.cells.values), np.intp)), air.cells.counts)
    low, high = _voxel_range(bounds(polyhedra.corners(cells)), spacing)
    sizes = high - low + 1
    grids = np.column_stack([low, sizes, starts_of(sizes.prod(axis=1))])

    done, waiting = [], [(cells, np.arange(len(cells)))]
    while waiting:
        cells, parent = waiting.pop()
        if len(cells) > _CELLS_AT_ONCE:
            waiting += [(cells[half], parent[half]) for half in np.s_[: len(cells) // 2, len(cells) // 2 :]]
            continue
        crossed, planes, voxel = _next_cuts(bounds(polyhedra.corners(cells)), spacing[parent])
        done.append((cells[~crossed], parent[~crossed], voxel[~crossed]))
        if crossed.any():
            halves = polyhedra.split(cells[crossed], planes, np.full(len(planes), _CUT))
            waiting.append((join(halves), np.tile(parent[crossed], 2)))
        yield 0.7 * sum(len(part[1]) for part in done) / sizes.prod(axis=1).sum()
    cells, parent, voxel = (join(column) for column in zip(*done, strict=True))
    slots = _slots(grids, parent, voxel)
    yield 0.7

    def fragments(cell: Array, polygons: Polygons, planes: Array, ahead: int) -> Array:
        points = poly.middles(polygons) + ahead * 2 * TOUCH * planes[:, :3]
        return slots[voxel_slots(take(grids, cell), np.floor(points / spacing[cell, None]))]

    polygons, rows = _diced_polygons(air.walls.polygon, spacing[air.walls.cell])
    walls = air.walls[rows]
    walls = walls.having(polygon=polygons, cell=fragments(walls.cell, polygons, walls.plane, -1))
    yield 0.8
    gates = air.gates
    for end in range(2):
        polygons, rows = _diced_polygons(gates.polygon, spacing[gates.cells[:, end]])
        gates = gates[rows].having(polygon=polygons)
    ends = [fragments(gates.cells[:, end], gates.polygon, gates.plane, 2 * end - 1) for end in range(2)]
    yield 0.9

    cut = np.flatnonzero((cells.values.tag == _CUT) & (cells.values.plane[:, :3].sum(axis=1) > 0))
    faces, near, none = cells.values[cut], cells.owners[cut], np.full(len(cut), -1)
    far = slots[voxel_slots(take(grids, parent[near]), voxel[near] + faces.plane[:, :3])]
    inner = Gates(np.column_stack([near, far]), faces.plane, faces.polygon, none, none)
    gates = join([gates.having(cells=np.column_stack(ends)), inner[near != far]])
    return Voxels(Air(cells, air.room[parent], walls, gates), parent, grids, slots)


def _voxel_range(boxes: Array, spacing: Array) -> tuple[Array, Array]:
    """The first and last voxel that each box reaches more than a hair into."""
    low = np.floor((boxes[:, :3] + TOUCH) / spacing[:, None]).astype(np.int64)
    return low, np.maximum(np.floor((boxes[:, 3:] - TOUCH) / spacing[:, None]).astype(np.int64), low)


def _next_cuts(boxes: Array, spacing: Array) -> tuple[Array, Array, Array]:
    """Which boxes the grid passes through, the plane that halves each of those, and every box's first voxel."""
    low, high = _voxel_range(boxes, spacing)
    crossed = (high > low).any(axis=1)
    normals = np.eye(3)[(high - low)[crossed].argmax(axis=1)]
    return crossed, poly.planes_through(((low + high + 1) // 2 * spacing[:, None])[crossed], normals), low


def _diced_polygons(polygons: Polygons, spacing: Array) -> tuple[Polygons, Array]:
    rows, done = np.arange(len(polygons)), []
    while True:
        crossed, planes, _ = _next_cuts(bounds(polygons), spacing[rows])
        done.append((polygons[~crossed], rows[~crossed]))
        if not crossed.any():
            return join([part for part, _ in done]), join([part for _, part in done])
        polygons, rows = join(poly.split(polygons[crossed], planes)), np.tile(rows[crossed], 2)


def _slots(grids: Array, parent: Array, voxel: Array) -> Array:
    counts = grids[:, 3:6].prod(axis=1)
    slots, cell = np.full(counts.sum(), -1), owners_of(counts)
    slots[voxel_slots(take(grids, parent), voxel)] = np.arange(len(parent))
    # A point just outside a cell may fall in a voxel that the cell misses, so each fragment spreads to those beside it.
    empty = np.flatnonzero(slots < 0)
    own = take(grids, cell[empty])
    number = empty - own[:, 6]
    places = own[:, :3] + np.column_stack(
        [number // (own[:, 4] * own[:, 5]), number // own[:, 5] % own[:, 4], number % own[:, 5]]
    )
    for step in np.concatenate([np.eye(3), -np.eye(3)]):
        slots[empty] = np.where(slots[empty] < 0, slots[voxel_slots(own, places + step)], slots[empty])
    anywhere = np.zeros(len(grids), np.intp)
    anywhere[parent] = np.arange(len(parent))
    return np.where(slots < 0, anywhere[cell], slots)
