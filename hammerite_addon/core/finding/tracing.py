"""Brushes for the rooms between solids, which follow the walls exactly, but only where they have to.

A brush starts as its room's box, and is cut along the room's own walls. Solids will fill it again, so their walls
matter only where other air lies beyond them.
"""

from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, flags, group_rows, ranks_in_groups, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, along_normals, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import PARALLEL, TOUCH
from ..steps import Steps
from .boundary import Boundary, RoomAir
from .directions import plane_keys
from .looks import Origin, material_of
from .space import NO_CELL, UNCUT, CellFaces, Space
from .splitting import Splitter
from .surfaces import Skins, commonest

_FLUSH = 0.3 * TOUCH
_CANDIDATES = 8
_ALIKE = 0.7
_CRUMB = 5.0
"""In cubic metres: a smaller part of a brush is dropped if it is cut off from the rest."""


class _Kind(IntEnum):
    NEEDED = 0
    SOLID = 1
    OTHER = 2
    """A wall of other air, which the brush must keep out of."""


class _Fragments(Table):
    """The parts of walls that pass through the cells of brushes."""

    cell: Array
    kind: Array
    flat: Array
    """The same for those that lie in one plane."""
    plane: Array
    polygon: Polygons


def trace_rooms(air: RoomAir, boundary: Boundary) -> Steps[Skins]:
    splitter, fragments = Splitter(Space.of_boxes(air.boxes)), _first_fragments(boundary, air.boxes)
    kept, total = np.ones(len(splitter), bool), max(len(fragments), 1)
    while True:
        holds = np.zeros((len(_Kind), len(splitter)), bool)
        holds[fragments.kind, fragments.cell] = True
        unsettled = holds[_Kind.NEEDED] | (holds[_Kind.OTHER] & holds[_Kind.SOLID])
        if not len(fragments := fragments[(unsettled & kept)[fragments.cell]]):
            break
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
        kept, ahead = np.append(kept, np.zeros(cut.sum(), bool)), front[front != NO_CELL]
        kept[ahead] = flags(fragments.cell[fragments.kind != _Kind.OTHER], len(kept))[ahead]
    space = splitter.space()
    kept = _without_crumbs(space, splitter.parents, kept)
    brushes = space.only(kept, UNCUT)
    skin = brushes.faces[brushes.is_wall]
    room = splitter.parents[kept][skin.cells[:, 0]]
    return Skins(skin.polygon, skin.plane, _materials(skin, room, boundary), room, np.arange(len(air.boxes)))


def _first_fragments(boundary: Boundary, boxes: Array) -> _Fragments:
    """Each room's own walls, and those of other air in its box."""
    cell, wall = aabb_overlaps(boxes, bounds(boundary.face.polygon))
    other, own = boundary.room[wall] != cell, np.flatnonzero(boundary.room >= 0)
    cell, walls = np.append(boundary.room[own], cell[other]), boundary[np.append(own, wall[other])]
    kind = np.select([walls.room != cell, walls.origin == Origin.SOLID], [_Kind.OTHER, _Kind.SOLID], _Kind.NEEDED)
    polygons, rows = poly.clip(walls.face.polygon, polyhedra.planes_of(polyhedra.from_boxes(boxes, 0))[cell])
    extent, boxes = bounds(polygons), boxes[cell[rows]]
    inside = ((extent[:, 3:] > boxes[:, :3] + _FLUSH) & (extent[:, :3] < boxes[:, 3:] - _FLUSH)).all(axis=1)
    return _Fragments(cell[rows], kind[rows], walls.flat[rows], walls.face.plane[rows], polygons)[inside]


def _best_walls(fragments: _Fragments, cell: Array, count: int) -> Array:
    """For each cell, the fragment to cut along: one that has to be followed, or else one that keeps other air out."""
    areas, middles = poly.areas(fragments.polygon), poly.middles(fragments.polygon)
    needed = np.flatnonzero(fragments.kind == _Kind.NEEDED)
    best = np.full(count, -1)
    if len(needed):
        chosen = needed[_least_disruptive(fragments[needed], cell[needed], areas[needed], take(middles, needed))]
        best[cell[chosen]] = chosen
    rest = np.flatnonzero(best[cell] < 0)
    if len(rest):
        chosen = rest[_shields(fragments[rest], cell[rest], areas[rest], take(middles, rest))]
        best[cell[chosen]] = chosen
    return best


def _least_disruptive(walls: _Fragments, cell: Array, areas: Array, middles: Array) -> Array:
    """Of each cell's largest planes, the one that takes in most wall and parts the rest least."""
    weights, (flat, first) = areas + 1e-12, group_rows(cell, walls.flat)
    first = first[ranks_in_groups(cell[first], np.bincount(flat, weights)) < _CANDIDATES]
    candidate, wall = (members := Ragged.grouped(np.arange(len(cell)), cell, 0)).expand(cell[first])
    wall, planes = members.values[wall], take(walls.plane, first[candidate])
    heights = poly.signed_distances(take(middles, wall), planes)
    taken = (poly.dot(planes[:, :3], take(walls.plane, wall)[:, :3]) > _ALIKE) & (np.abs(heights) < TOUCH)
    sides = taken, ~taken & (heights > 0), ~taken & (heights <= 0)
    support, ahead, behind = (np.bincount(candidate, weights[wall] * each) for each in sides)
    parted = np.minimum(ahead, behind) / (support + ahead + behind)
    return first[best_of_groups(cell[first], support / (0.05 + parted))]


def _shields(walls: _Fragments, cell: Array, areas: Array, middles: Array) -> Array:
    """For each cell, a large wall that stands between the room and the most intruding air."""
    turn, flat = np.unique(cell, return_inverse=True)[1], group_rows(cell, walls.flat)[0]
    intruder = middles[best_of_groups(cell, areas * (walls.kind == _Kind.OTHER))][turn]
    between = np.where(poly.signed_distances(intruder, walls.plane) > 0, 1, 1e-3)
    worth = (walls.kind == _Kind.SOLID) * (np.bincount(flat, areas)[flat] + 1e-9)
    return best_of_groups(cell, worth * between / (1 + poly.norm(intruder - middles)))


def _shared_out(fragments: _Fragments, turn: Array, planes: Array, back: Array, front: Array) -> _Fragments:
    """Give the fragments to the cells behind and in front of their planes. Those that lie in them are used up."""
    low, high = poly.distance_ranges(fragments.polygon, np.arange(len(turn)), take(planes, turn))
    behind, ahead = (low < -_FLUSH) & (back[turn] != NO_CELL), (high > _FLUSH) & (front[turn] != NO_CELL)
    both, whole = np.flatnonzero(behind & ahead), np.flatnonzero(behind != ahead)
    polygons = join([fragments.polygon[whole], *poly.split(fragments.polygon[both], take(planes, turn[both]))])
    cells = join([np.where(behind, back[turn], front[turn])[whole], back[turn[both]], front[turn[both]]])
    return fragments.picked(join([whole, both, both]), cell=cells, polygon=polygons)


def _without_crumbs(space: Space, room: Array, kept: Array) -> Array:
    """Of the cells of all brushes, those that are still kept."""
    # A hairline between two cells parts nothing.
    hair = polyhedra.thicknesses(space.cells)[0] < TOUCH
    ends, wide = space.faces.cells, poly.widths(space.faces.polygon) > 2 * TOUCH
    held, thin = (np.append(each, False)[ends] for each in (kept, hair))
    links, beside = ends[wide & held.all(axis=1)], np.flatnonzero(wide & (held & thin[:, ::-1]).any(axis=1))
    cell, boxes = ends[beside, held[beside].argmax(axis=1)], bounds(space.faces.polygon, beside)
    inner = along_normals(boxes, space.faces.plane[beside], 3 * TOUCH, 2 * TOUCH)
    one, other = aabb_overlaps(inner, boxes, room[cell], room[cell])
    part = components(len(room), np.append(links[:, 0], cell[one]), np.append(links[:, 1], cell[other]))
    volumes = space.volumes * kept
    return kept & (sum_by(part, volumes, 0)[part] >= np.minimum(_CRUMB, sum_by(room, volumes, 0) / 2)[room])


def _materials(skin: CellFaces, room: Array, boundary: Boundary) -> Array:
    """For each face, the material that covers most of its plane. Solids bring their own, so give none of theirs."""
    walls = boundary[(boundary.room >= 0) & boundary.is_wall & (boundary.origin != Origin.SOLID)]
    flat = group_rows(room, plane_keys(skin.plane))[0]
    face, wall = aabb_overlaps(bounds(skin.polygon), grown(bounds(walls.face.polygon), TOUCH), room, walls.room)
    planes = take(skin.plane, face)
    on = np.abs(poly.signed_distances(take(poly.middles(walls.face.polygon), wall), planes)) < TOUCH
    on &= poly.dot(planes[:, :3], take(walls.face.plane, wall)[:, :3]) > PARALLEL
    once = group_rows(flat[face[on]], wall[on])[1]
    plane, wall = flat[face[on]][once], wall[on][once]
    return commonest(plane, material_of(walls.face.tag[wall]), walls.area[wall], len(flat))[flat].clip(0)
