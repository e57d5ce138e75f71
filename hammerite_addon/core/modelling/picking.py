"""Finding walls along a line."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import polygons as poly
from ..geometry.boxes import grown
from ..geometry.polygons import ON_PLANE, Polygons
from ..graph import Graph
from ..tables import WallState
from ..tolerances import TOUCH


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
    sides = (grown(graph.rooms.box, margin).reshape(-1, 2, 3) - origin) / np.where(direction == 0, 1e-30, direction)
    return np.flatnonzero(sides.min(axis=1).max(axis=1) <= sides.max(axis=1).min(axis=1))


def line_hits(polygons: Polygons, planes: Array, origin: Array, direction: Array) -> Array:
    """Where an endless line passes through each polygon, in lengths of the direction; infinite where it misses."""
    if not len(polygons):
        return np.empty(0)
    slopes = planes[:, :3] @ direction
    crossing = np.abs(slopes) > 1e-9
    distances = (planes[:, 3] - planes[:, :3] @ origin) / np.where(crossing, slopes, 1)
    sides = poly.edge_planes(polygons, planes[:, :3])
    beside = poly.heights(origin + distances[sides.owners, None] * direction, sides.values)
    return np.where(crossing & (poly.highest(beside, sides) <= ON_PLANE), distances, np.inf)


def ray_hits(polygons: Polygons, planes: Array, origin: Array, direction: Array) -> Array:
    distances = line_hits(polygons, planes, origin, direction)
    return np.where(distances >= 0, distances, np.inf)


def wall_on_ray(graph: Graph, origin: Array, direction: Array) -> WallHit | None:
    """The first wall of the shell that a ray meets from inside its room. From outside, walls are seen through."""
    origin, direction = np.asarray(origin, float), np.asarray(direction, float) / np.linalg.norm(direction)
    walls = graph.rooms.walls.values
    rows = graph.rooms.walls.expand(rooms_on_line(graph, origin, direction))[1]
    rows = rows[(walls.state[rows] == WallState.SHOWN) & (walls.plane[rows, :3] @ direction > 0)]
    distances = ray_hits(walls.polygon[rows], walls.plane[rows], origin, direction)
    if not np.isfinite(distances).any():
        return None
    wall, distance = int(rows[distances.argmin()]), float(distances.min())
    room = graph.rooms.walls.owners[wall]
    keys = int(graph.rooms.id[room]), int(graph.rooms.brush[room]), int(walls.source[wall])
    return WallHit(wall, *keys, origin + distance * direction, walls.plane[wall, :3], distance)


def whole_wall(graph: Graph, hit: WallHit) -> Polygons:
    """All the pieces that the carve made of the wall that was hit."""
    walls = graph.rooms.walls.row(graph.rooms.walls.owners[hit.wall])
    same = np.abs(walls.plane - graph.rooms.walls.values.plane[hit.wall]).max(axis=1) < TOUCH
    return walls.polygon[same & (walls.source == hit.source) & (walls.state == WallState.SHOWN)]
