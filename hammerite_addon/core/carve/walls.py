"""Deciding which parts of each room's boundary are kept, and which of those the shell shows."""

import numpy as np

from ..arrays.indexing import Array, find, flags, owners_of
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.overlay import UNCOVERED, overlay, prisms
from ..geometry.tolerances import PARALLEL, SLIVER, TOUCH
from ..level.graph import priorities
from ..level.tables import Portals, Rooms, Walls, WallState

OVERLAPS_OF_INFLUENCE = 3
_REMOVALS = np.array([WallState.OPENING, WallState.INSIDE], np.int8)
"""In order of rank."""


def finish_walls(rooms: Rooms, portals: Portals, wanted: Array, sky_materials: Array) -> Rooms:
    """Return the wanted rooms with their final walls, given rooms whose walls are whole boundaries.

    The rooms must include all that are within ``OVERLAPS_OF_INFLUENCE`` overlaps of a wanted one.
    """
    ends = find(rooms.id, portals.rooms)
    overlapping = ends[~portals.aperture & (ends >= 0).all(axis=1)]
    overlapping = np.concatenate([overlapping, overlapping[:, ::-1]])
    # Pairs in an order that the rows' own order has no part in, so that the same level is always cut the same way.
    overlapping = overlapping[np.lexsort(rooms.id[overlapping].T[::-1])]
    needed = wanted
    for _ in range(OVERLAPS_OF_INFLUENCE - 1):
        needed = needed | flags(overlapping[needed[overlapping[:, 0]], 1], len(rooms))
    walls = rooms.walls if needed.all() else rooms.walls.where(needed[rooms.walls.owners])

    boxes = grown(bounds(walls.values.polygon), 1.5 * TOUCH)
    cutters = _openings(walls, boxes, portals, ends), _insides(walls, boxes, rooms, overlapping)
    ranks = owners_of(np.array([len(targets) for targets, _ in cutters]))
    walls = _restate(walls, join([each[0] for each in cutters]), join([each[1] for each in cutters]), ranks, _REMOVALS)

    # Touching is not transitive: a wall may touch one that has been opened, yet just miss the room beyond.
    # Between two rooms that abut, the opened wall may lead into the very room whose wall this is.
    apertures = np.concatenate([ends[portals.aperture], ends[portals.aperture, ::-1]])
    abut = np.isin(packed_keys(*overlapping.T), packed_keys(*apertures.T))
    walls = _restate_twins(walls, overlapping[~abut], walls.values.state != WallState.SHOWN, WallState.INSIDE)
    walls = _restate_twins(walls, overlapping[abut], walls.values.state == WallState.INSIDE, WallState.INSIDE)
    priority = priorities(rooms)[overlapping]
    smaller = overlapping[priority[:, 0] < priority[:, 1]]
    walls = _restate_twins(walls, smaller, walls.values.state == WallState.SHOWN, WallState.COVERED)

    sky = np.flatnonzero(sky_materials[walls.values.material] & (walls.values.state <= WallState.COVERED))
    sky = sky[poly.widths(walls.values.polygon[sky]) > SLIVER]
    return rooms.having(walls=walls, open_to_sky=flags(walls.owners[sky], len(rooms)))[wanted]


def _restate(
    walls: Ragged[Walls], targets: Array, regions: Ragged[Array], ranks: Array, states: Array
) -> Ragged[Walls]:
    """Cut the walls along the regions, and give what each covers the state of its rank."""
    old = walls.values
    pieces, origin, best = overlay(old.polygon, targets, regions, ranks)
    new = old.having(polygon=np.arange(len(old)))[origin]
    state = np.where(best == UNCOVERED, new.state, states.take(best, mode="clip"))
    return Ragged(new.having(polygon=pieces, state=state), np.bincount(walls.owners[origin], minlength=len(walls)))


def _openings(walls: Ragged[Walls], boxes: Array, portals: Portals, ends: Array) -> tuple[Array, Ragged[Array]]:
    """Each piece of an aperture, as a region over the walls on both of its sides."""
    portal, side = np.nonzero((ends >= 0) & portals.aperture[:, None])
    order = np.lexsort((portals.id[portal], side))
    listed, link = portals.links.expand(portal[order])
    room, side = ends[portal, side][order][listed], side[order][listed]
    links = portals.links.values[link]
    wall, piece = aabb_overlaps(boxes, bounds(links.polygon), walls.owners, room)
    planes = take(walls.values.plane, wall)
    outward = poly.dot(planes[:, :3], take(links.plane, piece)[:, :3]) * (1 - 2 * side[piece])
    own = (outward > 0.8) & (walls.values.cell[wall] == links.cells[piece, side[piece]])
    wall, piece = wall[own], piece[own]
    low, high = poly.distance_ranges(links.polygon, piece, take(planes, own))
    on = np.maximum(-low, high) <= np.where(side[piece], 1.01 * TOUCH, TOUCH / 2)
    return wall[on], poly.edge_planes(links.polygon, links.plane[:, :3])[piece[on]]


def _insides(walls: Ragged[Walls], boxes: Array, rooms: Rooms, pairs: Array) -> tuple[Array, Ragged[Array]]:
    """The cells of overlapping rooms, as regions over the walls that may pass through them."""
    pairs = pairs[walls.counts[pairs[:, 0]] > 0]
    listed, cell = rooms.cells.expand(pairs[:, 1])
    cells = rooms.cells.values
    cell_boxes = bounds(polyhedra.corners(cells))[cell] if len(cell) else np.empty((0, 6))
    wall, found = aabb_overlaps(boxes, cell_boxes, walls.owners, pairs[listed, 0])
    regions = polyhedra.planes_of(cells)[cell[found]]
    # A wall that lies along a cell's face is inside only if the air just behind the wall is.
    along = poly.dot(regions.values[:, :3], take(walls.values.plane, wall.repeat(regions.counts))[:, :3])
    regions.values[:, 3] -= np.where(np.abs(along) > PARALLEL, along * TOUCH, 0)
    return wall, regions


def _restate_twins(walls: Ragged[Walls], pairs: Array, chosen: Array, state: WallState) -> Ragged[Walls]:
    """Give the state to shown walls of each pair's first room where the second has a chosen wall too."""
    if not len(pairs):
        return walls
    listed, twin = walls.expand(pairs[:, 1])
    listed, twin = listed[chosen[twin]], twin[chosen[twin]]
    own = np.flatnonzero((walls.values.state == WallState.SHOWN) & flags(pairs[:, 0], len(walls))[walls.owners])
    polygons, planes = walls.values.polygon, walls.values.plane
    boxes = grown(bounds(polygons[own]), TOUCH), bounds(polygons[twin])
    wall, found = aabb_overlaps(*boxes, walls.owners[own], pairs[listed, 0])
    wall, twin = own[wall], twin[found]
    level = poly.dot(take(planes, wall)[:, :3], take(planes, twin)[:, :3]) > PARALLEL
    wall, twin = wall[level], twin[level]
    regions = prisms(polygons[twin], take(planes, twin), TOUCH)
    return _restate(walls, wall, regions, np.zeros_like(wall), np.array([state], np.int8))
