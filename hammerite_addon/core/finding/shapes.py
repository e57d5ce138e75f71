"""The simplest brush for each room.

A brush starts as its room's box, and is cut along the room's own walls, but only where it has to be. Solids will fill
it again, so their walls matter only where other air lies beyond them. A mesh fills nothing, so its walls are followed,
all but those of furniture.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, flags, group_rows, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..steps import Steps
from .boxes import CRACK
from .looks import Origin, is_mesh, origin_of
from .space import NO_CELL, UNCUT, Faces, Space

_FLUSH = 0.3 * TOUCH
_STRUCTURAL = 3.0
"""In square metres: a flat surface this large is no part of any furniture."""
_WIDEST_FURNITURE = 2.8


@dataclass(frozen=True, eq=False)
class _Fragments(Table):
    """The parts of walls that pass through cells of the brushes."""

    cell: Array
    plane: Array
    polygon: Polygons
    weight: Array
    """How much a room's own wall is favoured as a cut. Zero for a wall of other air, which is to be kept out."""
    needed: Array
    furniture: Array


def shape_rooms(air: Space, rooms: Array, boundary: Faces) -> Steps[tuple[Space, Array]]:
    """Return the cells of all the brushes, and the room of each.

    ``rooms`` has each cell's room or -1, and the boundary is that of them all.
    """
    owner = rooms[boundary.cells[:, 0]]
    own, own_room = boundary[owner >= 0], owner[owner >= 0]
    boxes = bounds(Ragged.grouped(own.polygon.values, own_room[own.polygon.owners], rooms.max() + 1))
    cells = polyhedra.from_boxes(boxes, 0)
    ends = np.column_stack([cells.owners, np.full(len(cells.owners), NO_CELL)])
    space, room = Space(cells, Faces(ends, cells.values.plane, cells.values.polygon, ends[:, 1])), np.arange(len(boxes))
    fragments = join([_own_walls(own, own_room), _other_walls(boundary, owner, boxes)])
    polygons, rows = poly.clip(fragments.polygon, polyhedra.planes_of(cells)[fragments.cell])
    fragments = fragments[rows].having(polygon=polygons)
    fragments = fragments[_reach_inside(fragments.polygon, boxes[fragments.cell])]
    kept, total = np.ones(len(room), bool), max(len(fragments), 1)
    while True:
        yield max(0.0, 1 - len(fragments) / total)
        fragments = fragments[_unsettled(space, fragments, air, rooms, room)[fragments.cell]]
        if not len(fragments):
            return space.only(kept, UNCUT), room[kept]
        rows, planes = _choose_planes(fragments)
        low, high = poly.distance_ranges(polyhedra.corners(space.cells[rows]), np.arange(len(rows)), planes)
        cut = (low < -_FLUSH) & (high > _FLUSH)
        # A plane that only grazes its cell leaves it whole, on the side where it is.
        back = np.where(cut | (low + high < 0), rows, NO_CELL)
        front = np.where(cut, len(space) + cut.cumsum() - 1, np.where(back == NO_CELL, rows, NO_CELL))
        fragments = _shared_out(fragments, rows.searchsorted(fragments.cell), planes, back, front)
        space = space.split(rows[cut], planes[cut], np.full(cut.sum(), UNCUT))
        room, kept = np.append(room, room[rows[cut]]), np.append(kept, np.ones(cut.sum(), bool))
        # With none of the room's walls in it, a cell is all on the side of the last one that it is.
        front = front[front != NO_CELL]
        kept[front] = flags(fragments.cell[fragments.weight > 0], len(room))[front]


def _reach_inside(polygons: Polygons, boxes: Array) -> Array:
    extent = bounds(polygons)
    return ((extent[:, 3:] > boxes[:, :3] + _FLUSH) & (extent[:, :3] < boxes[:, 3:] - _FLUSH)).all(axis=1)


def flat_groups(rooms: Array, planes: Array) -> Array:
    """Number the faces so that those of one room on one plane are alike."""
    return group_rows(rooms, *np.round(planes / (1e-3, 1e-3, 1e-3, 2 * TOUCH) + 0.123).T)[0]


def _own_walls(walls: Faces, room: Array) -> _Fragments:
    areas, flat, is_wall = poly.areas(walls.polygon), flat_groups(room, walls.plane), walls.cells[:, 1] == NO_CELL
    furniture = np.zeros(len(walls), bool)
    of_meshes = np.flatnonzero(is_wall & is_mesh(walls.tag))
    furniture[of_meshes] = _is_furniture(walls[of_meshes], room[of_meshes], flat[of_meshes], areas[of_meshes])
    needed = ~furniture & ~(is_wall & (origin_of(walls.tag) == Origin.SOLID))
    return _Fragments(room, walls.plane, walls.polygon, np.bincount(flat, areas)[flat] + 1e-12, needed, furniture)


def _is_furniture(walls: Faces, room: Array, flat: Array, areas: Array) -> Array:
    """Whether each wall is part of something small that stands out into its room."""
    boxes = grown(bounds(walls.polygon), TOUCH)
    surface = components(len(walls), *aabb_overlaps(boxes, boxes, flat, flat))
    small = np.flatnonzero(np.bincount(surface, areas)[surface] < _STRUCTURAL)
    boxes, room = boxes[small], room[small]
    thing = components(len(small), *aabb_overlaps(boxes, boxes, room, room))
    extent = bounds(Ragged.grouped(boxes.reshape(-1, 3), thing.repeat(2), thing.max(initial=-1) + 1))
    # Walls face out of the air, so those of a thing face its middle, and those of a niche face away from it.
    facing = poly.signed_distances((extent[:, :3] + extent[:, 3:])[thing] / 2, walls.plane[small]) * areas[small]
    narrow = (extent[:, 3:5] - extent[:, :2]).max(axis=1, initial=0) < _WIDEST_FURNITURE
    return flags(small[(narrow & (sum_by(thing, facing, len(extent)) > 0))[thing]], len(walls))


def _other_walls(boundary: Faces, owner: Array, boxes: Array) -> _Fragments:
    """For each room, the walls of other air in its box. The hollows of meshes do not count, as nothing is there."""
    of_meshes = (boundary.cells[:, 1] == NO_CELL) & is_mesh(boundary.tag)
    rows = np.flatnonzero((owner >= 0) | ~of_meshes)
    polygons, planes = boundary.polygon[rows], take(boundary.plane, rows)
    # Only distance keeps two brushes apart at a mesh.
    push = planes[:, :3] * (0.9 * CRACK * of_meshes[rows, None])
    polygons = Ragged(polygons.values + push[polygons.owners], polygons.counts)
    room, wall = aabb_overlaps(boxes, bounds(polygons), depth=_FLUSH)
    other = owner[rows[wall]] != room
    room, wall, no = room[other], wall[other], np.zeros(other.sum(), bool)
    return _Fragments(room, take(planes, wall), polygons[wall], np.zeros(len(room)), no, no)


def _unsettled(space: Space, fragments: _Fragments, air: Space, rooms: Array, room: Array) -> Array:
    """Flag the cells that must be cut again."""

    def holding(chosen: Array) -> Array:
        return flags(fragments.cell[chosen], len(space))

    unsettled = holding(fragments.needed) | (holding(fragments.weight == 0) & holding(fragments.weight > 0))
    furnished = np.flatnonzero(holding(fragments.furniture) & ~unsettled)
    if len(furnished):
        # Furniture may be all that bounds a cell. Then the cell has a corner which is neither in it nor in the room.
        things = fragments[fragments.furniture & ~unsettled[fragments.cell]]
        held = furnished.searchsorted(things.cell)[things.polygon.owners]
        corners = polyhedra.corners(space.cells[furnished])
        reach = grown(bounds(Ragged.grouped(things.polygon.values, held, len(furnished))), CRACK)[corners.owners]
        points = corners.values + poly.unit(poly.middles(corners)[corners.owners] - corners.values) * TOUCH
        clear = np.flatnonzero(((points < reach[:, :3]) | (points > reach[:, 3:])).any(axis=1))
        cell = furnished[corners.owners[clear]]
        unsettled[cell[np.append(rooms, -1)[air.cells_at(points[clear])] != room[cell]]] = True
    return unsettled


def _choose_planes(fragments: _Fragments) -> tuple[Array, Array]:
    """The cells that have fragments, in order, and the plane of one of the room's own walls for each."""
    cells, cell, counts = np.unique(fragments.cell, return_inverse=True, return_counts=True)
    middles = poly.middles(fragments.polygon)
    offsets = middles - (sum_by(cell, middles, len(cells)) / counts[:, None])[cell]
    spread = np.sqrt(np.bincount(cell, poly.dot(offsets, offsets)) / counts) + TOUCH
    # A wall that has to be followed is best large and near the middle, which makes few cells in few rounds.
    central = 1 / (0.25 + np.abs(poly.dot(offsets, fragments.plane[:, :3])) / spread[cell])
    # Any other is of use if it stands between the room and the most intruding air.
    intruder = middles[best_of_groups(cell, poly.areas(fragments.polygon) * (fragments.weight == 0))][cell]
    shields = np.where(poly.signed_distances(intruder, fragments.plane) > 0, 1, 1e-3) / (
        1 + poly.norm(intruder - middles)
    )
    scores = fragments.weight * np.where(fragments.needed, central, np.where(fragments.furniture, 1e-6, 1) * shields)
    return cells, take(fragments.plane, best_of_groups(cell, scores))


def _shared_out(fragments: _Fragments, turn: Array, planes: Array, back: Array, front: Array) -> _Fragments:
    """Give the fragments to the cells behind and in front of their planes. Those that lie in them are used up."""
    low, high = poly.distance_ranges(fragments.polygon, np.arange(len(turn)), take(planes, turn))
    behind, ahead = (low < -_FLUSH) & (back[turn] != NO_CELL), (high > _FLUSH) & (front[turn] != NO_CELL)
    both, whole = np.flatnonzero(behind & ahead), np.flatnonzero(behind != ahead)
    polygons = join([fragments.polygon[whole], *poly.split(fragments.polygon[both], take(planes, turn[both]))])
    cells = join([np.where(behind, back[turn], front[turn])[whole], back[turn[both]], front[turn[both]]])
    return fragments.having(polygon=turn)[join([whole, both, both])].having(cell=cells, polygon=polygons)
