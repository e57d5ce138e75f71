"""Brushes that follow their rooms' walls exactly, where they have to.

A brush starts as its room's box, and is cut along the room's own walls. Solids will fill it again, so their walls
matter only where other air lies beyond them. A mesh fills nothing, so all its walls matter but those of furniture.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..steps import Steps
from .boundary import Boundary, RoomAir
from .looks import Origin, origin_of
from .slabs import WIDEST_CRACK
from .space import NO_CELL, UNCUT, Faces, Space
from .splitting import Splitter

_FLUSH = 0.3 * TOUCH


class _Kind(IntEnum):
    NEEDED = 0
    SOLID = 1
    FURNITURE = 2
    OTHER = 3
    """A wall of other air, which the brush must keep out of."""


@dataclass(frozen=True, eq=False)
class _Fragments(Table):
    """The parts of walls that pass through cells of the brushes."""

    cell: Array
    kind: Array
    plane: Array
    polygon: Polygons
    weight: Array
    """How much it is favoured as a cut."""


def trace_rooms(air: RoomAir, boundary: Boundary, rooms: Array) -> Steps[tuple[Faces, Array]]:
    """Return the faces of the listed rooms' brushes, and the room of each."""
    own, boxes = boundary[np.isin(boundary.room, rooms)], air.boxes[rooms]
    is_solid = own.is_wall & (origin_of(own.face.tag) == Origin.SOLID)
    kind = np.select([is_solid, own.furniture], [_Kind.SOLID, _Kind.FURNITURE], _Kind.NEEDED)
    walls = _Fragments(rooms.searchsorted(own.room), kind, own.face.plane, own.face.polygon, own.flat_area + 1e-12)
    cells = polyhedra.from_boxes(boxes, 0)
    ends = np.column_stack([cells.owners, np.full(len(cells.owners), NO_CELL)])
    splitter = Splitter(Space(cells, Faces(ends, cells.values.plane, cells.values.polygon, ends[:, 1])))
    fragments = _within(join([walls, _other_walls(boundary, rooms, boxes)]), boxes)
    kept, total = np.ones(len(rooms), bool), max(len(fragments), 1)
    while len(fragments := fragments[_unsettled(splitter, fragments, air, rooms)[fragments.cell]]):
        yield max(0.0, 1 - len(fragments) / total)
        splitter.narrow_to(fragments.cell)
        rows, turn = np.unique(fragments.cell, return_inverse=True)
        planes = take(fragments.plane, _best_walls(fragments, turn, len(rows)))
        low, high = splitter.ranges(rows, planes)
        cut = (low < -_FLUSH) & (high > _FLUSH)
        # A plane that only grazes its cell leaves it whole, on the side where it is.
        back = np.where(cut | (low + high < 0), rows, NO_CELL)
        front = np.where(back == NO_CELL, rows, NO_CELL)
        front[cut] = splitter.split(rows[cut], planes[cut])
        fragments = _shared_out(fragments, turn, planes, back, front)
        # Beyond a wall of the room, with none of its others, there is nothing of the room.
        kept, front = np.append(kept, np.zeros(cut.sum(), bool)), front[front != NO_CELL]
        kept[front] = flags(fragments.cell[fragments.kind != _Kind.OTHER], len(kept))[front]
    brushes = splitter.space().only(kept, UNCUT)
    skin = brushes.faces[brushes.is_wall]
    return skin, rooms[splitter.parents[kept][skin.cells[:, 0]]]


def _other_walls(boundary: Boundary, rooms: Array, boxes: Array) -> _Fragments:
    """For each room, the walls of other air in its box. The hollows of meshes do not count, as nothing is there."""
    rows = np.flatnonzero((boundary.room >= 0) | ~boundary.of_mesh)
    cell, wall = aabb_overlaps(grown(boxes, WIDEST_CRACK), bounds(boundary.face.polygon, rows))
    other = boundary.room[rows[wall]] != rooms[cell]
    cell, walls = cell[other], boundary[rows[wall[other]]]
    # At a mesh, only distance keeps two brushes apart.
    push, polygons = walls.face.plane[:, :3] * (0.9 * WIDEST_CRACK * walls.of_mesh[:, None]), walls.face.polygon
    polygons = Ragged(polygons.values + take(push, polygons.owners), polygons.counts)
    return _Fragments(cell, np.full(len(cell), _Kind.OTHER), walls.face.plane, polygons, np.zeros(len(cell)))


def _within(fragments: _Fragments, boxes: Array) -> _Fragments:
    sides = polyhedra.planes_of(polyhedra.from_boxes(boxes, 0))
    polygons, rows = poly.clip(fragments.polygon, sides[fragments.cell])
    extent, boxes = bounds(polygons), boxes[fragments.cell[rows]]
    inside = ((extent[:, 3:] > boxes[:, :3] + _FLUSH) & (extent[:, :3] < boxes[:, 3:] - _FLUSH)).all(axis=1)
    return fragments[rows].having(polygon=polygons)[inside]


def _unsettled(splitter: Splitter, fragments: _Fragments, air: RoomAir, rooms: Array) -> Array:
    """Flag the cells that must be cut again."""
    holds = np.zeros((len(_Kind), len(splitter)), bool)
    holds[fragments.kind, fragments.cell] = True
    unsettled = holds[_Kind.NEEDED] | (holds[_Kind.OTHER] & (holds[_Kind.SOLID] | holds[_Kind.FURNITURE]))
    cells = np.flatnonzero(holds[_Kind.FURNITURE] & ~unsettled)
    if len(cells):
        # Furniture may be all that bounds a cell. Then the cell has a corner which is neither in it nor in the room.
        things = fragments[(fragments.kind == _Kind.FURNITURE) & ~unsettled[fragments.cell]]
        points = Ragged.grouped(things.polygon.values, cells.searchsorted(things.cell)[things.polygon.owners], 0)
        corners = polyhedra.corners(splitter.shapes(cells))
        reach, cell = grown(bounds(points), WIDEST_CRACK)[corners.owners], cells[corners.owners]
        tips = corners.values + poly.unit(poly.middles(corners)[corners.owners] - corners.values) * TOUCH
        clear = ((tips < reach[:, :3]) | (tips > reach[:, 3:])).any(axis=1)
        unsettled[cell[clear][air.cells_of(rooms[splitter.parents[cell[clear]]], tips[clear]) == NO_CELL]] = True
    return unsettled


def _best_walls(fragments: _Fragments, cell: Array, count: int) -> Array:
    """For each cell, the fragment to cut along."""
    middles, kind, counts = poly.middles(fragments.polygon), fragments.kind, np.bincount(cell)
    offsets = middles - (sum_by(cell, middles, count) / counts[:, None])[cell]
    spread = np.sqrt(np.bincount(cell, poly.dot(offsets, offsets)) / counts) + TOUCH
    # A wall that has to be followed is best large and near the middle, which makes few cells in few rounds.
    central = 1 / (0.25 + np.abs(poly.dot(offsets, fragments.plane[:, :3])) / spread[cell])
    # Any other is of use if it stands between the room and the most intruding air.
    intruder = middles[best_of_groups(cell, poly.areas(fragments.polygon) * (kind == _Kind.OTHER))][cell]
    between = np.where(poly.signed_distances(intruder, fragments.plane) > 0, 1, 1e-3)
    shields = between / (1 + poly.norm(intruder - middles)) * np.where(kind == _Kind.FURNITURE, 1e-6, 1)
    return best_of_groups(cell, fragments.weight * np.where(kind == _Kind.NEEDED, central, shields))


def _shared_out(fragments: _Fragments, turn: Array, planes: Array, back: Array, front: Array) -> _Fragments:
    """Give the fragments to the cells behind and in front of their planes. Those that lie in them are used up."""
    low, high = poly.distance_ranges(fragments.polygon, np.arange(len(turn)), take(planes, turn))
    behind, ahead = (low < -_FLUSH) & (back[turn] != NO_CELL), (high > _FLUSH) & (front[turn] != NO_CELL)
    both, whole = np.flatnonzero(behind & ahead), np.flatnonzero(behind != ahead)
    polygons = join([fragments.polygon[whole], *poly.split(fragments.polygon[both], take(planes, turn[both]))])
    cells = join([np.where(behind, back[turn], front[turn])[whole], back[turn[both]], front[turn[both]]])
    return fragments.having(polygon=turn)[join([whole, both, both])].having(cell=cells, polygon=polygons)
