"""Finding walls along a line."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from ..geometry import polygons as poly
from ..geometry.boxes import bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.stitch import following, loose_edges, stitch
from ..geometry.tolerances import ON_PLANE, TOUCH
from ..level.graph import Graph
from ..level.tables import Walls, WallState
from ..problems.errors import HammeriteError


@dataclass(frozen=True, eq=False)
class WallHit:
    wall: int
    """A row of ``graph.rooms.walls.values``."""
    room: int
    brush: int
    """The key of the room's air brush."""
    source: int
    """The key of the brush, air or solid, whose face the wall is."""
    point: Array
    normal: Array
    """Out of the room."""
    distance: float


def rooms_on_line(graph: Graph, origin: Array, direction: Array, margin: float = TOUCH) -> Array:
    """The rows of the rooms whose boxes come within about the margin of an endless line."""
    boxes, enters, leaves = graph.rooms.box, [], []
    for axis in range(3):
        sides = boxes[:, axis] - margin, boxes[:, axis + 3] + margin
        crossings = [(side - origin[axis]) / (direction[axis] or 1e-30) for side in sides]
        enters.append(np.minimum(*crossings))
        leaves.append(np.maximum(*crossings))
    return np.flatnonzero(np.max(enters, axis=0) <= np.min(leaves, axis=0))


def line_hits(walls: Walls, rows: Array, origin: Array, direction: Array) -> Array:
    """Where an endless line passes through each of these walls, in lengths of the direction; infinite where it misses.

    There may be one direction for each.
    """
    found = np.full(len(rows), np.inf)
    if not len(rows):
        return found
    planes, boxes = walls.plane.take(rows, axis=0), grown(bounds(walls.polygon[rows]), TOUCH)
    slopes = (planes[:, :3] * direction).sum(axis=1)
    crossing = np.abs(slopes) > 1e-9
    distances = (planes[:, 3] - planes[:, :3] @ origin) / np.where(crossing, slopes, 1)
    points = origin + distances[:, None] * direction
    near = np.flatnonzero(crossing & ((boxes[:, :3] <= points) & (points <= boxes[:, 3:])).all(axis=1))
    if len(near):
        sides = poly.edge_planes(walls.polygon[rows[near]], planes[near, :3])
        near = near[poly.highest(poly.signed_distances(points[near][sides.owners], sides.values), sides) <= ON_PLANE]
        found[near] = distances[near]
    return found


def wall_on_ray(graph: Graph, origin: Array, direction: Array) -> WallHit | None:
    """The first wall of the shell that a ray meets from inside its room. From outside, walls are seen through."""
    origin, direction = np.asarray(origin, float), np.asarray(direction, float) / np.linalg.norm(direction)
    walls, rows = graph.rooms.walls.values, _shown_walls(graph, rooms_on_line(graph, origin, direction))
    rows = rows[walls.plane[rows, :3] @ direction > 0]
    distances = line_hits(walls, rows, origin, direction)
    distances[distances < 0] = np.inf
    if not np.isfinite(distances).any():
        return None
    return _hit(graph, rows[distances.argmin()], origin, direction, distances.min())


def wall_at(graph: Graph, point: Array, normal: Array) -> WallHit:
    """The wall that a point lies on. The normal points out of its room, more or less."""
    length = np.linalg.norm(normal)
    hit = wall_on_ray(graph, point - 5 * TOUCH * np.asarray(normal) / length, normal) if length else None
    if hit is None or hit.distance > 10 * TOUCH:
        raise HammeriteError("There is no wall there")
    return hit


def wall_near(graph: Graph, point: Array, reach: float, axis: int = 2, apertures: bool = False) -> WallHit | None:
    """The nearest wall that is a line on a slice across the axis, and squarely beside a point, on either side.

    The faces at which two rooms abut count on request.
    """
    rooms, walls = graph.rooms, graph.rooms.walls.values
    rows = rooms.walls.expand(rooms_on_line(graph, point, np.eye(3)[axis], reach))[1]
    opening = (walls.state[rows] == WallState.OPENING) & ~graph.room_brushes.passage[rooms.walls.owners[rows]]
    rows = rows[((walls.state[rows] == WallState.SHOWN) | (opening & apertures)) & (abs(walls.plane[rows, axis]) < 0.9)]
    rows = rows[np.abs(walls.plane[rows, :3] @ point - walls.plane[rows, 3]) <= reach]
    normals = poly.unit(walls.plane[rows, :3] * (np.arange(3) != axis))
    distances = line_hits(walls, rows, point, normals)
    if not (np.abs(distances) <= reach).any():
        return None
    # Of two in one place, take that of the room which the point is in.
    nearest = (np.abs(distances) + TOUCH * (distances < 0)).argmin()
    return _hit(graph, rows[nearest], point, normals[nearest], distances[nearest])


def _shown_walls(graph: Graph, rooms: Array) -> Array:
    rows = graph.rooms.walls.expand(rooms)[1]
    return rows[graph.rooms.walls.values.state[rows] == WallState.SHOWN]


def _hit(graph: Graph, wall: int, origin: Array, direction: Array, distance: float) -> WallHit:
    walls, room = graph.rooms.walls.values, graph.rooms.walls.owners[wall]
    keys = int(graph.rooms.id[room]), int(graph.rooms.brush[room]), int(walls.source[wall])
    return WallHit(int(wall), *keys, origin + distance * direction, walls.plane[wall, :3], float(distance))


def whole_wall(graph: Graph, hit: WallHit) -> Polygons:
    """All the pieces that the carve made of the wall that was hit, its openings filled in."""
    walls, rows = graph.rooms.walls.values, graph.rooms.walls.expand(graph.rooms.walls.owners[[hit.wall]])[1]
    rows = rows[walls.source[rows] == hit.source]
    return walls.polygon[rows[np.abs(walls.plane[rows] - walls.plane[hit.wall]).max(axis=1) < TOUCH]]


def wall_outline(graph: Graph, hit: WallHit) -> Array:
    """The (n, 2, 3) edges round those pieces."""
    pieces = whole_wall(graph, hit)
    vertices, rings = stitch(pieces, np.zeros(len(pieces), np.intp), TOUCH)
    return vertices[np.column_stack([rings.values, following(rings)])[loose_edges(rings)]]
