"""Overlap portals, and warnings for those that are likely slips."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows, sum_by
from ..arrays.table import Ragged, join
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.tolerances import SUSPECT, TOUCH
from ..level.graph import priorities
from ..level.tables import Links, Overlaps, Portals, Rooms
from .findings import Code, Findings, findings

_NEARLY_ALL = 0.999


def find_overlaps(rooms: Rooms, fresh: Array) -> tuple[Portals, Findings]:
    """One portal for each two rooms that share volume, of which at least one is fresh. They have no ids yet."""
    cells, owner = rooms.cells.values, rooms.cells.owners
    one, other = _candidates(rooms, fresh)
    shared, pairs = polyhedra.intersections(cells, cells, one, other, TOUCH)
    thickness, thin_face = polyhedra.thicknesses(shared)
    thick = thickness > TOUCH
    # Whichever room that face came from, this points out of the first and into the second.
    across = shared.values.plane[thin_face, :3] * np.where(shared.values.tag[thin_face] < 0, -1, 1)[:, None]
    shared, thickness, across = shared[thick], thickness[thick], across[thick]
    pair_cells = np.stack([one[pairs[thick]], other[pairs[thick]]], axis=1)
    pair_rooms = owner[pair_cells]
    centers, volumes = poly.middles(polyhedra.corners(shared)), polyhedra.volumes(shared)

    label, first = group_rows(*pair_rooms.T)
    count, ends, largest = len(first), pair_rooms[first], best_of_groups(label, volumes.round(6))
    nothing = Links(np.empty((0, 2), np.intp), np.empty((0, 4)), Ragged(np.empty((0, 3)), np.empty(0, np.intp)))
    portals = Portals(
        id=np.zeros(count, np.int64),
        rooms=rooms.id[ends],
        aperture=np.zeros(count, bool),
        name=np.full(count, "", object),
        area=np.zeros(count),
        center=centers[largest],
        normal=np.zeros((count, 3)),
        links=Ragged(nothing, np.zeros(count, np.intp)),
        overlaps=Ragged.grouped(Overlaps(pair_cells - rooms.cells.starts[pair_rooms], centers, volumes), label, count),
    )

    swap = (np.diff(priorities(rooms)[ends], axis=1) < 0).reshape(-1, 1)
    small_first = np.where(swap, ends[:, ::-1], ends)
    brushes = rooms.brush[small_first]
    swallowed = sum_by(label, volumes, count) >= _NEARLY_ALL * rooms.volume[small_first[:, 0]]
    thin = ~swallowed & (thickness[best_of_groups(label, thickness)] < SUSPECT)
    retreat = np.where(swap, 1, -1) * across[largest] * thickness[largest, None]
    return portals, join(
        [
            findings(Code.ROOM_SWALLOWED, brushes[swallowed], rooms.center[small_first[swallowed, 0]]),
            findings(Code.THIN_OVERLAP, brushes[thin], portals.center[thin], retreat[thin]),
        ]
    )


def _candidates(rooms: Rooms, fresh: Array) -> tuple[Array, Array]:
    """Pairs of cells of different brushes whose boxes overlap, the room with the lower id first."""
    owner = rooms.cells.owners
    one, other = aabb_overlaps(rooms.box[fresh], rooms.box, depth=TOUCH)
    one = np.flatnonzero(fresh)[one]
    apart = rooms.brush[one] != rooms.brush[other]
    cells = rooms.cells.expand(np.union1d(one[apart], other[apart]))[1]
    boxes, asking = bounds(polyhedra.corners(rooms.cells.values))[cells], fresh[owner[cells]]
    one, other = aabb_overlaps(boxes[asking], boxes, depth=TOUCH)
    one, other = cells[asking][one], cells[other]
    swap = rooms.id[owner[one]] > rooms.id[owner[other]]
    wanted = (rooms.brush[owner[one]] != rooms.brush[owner[other]]) & ~(swap & fresh[owner[other]])
    one, other = np.where(swap, other, one)[wanted], np.where(swap, one, other)[wanted]
    order = np.lexsort((other, one))
    return one[order], other[order]
