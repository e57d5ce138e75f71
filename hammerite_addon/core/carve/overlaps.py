"""Overlap portals, and warnings for those that are likely slips."""

import numpy as np

from ..arrays.indexing import Array, RowNumbers, best_of_groups, flags, group_rows, places, sum_by
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, unions
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import SUSPECT, TOUCH
from ..level.tables import Links, Overlaps, Portals, Rooms
from .findings import Code, Findings, findings
from .neighbours import Vicinity

_NEARLY_ALL = 0.999


def find_overlaps(rooms: Rooms, priority: Array, near: Vicinity) -> tuple[Portals, Findings]:
    """One portal for each two rooms whose parts share volume. They have no ids yet."""
    by_part, part, one, other = _candidates(near)
    cells, owner = by_part.values, near.room[part[by_part.owners]]
    number = np.arange(len(cells)) + (near.first_cell[part] - by_part.starts)[by_part.owners]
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
        overlaps=Ragged.grouped(Overlaps(number[pair_cells], centers, volumes), label, count),
    )

    swap = (np.diff(priority[ends], axis=1) < 0).reshape(-1, 1)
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


def _candidates(near: Vicinity) -> tuple[Ragged[Polyhedra], RowNumbers, RowNumbers, RowNumbers]:
    """The cells of the parts whose boxes overlap, those parts, and the pairs of cells whose boxes overlap too."""
    first, second = (take(near.parts.box, rows) for rows in near.pairs.T)
    pairs = near.pairs[(np.minimum(first[:, 3:] - second[:, :3], second[:, 3:] - first[:, :3]) > TOUCH).all(axis=1)]
    involved = flags(pairs, len(near.parts))
    cells, pairs = near.parts.cells[involved], places(involved)[pairs]
    boxes = unions(Ragged(bounds(cells.values.values.polygon), cells.values.counts))
    (pair, one), (other_pair, other) = (cells.expand(rows) for rows in pairs.T)
    left, right = aabb_overlaps(take(boxes, one), take(boxes, other), pair, other_pair, TOUCH)
    return cells, involved.nonzero()[0], one[left], other[right]
