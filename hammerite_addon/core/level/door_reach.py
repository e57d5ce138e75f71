"""What a door that names no opening shows by standing there: that apertures are one gate, or a room a doorway."""

from collections.abc import Sequence

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows, matches, sum_by
from ..arrays.table import Table, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.tolerances import PARALLEL, TOUCH
from .entities import Door
from .tables import Portals, Rooms, WallState

STANDS_WITHIN = 0.3
"""A door with no opening's name is in the nearest opening, if that is no more than this many metres away."""
_IN_THE_JAMB = 0.02
"""A door's origin may be this far outside its aperture, as on a hinge."""
_LOOSE_FIT = 1.05
_WIDEST_TUNNEL = 30.0
"""The area of its cross-section, in square metres."""
_HEAD_ON = 0.7


class NearApertures(Table):
    """Pairs of a point and a convex piece of an aperture that it stands in or by."""

    point: Array
    portal: Array
    distance: Array
    beside: Array
    """The part of the distance that is along the wall."""


def door_positions(doors: Sequence[Door]) -> Array:
    return np.array([door.position for door in doors], float).reshape(-1, 3)


def door_sizes(doors: Sequence[Door]) -> Array:
    return np.array([door.size for door in doors], float).reshape(-1, 2)


def near_apertures(portals: Portals, points: Array) -> NearApertures:
    links = portals.links
    point, link = aabb_overlaps(grown(point_boxes(points), STANDS_WITHIN), bounds(links.values.polygon))
    pieces, at = links.values[link], take(points, point)
    depth = polyhedra.depths(poly.edge_planes(pieces.polygon, pieces.plane[:, :3]), np.arange(len(link)), at)
    beside = np.maximum(-depth, 0)
    distance = np.hypot(poly.signed_distances(at, pieces.plane), beside)
    return NearApertures(point, links.owners[link], distance, beside)[distance <= STANDS_WITHIN]


def shut_together(portals: Portals, doors: Sequence[Door], near: NearApertures) -> Array:
    """(n, 2) apertures in one wall between two rooms that one door is across, as when a post divides its gate.

    Its leaves cover both or, if it is a marker with no size, it stands between them.
    """
    nearest = near[best_of_groups(near.point, -near.distance)]
    pair = group_rows(portals.rooms.min(axis=1), portals.rooms.max(axis=1))[0]
    row, other = matches(pair[nearest.portal], pair)
    door, own = nearest.point[row], nearest.portal[row]
    to_own, to_other = (take(portals.center, each) - take(door_positions(doors), door) for each in (own, other))
    normals = take(portals.normal, own)
    in_one_wall = np.abs(poly.dot(normals, take(portals.normal, other))) > PARALLEL
    in_one_wall &= (np.abs(poly.dot(normals, to_other - to_own)) < TOUCH) & (own != other)
    if not in_one_wall.any():
        return np.empty((0, 2), np.intp)

    size = take(door_sizes(doors), door)
    covered = in_one_wall & (poly.norm(to_other) < np.hypot(*size.T) / 2)
    area = portals.area[own] + sum_by(door, portals.area[other] * covered, 0)[door]
    covered &= area <= size.prod(axis=1) * _LOOSE_FIT
    entry, piece = matches(door, near.point)
    both_near = flags(entry[near.portal[piece] == other[entry]], len(door))
    between = both_near & (nearest.beside[row] > _IN_THE_JAMB) & (poly.dot(to_own[:, :2], to_other[:, :2]) < 0)
    tied = in_one_wall & (covered | between)
    # An opening has one name, so a designer who gave two meant two openings.
    named = portals.name != ""
    tied &= named[own] + sum_by(door, named[other] & tied, 0)[door] <= 1
    return np.column_stack([own, other])[tied]


def tunnels(rooms: Rooms, portals: Portals, ends: Array, points: Array, among: Array) -> Array:
    """The rows of the flagged rooms that hold one of these points, and lead from one room straight to another."""
    point, room = aabb_overlaps(point_boxes(points), grown(rooms.box, TOUCH))
    found = []
    for row in np.unique(room[among[room]]).tolist():
        own, end = np.nonzero(ends == row)
        beyond = ends[own, 1 - end]
        far = beyond != beyond[:1]
        if len(np.unique(beyond)) != 2 or np.count_nonzero(portals.name[own] != "") > 1:
            continue
        way = portals.center[own[far]].mean(axis=0) - portals.center[own[~far]].mean(axis=0)
        if _is_tunnel(rooms, row, way) and _holds_any(rooms, row, points[point[room == row]]):
            found.append(row)
    return np.array(found, np.intp)


def _is_tunnel(rooms: Rooms, row: int, way: Array) -> bool:
    """A room has walls round its doorways. A tunnel has next to none across its way."""
    length = float(np.linalg.norm(way))
    if rooms.volume[row] > _WIDEST_TUNNEL * length:
        return False
    walls = rooms.walls.row(row)
    across = (np.abs(walls.plane[:, :3] @ way) > _HEAD_ON * length) & (walls.state <= WallState.COVERED)
    return bool(poly.areas(walls.polygon[across]).sum() < rooms.volume[row] / length / 4)


def _holds_any(rooms: Rooms, row: int, points: Array) -> bool:
    cells = rooms.cells.row(row)
    cell, point = np.indices((len(cells), len(points))).reshape(2, -1)
    return bool((polyhedra.depths(polyhedra.planes_of(cells), cell, take(points, point)) >= -TOUCH).any())
