"""Keeping the brushes of rooms apart, but for their openings."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups, components, flags, matches, sum_by
from ...arrays.keys import packed_keys
from ...arrays.table import Ragged, join, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import aabb_overlaps, bounds, grown
from ...geometry.tolerances import GRAZE, PARALLEL, TOUCH
from ...steps import Steps, between
from ..space import UNCUT, Space
from ..splitting import Cuts, Splitter, cut
from .mouths import CHINK, FRAME, Mouths

_GAP = 0.02
_OUTWARD = np.eye(4)[3]
"""Added to a plane, it moves that by a metre."""


def opened(
    space: Space, rooms: Array, air: Array, cores: tuple[Ragged[Array], Array, Array]
) -> Steps[tuple[Space, Array]]:
    """The cells that are air, and their rooms, once the core of each opening is in its own room and not the other."""
    planes, boxes, owners = cores
    core, cell = aabb_overlaps(boxes, space.boxes)
    wrong = rooms[cell] == owners[core, 1 * air[cell]]
    space, parents, within = yield from _subtracted(space, planes[core[wrong]], cell[wrong])
    air = air[parents] ^ within
    return space.only(air, UNCUT), rooms[parents[air]]


def kept_apart(space: Space, rooms: Array, ranks: Array, mouths: Mouths) -> Steps[tuple[Space, Array]]:
    """Given the cells of all brushes and the room of each. Where two rooms come close, the higher rank gives way."""
    mouth, cell = _near_mouths(space, mouths)
    sides, boxes = mouths.sides[mouth].reshape(-1, 4) + _OUTWARD * FRAME, grown(mouths.box[mouth.repeat(4)], 2 * FRAME)
    space, parents = yield from between(
        0, 0.4, cut(space, Cuts(cell.repeat(4), sides, boxes, np.full(len(sides), UNCUT)))
    )
    rooms = rooms[parents]
    firm, giving = aabb_overlaps(grown(space.boxes, _GAP), space.boxes)
    firm, giving = (each[ranks[rooms[firm]] < ranks[rooms[giving]]] for each in (firm, giving))

    # A firm cell is pushed out, and taken from the other, but never past an opening that it stands before.
    own, (cell, other, planes) = _pushed(space)[firm], _before_mouths(space, rooms, mouths)
    pair, row = matches(packed_keys(firm, rooms[giving]), packed_keys(cell, other))
    shapes = Ragged.grouped(join([own.values, planes[row]]), np.append(own.owners, pair), 0)
    space, parents, gone = yield from between(0.4, 0.8, _subtracted(space, shapes, giving))
    space, rooms = space.only(~gone, UNCUT), rooms[parents[~gone]]
    space, parents, gone = yield from between(0.8, 1, _subtracted(space, *_chinks(space, rooms, mouths)))
    return space.only(~gone, UNCUT), rooms[parents[~gone]]


def _near_mouths(space: Space, mouths: Mouths) -> tuple[Array, Array]:
    """Each opening and each cell that could be pushed into it."""
    mouth, cell = aabb_overlaps(grown(mouths.box, FRAME), space.boxes)
    low, high = poly.distance_ranges(space.corners, cell, mouths.plane[mouth])
    near = np.maximum(low, -high) < _GAP + TOUCH
    return mouth[near], cell[near]


def _pushed(space: Space) -> Ragged[Array]:
    """The planes of each cell, moved out by the gap if a face of its brush lies on them."""
    planes, walls = polyhedra.planes_of(space.cells), np.flatnonzero(space.is_wall)
    row, side = planes.expand(space.faces.cells[walls, 0])
    likeness = poly.dot(take(planes.values, side)[:, :3], take(space.faces.plane, walls[row])[:, :3])
    pushed = flags(side[best_of_groups(row, likeness)], len(planes.values))
    return Ragged(planes.values + np.outer(pushed, _OUTWARD * _GAP), planes.counts)


def _before_mouths(space: Space, rooms: Array, mouths: Mouths) -> tuple[Array, Array, Array]:
    """Each cell that lies squarely before an opening of its room, the room beyond, and the plane that faces that."""
    mouth, cell = _near_mouths(space, mouths)
    second = rooms[cell] == mouths.rooms[mouth, 1]
    planes, outlines = np.where(second[:, None], -1, 1) * mouths.plane[mouth], mouths.sides.reshape(-1, 4)
    before = rooms[cell] == mouths.rooms[mouth, 1 * second]
    before &= poly.distance_ranges(space.corners, cell, planes)[1] < TOUCH
    before &= polyhedra.depths(Ragged(outlines, np.full(len(mouths), 4)), mouth, space.middles[cell]) > -FRAME
    return cell[before], mouths.rooms[mouth, 1 - second][before], planes[before]


def _chinks(space: Space, rooms: Array, mouths: Mouths) -> tuple[Ragged[Array], Array]:
    """Where two brushes touch in a speck beside an opening: a thin shape over each, and the cell to take it from."""
    face, mouth = _along_mouths(space, rooms, mouths)
    faces, boxes = space.faces[face], grown(bounds(space.faces.polygon, face), TOUCH)
    one, other = aabb_overlaps(boxes, boxes, mouth, mouth)
    one, other = (each[rooms[faces.cells[one, 0]] < rooms[faces.cells[other, 0]]] for each in (one, other))
    shared, rows = poly.clip(faces.polygon[one], poly.edge_planes(faces.polygon, faces.plane[:, :3])[other])
    real = poly.widths(shared) > GRAZE
    shared, one = shared[real], one[rows[real]]
    boxes = grown(bounds(shared), GRAZE)
    patch = components(len(one), *aabb_overlaps(boxes, boxes, mouth[one], mouth[one]))
    specks = sum_by(patch, poly.areas(shared), 0)[patch] < np.minimum(CHINK, mouths.area[mouth[one]] / 10)
    faces, shared = faces[one[specks]], shared[specks]
    sides = poly.edge_planes(shared, faces.plane[:, :3])
    planes = join([sides.values + _OUTWARD * _GAP / 4, _OUTWARD * _GAP - faces.plane])
    return Ragged.grouped(planes, np.append(sides.owners, np.arange(len(faces))), 0), faces.cells[:, 0]


def _along_mouths(space: Space, rooms: Array, mouths: Mouths) -> tuple[Array, Array]:
    """Each face of a brush that lies in the plane of one of its openings and near it, and that opening."""
    walls = np.flatnonzero(space.is_wall)
    row, mouth = aabb_overlaps(bounds(space.faces.polygon, walls), grown(mouths.box, FRAME))
    face, planes = walls[row], mouths.plane[mouth]
    facing = poly.dot(space.faces.plane[face, :3], planes[:, :3])
    along = (np.abs(facing) > PARALLEL) & (rooms[space.faces.cells[face, 0]] == mouths.rooms[mouth, 1 * (facing < 0)])
    along &= np.abs(poly.signed_distances(poly.middles(space.faces.polygon[face]), planes)) < TOUCH
    return face[along], mouth[along]


def _subtracted(space: Space, shapes: Ragged[Array], cell: Array) -> Steps[tuple[Space, Array, Array]]:
    """Cut each convex shape's part out of its cell. Also return each new cell's parent, and flag those parts."""
    shape = polyhedra.clip(space.cells[cell], shapes, GRAZE)[1] if len(cell) else cell
    splitter, cell, gone = Splitter(space), cell[shape], [cell[:0]]
    while len(cell):
        yield 0.0
        splitter.narrow_to(cell)
        pair, side = shapes.expand(shape)
        low, high = splitter.ranges(cell[pair], shapes.values[side])
        meets = ~flags(pair[low > -GRAZE], len(cell))
        cutting = np.flatnonzero(meets[pair] & (high > GRAZE))
        gone.append(cell[meets & ~flags(pair[cutting], len(cell))])
        cutting = cutting[~np.isin(cell[pair[cutting]], gone[-1])]
        if not len(cutting):
            break
        now = cutting[best_of_groups(cell[pair[cutting]], high[cutting])]
        left, cells = np.unique(pair[cutting]), cell[pair[now]]
        fronts = splitter.split(cells, shapes.values[side[now]])
        shape, cell = np.tile(shape[left], 2), np.append(cell[left], fronts[cells.searchsorted(cell[left])])
    return splitter.space(), splitter.parents, flags(join(gone), len(splitter))
