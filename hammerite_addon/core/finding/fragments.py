"""The parts of walls that pass through the cells of brushes while those are traced, and which to cut along next."""

from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows, ranks_in_groups, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from .boundary import Boundary
from .leeway import Leeway
from .looks import Origin, origin_of
from .slabs import WIDEST_CRACK
from .space import NO_CELL, Space

FLUSH = 0.3 * TOUCH
_MOUTH_DEPTH, _THROAT, _RIM = 5 * TOUCH, 1.5, 0.25
_MOUTH_SHARE, _MOUTH_AREA = 0.02, 0.25
"""A cell with this share of an opening, or this many square metres of it, is never left out."""
_CANDIDATES = 8
_ALIKE = 0.7
_PASSED = 0.01


class WallKind(IntEnum):
    NEEDED = 0
    SOLID = 1
    FURNITURE = 2
    OTHER = 3
    """A wall of other air, which the brush must keep out of."""
    MOUTH = 4
    """No wall, but a mark just inside an opening of a rough room."""


class WallParts(Table):
    cell: Array
    kind: Array
    flat: Array
    """The same for those that lie in one plane."""
    plane: Array
    polygon: Polygons
    leeway: Array
    weight: Array
    """What each square metre of it counts for."""


def first_fragments(boundary: Boundary, leeway: Leeway) -> WallParts:
    """Each room's brush starts as one cell, the room's box."""
    air, own = leeway.air, boundary[boundary.room >= 0]
    is_solid = own.is_wall & (origin_of(own.face.tag) == Origin.SOLID)
    kind = np.select([is_solid, own.furniture], [WallKind.SOLID, WallKind.FURNITURE], WallKind.NEEDED)
    walls = WallParts(
        own.room, kind, own.flat, own.face.plane, own.face.polygon, leeway.of_boundary(own), np.ones(len(own))
    )
    open_to = own[~own.is_wall & (air.rooms[own.face.cells[:, 1]] >= 0) & (leeway.rooms[own.room] > 0)]
    open_to, sizes = _without_chinks(open_to, air.rooms[open_to.face.cells[:, 1]])
    weights = 1 / np.minimum(_MOUTH_SHARE * sizes + 1e-9, _MOUTH_AREA)
    mouths = _displaced(open_to, open_to.room, WallKind.MOUTH, np.full(len(open_to), -_MOUTH_DEPTH)).having(
        weight=weights
    )
    throats = _throats(open_to[open_to.face.tag >= 0], air.space)
    return _within(join([walls, mouths, throats, _other_walls(boundary, air.boxes)]), air.boxes)


def _without_chinks(openings: Boundary, beyond: Array) -> tuple[Boundary, Array]:
    """Less the tiny openings between rooms that are well joined anyway. Also return the area of each one's opening."""
    pair = group_rows(openings.room, beyond)[0]
    opening = group_rows(pair, openings.face.tag)[0]
    sizes, joined = (sum_by(each, openings.area, 0)[each] for each in (opening, pair))
    kept = sizes > np.minimum(_MOUTH_AREA, joined / 10)
    return openings[kept], sizes[kept]


def _throats(openings: Boundary, space: Space) -> WallParts:
    """Marks of which no part may be left out: the middle of each opening, and a strip from there into its room."""
    opening, polygons = group_rows(openings.room, openings.face.tag)[0], openings.face.polygon
    middles, areas = poly.middles(polygons), openings.area + 1e-12
    centers = sum_by(opening, middles * areas[:, None], 0) / sum_by(opening, areas, 0)[:, None]
    marks = _displaced(openings, openings.room, WallKind.MOUTH, np.full(len(openings), -_MOUTH_DEPTH))
    inward = (take(centers, opening[polygons.owners]) - polygons.values) * _RIM
    marks = marks.having(polygon=Ragged(marks.polygon.values + inward, polygons.counts))

    main = best_of_groups(opening, areas)
    starts, ways = middles[main], -openings.face.plane[main, :3]
    ends = starts + ways * space.cast(openings.face.cells[main, 0], starts, ways, 2 * _THROAT)[0][:, None] / 2
    aside = poly.tangents(ways)[0] * 2 * TOUCH
    strips = np.stack([starts - aside, starts + aside, ends + aside, ends - aside], axis=1).reshape(-1, 3)
    marks = join([marks, marks.picked(main, polygon=Ragged(strips, np.full(len(main), 4)))])
    return marks.having(weight=np.full(len(marks), TOUCH**-2))


def _other_walls(boundary: Boundary, boxes: Array) -> WallParts:
    """For each room, the walls of other air in its box. The hollows of meshes do not count, as nothing is there."""
    rows = np.flatnonzero((boundary.room >= 0) | ~boundary.of_mesh)
    room, wall = aabb_overlaps(grown(boxes, WIDEST_CRACK), bounds(boundary.face.polygon, rows))
    other = boundary.room[rows[wall]] != room
    walls = boundary[rows[wall[other]]]
    # At a mesh, only distance keeps two brushes apart.
    return _displaced(walls, room[other], WallKind.OTHER, 0.9 * WIDEST_CRACK * walls.of_mesh)


def _displaced(walls: Boundary, cell: Array, kind: WallKind, distances: Array) -> WallParts:
    push, polygons, zeros = walls.face.plane[:, :3] * distances[:, None], walls.face.polygon, np.zeros(len(walls))
    polygons = Ragged(polygons.values + take(push, polygons.owners), polygons.counts)
    return WallParts(cell, np.full(len(walls), kind), walls.flat, walls.face.plane, polygons, zeros, zeros)


def _within(fragments: WallParts, boxes: Array) -> WallParts:
    sides = polyhedra.planes_of(polyhedra.from_boxes(boxes, 0))
    polygons, rows = poly.clip(fragments.polygon, sides[fragments.cell])
    extent, boxes = bounds(polygons), boxes[fragments.cell[rows]]
    inside = ((extent[:, 3:] > boxes[:, :3] + FLUSH) & (extent[:, :3] < boxes[:, 3:] - FLUSH)).all(axis=1)
    return fragments[rows].having(polygon=polygons)[inside]


def best_walls(fragments: WallParts, cell: Array, count: int) -> Array:
    """For each cell, the fragment to cut along: one that has to be followed, or else one that keeps other air out."""
    areas, middles = poly.areas(fragments.polygon), poly.middles(fragments.polygon)
    needed = np.flatnonzero(fragments.kind == WallKind.NEEDED)
    best = np.full(count, -1)
    if len(needed):
        chosen = needed[_least_disruptive(fragments[needed], cell[needed], areas[needed], take(middles, needed))]
        best[cell[chosen]] = chosen
    rest = np.flatnonzero(best[cell] < 0)
    if len(rest):
        chosen = rest[_shields(fragments[rest], cell[rest], areas[rest], take(middles, rest))]
        best[cell[chosen]] = chosen
    return best


def _least_disruptive(walls: WallParts, cell: Array, areas: Array, middles: Array) -> Array:
    """Of each cell's largest planes, the one that takes in most wall and parts the rest least."""
    weights, (flat, first) = areas * walls.weight + 1e-12, group_rows(cell, walls.flat)
    first = first[ranks_in_groups(cell[first], np.bincount(flat, weights)) < _CANDIDATES]
    candidate, wall = (members := Ragged.grouped(np.arange(len(cell)), cell, 0)).expand(cell[first])
    wall, planes = members.values[wall], take(walls.plane, first[candidate])
    heights = poly.signed_distances(take(middles, wall), planes)
    facing = poly.dot(planes[:, :3], take(walls.plane, wall)[:, :3])
    taken = (facing > _ALIKE) & (np.abs(heights) < walls.leeway[first][candidate] + TOUCH)
    sides = taken, ~taken & (heights > 0), ~taken & (heights <= 0)
    support, ahead, behind = (np.bincount(candidate, weights[wall] * each) for each in sides)
    parted = np.minimum(ahead, behind) / (support + ahead + behind)
    return first[best_of_groups(cell[first], support / (0.05 + parted))]


def _shields(walls: WallParts, cell: Array, areas: Array, middles: Array) -> Array:
    """For each cell, a large wall that stands between the room and the most intruding air."""
    turn, flat = np.unique(cell, return_inverse=True)[1], group_rows(cell, walls.flat)[0]
    intruder = middles[best_of_groups(cell, areas * (walls.kind == WallKind.OTHER))][turn]
    between = np.where(poly.signed_distances(intruder, walls.plane) > 0, 1, 1e-3)
    worth = np.select([walls.kind == WallKind.SOLID, walls.kind == WallKind.FURNITURE], [1, 1e-6], 0)
    worth = worth * (np.bincount(flat, areas)[flat] + 1e-9)
    return best_of_groups(cell, worth * between / (1 + poly.norm(intruder - middles)))


def before_bumps(fragments: WallParts, cell: Array, chosen: Array) -> tuple[Array, Array]:
    """The planes of the chosen walls, drawn back to pass in front of those that face their way within the leeway.

    Also return new weights, by which those bumps count for little.
    """
    planes, leeway = take(fragments.plane, chosen), np.minimum(fragments.leeway, fragments.leeway[chosen][cell])
    alike = poly.dot(fragments.plane[:, :3], take(planes, cell)[:, :3]) > _ALIKE
    rows = np.flatnonzero(alike & (leeway > 0) & (fragments.kind == WallKind.NEEDED))
    low, high = poly.distance_ranges(fragments.polygon, rows, take(planes, cell[rows]))
    near = (low > -leeway[rows]) & (high < leeway[rows])
    rows, low = rows[near], low[near]
    furthest = best_of_groups(cell[rows], -low)
    planes[cell[rows[furthest]], 3] += low[furthest].clip(max=0)
    return planes, fragments.weight * np.where(np.isin(np.arange(len(cell)), rows), _PASSED, 1)


def shared_out(fragments: WallParts, turn: Array, planes: Array, back: Array, front: Array) -> WallParts:
    """Give the fragments to the cells behind and in front of their planes. Those that lie in them are used up."""
    low, high = poly.distance_ranges(fragments.polygon, np.arange(len(turn)), take(planes, turn))
    behind, ahead = (low < -FLUSH) & (back[turn] != NO_CELL), (high > FLUSH) & (front[turn] != NO_CELL)
    both, whole = np.flatnonzero(behind & ahead), np.flatnonzero(behind != ahead)
    polygons = join([fragments.polygon[whole], *poly.split(fragments.polygon[both], take(planes, turn[both]))])
    cells = join([np.where(behind, back[turn], front[turn])[whole], back[turn[both]], front[turn[both]]])
    return fragments.picked(join([whole, both, both]), cell=cells, polygon=polygons)
