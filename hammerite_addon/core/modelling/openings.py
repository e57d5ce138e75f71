"""The brush that pierces a partition, and abuts the rooms on both sides exactly."""

import numpy as np

from ..arrays import Array
from ..geometry import polygons as poly
from ..geometry.overlay import UNCOVERED, overlay
from ..geometry.polygons import Polygons
from ..table import Ragged
from ..tolerances import SLIVER, TOUCH
from .partitions import ACROSS, THROUGH, UP, Partition, Side
from .shapes import Outline, prism_faces

_FLAT = np.array([1.0, 0.0, 1.0])
_TOWARDS_ROOM = np.array([0.0, -1.0, 0.0])
_SAME_PLANE = TOUCH / 4


def placed(partition: Partition, outline: Outline | Array, on_floor: bool) -> Array:
    """An outline centred on the frame's origin, then slid and shrunk until it has a room on both sides."""
    points = np.array(outline, float)
    for column, axis in enumerate((ACROSS, UP)):
        (low, high), size = partition.extent(axis), np.ptp(points[:, column])
        fitting = min(size, high - low)
        start = low if axis == UP and on_floor else np.clip(-fitting / 2, low, high - fitting)
        points[:, column] = start + (points[:, column] - points[:, column].min()) * fitting / size
    return points


def hull(points: Array) -> Array:
    """The convex outline round (n, 2) points, anticlockwise, without corners that only rounding made."""
    ring = sorted(map(tuple, points.tolist()))
    halves = []
    for ordered in (ring, ring[::-1]):
        half: list[tuple[float, ...]] = []
        for point in ordered:
            while len(half) > 1 and _bulge(half[-2], half[-1], point) <= 0:
                half.pop()
            half.append(point)
        halves += half[:-1]
    for corner in halves.copy():
        at = halves.index(corner)
        if _bulge(halves[at - 1], corner, halves[(at + 1) % len(halves)]) < _SAME_PLANE:
            del halves[at]
    return np.array(halves).reshape(-1, 2)


def _bulge(before: tuple[float, ...], corner: tuple[float, ...], after: tuple[float, ...]) -> float:
    """How far a corner stands out from the line between its neighbours."""
    x, y = after[0] - before[0], after[1] - before[1]
    return float(((corner[0] - before[0]) * y - (corner[1] - before[1]) * x) / (np.hypot(x, y) or 1))


def pierce(partition: Partition, outline: Array, depth: float) -> tuple[Array, list[list[int]]]:
    """World vertices and faces: one prism or, where a side is not flat, one for each stretch that is.

    The depth counts only where no room lies behind. Vertices come in pairs, near and far.
    """
    pieces: Polygons = Ragged(np.insert(outline, THROUGH, 0, axis=1), np.array([len(outline)]))
    pieces, _, near = _stretches(pieces, partition.near)
    far = np.tile([0.0, 1.0, 0.0, depth], (len(pieces), 1))
    if partition.far:
        pieces, rows, far = _stretches(pieces, partition.far)
        near = near[rows]
    # Leave out where the two sides meet or cross: the rooms are joined there already.
    thin = (far / far[:, [THROUGH]] - near / near[:, [THROUGH]]) - np.array([0, 0, 0, 2 * TOUCH])
    pieces, rows = poly.clip(pieces, Ragged(thin, np.ones(len(pieces), np.intp)))
    if not len(pieces):
        return np.empty((0, 3)), []
    wide = poly.widths(pieces) > SLIVER
    pieces, rows = pieces[wide], rows[wide]
    vertices = pieces.values.repeat(2, axis=0)
    planes = np.stack([near[rows], far[rows]], axis=1)[pieces.owners].reshape(-1, 4)
    vertices[:, THROUGH] = -poly.heights(vertices, planes) / planes[:, THROUGH]
    rings = zip(pieces.counts.tolist(), pieces.starts.tolist(), strict=True)
    return partition.frame.world(vertices), [face for count, start in rings for face in prism_faces(count, 2 * start)]


def _stretches(pieces: Polygons, side: Side) -> tuple[Polygons, Array, Array]:
    """Cut flat pieces where the side bends or steps. Return the parts, their pieces, and the side's plane at each."""
    walls = side.walls
    low, high = poly.height_ranges(walls.polygon, np.arange(len(walls)), np.tile(side.plane, (len(walls), 1)))
    walls = walls[np.maximum(-low, high) > _SAME_PLANE]
    if not len(walls):
        return pieces, np.arange(len(pieces)), np.tile(side.plane, (len(pieces), 1))
    # Of two walls in line, the one deeper in the partition is its surface.
    walls = walls[(poly.middles(walls.polygon) @ -side.plane[:3]).argsort()]
    shadows = poly.reverse(Ragged(walls.polygon.values * _FLAT, walls.polygon.counts), side.plane[THROUGH] > 0)
    regions = poly.edge_planes(shadows, np.tile(_TOWARDS_ROOM, (len(walls), 1)))
    piece, wall = np.divmod(np.arange(len(pieces) * len(walls)), len(walls))
    parts, rows, ranks = overlay(pieces, piece, regions[wall], wall)
    return parts, rows, np.vstack([walls.plane, side.plane])[np.where(ranks == UNCOVERED, -1, ranks)]
