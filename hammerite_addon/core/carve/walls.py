"""Deciding which parts of each room's boundary are kept, and which of those the shell shows."""

import secrets

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, among, find, flags
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, along_normals, bounds
from ..geometry.coplanar import cover
from ..geometry.overlay import UNCOVERED, overlay, prisms
from ..geometry.polygons import Polygons
from ..geometry.tolerances import FACING, PARALLEL, SAME_PLACE, SLIVER, TOUCH, WELD
from ..level.parts import Parts
from ..level.tables import Portals, WallState
from ..steps import Steps
from .neighbours import Vicinity, couples, near_pairs
from .portals import Edit

_OVERLAPS_OF_INFLUENCE = 3


class _Pieces(Table):
    """Of walls, in the order of those."""

    wall: RowNumbers
    state: Array
    polygon: Polygons


def finish_walls(edit: Edit, portals: Portals, wanted: Mask, sky_materials: Mask) -> Steps[Parts]:
    """The wanted parts, with their final walls."""
    level = edit.after
    near = Vicinity.of(level, edit.fresh, _overlapping(level.parts, portals, wanted), wanted)
    parts, pairs, walls = near.parts, near.pairs, near.parts.walls.values
    pieces = _Pieces(np.arange(len(walls)), walls.state, walls.polygon)
    own = (among(portals.rooms, parts.room).any(axis=1) & portals.aperture).nonzero()[0]
    if len(own):
        pieces = _restated(pieces, WallState.OPENING, _openings(edit, near, portals, own))
    yield 0.4

    if len(pairs):
        # Only these can change from here on.
        shared = flags(pairs[:, 0], len(parts))[parts.walls.owners[pieces.wall]]
        inner = _without_overlaps(pieces[shared], near, portals, edit.priority[near.room])
        pieces = join([pieces[~shared], inner])
        pieces = pieces[pieces.wall.argsort(kind="stable")]
        yield 0.9

    counts, owner = np.bincount(pieces.wall, minlength=len(walls)), parts.walls.owners[pieces.wall]
    final = walls.picked(
        pieces.wall if len(pieces) > len(walls) else slice(None), polygon=pieces.polygon, state=pieces.state
    )
    sky = (sky_materials[final.material] & (pieces.state <= WallState.COVERED)).nonzero()[0]
    return parts.having(
        open_to_sky=flags(owner[sky[poly.widths(pieces.polygon[sky]) > SLIVER]], len(parts)),
        revision=np.full(len(parts), secrets.randbits(62), np.int64),
        walls=Ragged(final, np.bincount(owner, minlength=len(parts))),
        pieces=Ragged(counts, parts.walls.counts),
        uncut=Ragged(walls.polygon, parts.walls.counts).where(counts > 1),
    )[wanted[near.rows]]


def _overlapping(parts: Parts, portals: Portals, wanted: Mask) -> RowNumbers:
    """Each pair of near parts whose rooms overlap, both ways round, as far out as can bear on the wanted ones."""
    ids = portals.rooms[~portals.aperture]
    eligible, reached, pairs = among(parts.room, ids), wanted, np.empty((0, 2), np.intp)
    for _ in range(_OVERLAPS_OF_INFLUENCE if (wanted & eligible).any() else 0):
        pairs = near_pairs(parts, reached & eligible, eligible, WELD)
        pairs = pairs[among(couples(parts.room[pairs]), couples(ids))]
        if reached[pairs].all():
            break
        reached = reached | flags(pairs, len(parts))
    # In an order that the rows' own order has no part in, so that the same level is always cut the same way.
    return pairs[np.lexsort((*parts.key[pairs].T, *parts.room[pairs].T))]


def _restated(pieces: _Pieces, state: WallState, overlaid: tuple[Polygons, RowNumbers, Array]) -> _Pieces:
    polygons, origin, best = overlaid
    return _Pieces(pieces.wall[origin], np.where(best == UNCOVERED, pieces.state[origin], np.int8(state)), polygons)


def _openings(edit: Edit, near: Vicinity, portals: Portals, rows: RowNumbers) -> tuple[Polygons, RowNumbers, Array]:
    """The walls, overlaid with the pieces of the listed apertures on both of their sides."""
    level, parts, walls = edit.after, near.parts, near.parts.walls.values
    rows = rows[portals.id[rows].argsort(kind="stable")]
    listed = portals.links[rows]
    links, rooms = listed.values, find(level.rooms.id, portals.rooms[rows])[listed.owners]
    place = np.full(len(level.parts), -1)
    place[near.rows] = np.arange(len(parts))
    part = place[level.parts_at(rooms, links.cells)]
    side, link = (part.T >= 0).nonzero()
    part = part[link, side]
    cell = parts.cells.starts[part] + links.cells[link, side] - near.first_cell[part]

    wall_cells = parts.cells.starts[parts.walls.owners] + walls.cell
    piece, wall = Ragged(wall_cells, np.bincount(wall_cells, minlength=parts.cells.counts.sum())).expand(cell)
    planes, outward = take(walls.plane, wall), take(links.plane, link) * (1 - 2 * side)[:, None]
    own = (poly.dot(planes[:, :3], take(outward, piece)[:, :3]) > -FACING).nonzero()[0]
    piece, wall = piece[own], wall[own]
    low, high = poly.distance_ranges(links.polygon, link[piece], take(planes, own))
    on = np.maximum(-low, high) <= np.where(side[piece], 1.01 * TOUCH, TOUCH / 2)
    return cover(walls.polygon, wall[on], links.polygon, links.plane, link[piece[on]], np.zeros(on.sum(), np.int64))


def _without_overlaps(pieces: _Pieces, near: Vicinity, portals: Portals, priority: Array) -> _Pieces:
    """Remove what lies inside another room, and cover what a bigger room has too."""
    pairs = near.pairs
    pieces = _restated(pieces, WallState.INSIDE, _insides(pieces, near))
    # Touching is not transitive: a wall may touch one that has been opened, yet just miss the room beyond.
    # Between two rooms that abut, the opened wall may lead into the very room whose wall this is.
    abut = among(couples(near.parts.room[pairs]), couples(portals.rooms[portals.aperture]))
    removed = _twins(pieces, near, pairs, pieces.state != WallState.SHOWN, (pieces.state == WallState.OPENING, abut))
    pieces = _restated(pieces, WallState.INSIDE, removed)
    smaller = pairs[priority[pairs[:, 0]] < priority[pairs[:, 1]]]
    return _restated(pieces, WallState.COVERED, _twins(pieces, near, smaller, pieces.state == WallState.SHOWN))


def _shown(pieces: _Pieces, near: Vicinity) -> tuple[RowNumbers, RowNumbers, Array]:
    """The pieces that still show, with the part and the plane of each."""
    rows = (pieces.state == WallState.SHOWN).nonzero()[0]
    return rows, near.parts.walls.owners[pieces.wall[rows]], take(near.parts.walls.values.plane, pieces.wall[rows])


def _insides(pieces: _Pieces, near: Vicinity) -> tuple[Polygons, RowNumbers, Array]:
    """The pieces, overlaid with the cells of the rooms that overlap theirs."""
    (rows, part, planes), others = _shown(pieces, near), near.parts.cells[near.pairs[:, 1]]
    boxes = (
        along_normals(bounds(pieces.polygon, rows), planes, WELD, SAME_PLACE),
        bounds(polyhedra.corners(others.values)),
    )
    piece, cell = aabb_overlaps(*boxes, part, near.pairs[others.owners, 0])
    regions = polyhedra.planes_of(others.values)[cell]
    # A wall that lies along a cell's face is inside only if the air just behind the wall is.
    along = poly.dot(regions.values[:, :3], take(planes, piece.repeat(regions.counts))[:, :3])
    regions.values[:, 3] -= np.where(np.abs(along) > PARALLEL, along * TOUCH, 0)
    return overlay(pieces.polygon, rows[piece], regions, np.zeros(len(piece), np.int64))


def _twins(
    pieces: _Pieces, near: Vicinity, pairs: RowNumbers, chosen: Mask, unless: tuple[Mask, Mask] | None = None
) -> tuple[Polygons, RowNumbers, Array]:
    """The pieces of each pair's first part, overlaid with the chosen ones that the second has in the same place.

    ``unless`` flags pieces and pairs: such a piece does not count for such a pair.
    """
    rows, part, planes = _shown(pieces, near)
    walls, twin = near.parts.walls, chosen.nonzero()[0]
    by_part = Ragged(twin, np.bincount(walls.owners[pieces.wall[twin]], minlength=len(walls)))[pairs[:, 1]]
    if unless:
        by_part = by_part.where(~(unless[0][by_part.values] & unless[1][by_part.owners]))
    boxes = (
        along_normals(bounds(pieces.polygon, rows), planes, WELD, SAME_PLACE),
        bounds(pieces.polygon, by_part.values),
    )
    piece, twin = aabb_overlaps(*boxes, part, pairs[by_part.owners, 0])
    twin = by_part.values[twin]
    twin_planes = take(walls.values.plane, pieces.wall[twin])
    level = poly.dot(take(planes, piece)[:, :3], twin_planes[:, :3]) > PARALLEL
    regions = prisms(pieces.polygon[twin[level]], take(twin_planes, level), TOUCH)
    return overlay(pieces.polygon, rows[piece[level]], regions, np.zeros(len(regions), np.int64))
