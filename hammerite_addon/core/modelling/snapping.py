"""Which plane a brush's face should move onto, and straightening planes drawn by hand."""

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import SLIVER, TOUCH
from ..level.graph import Graph
from .picking import WallHit, rooms_on_line, whole_wall
from .projection import surface_axes

_FACING = 0.85
"""Within about 30 degrees."""
_NEARLY_SQUARE = np.radians(2)


def plane_behind(graph: Graph, hit: WallHit) -> Array | None:
    """The plane that the wall which was hit would move onto."""
    pieces = whole_wall(graph, hit)
    triangles, way = pieces.values[poly.fan_triangles(pieces)], 1 if hit.source == hit.brush else -1
    return neighbouring_plane(graph, hit.source, triangles[:, ::way], way * hit.normal)


def neighbouring_plane(
    graph: Graph, key: int, triangles: Array, normal: Array, only: int | None = None
) -> Array | None:
    """The plane of the nearest wall that a face of a brush looks at, or has passed through.

    Air moves onto another room's wall from outside, and a solid onto a room's wall from inside. The face is given as
    (n, 3, 3) triangles and its outward normal. With ``only``, just the rooms of that brush count.
    """
    rooms, solid = graph.rooms, graph.brushes.solid[graph.brushes.key == key].any()
    corners = triangles.reshape(-1, 3)
    middle = corners.mean(axis=0)
    near = rooms_on_line(graph, middle, normal, np.linalg.norm(corners - middle, axis=1).max())
    if only is None:
        front = (rooms.box[near].reshape(-1, 2, 3) * normal).max(axis=1).sum(axis=1)
        near = near[(rooms.brush[near] != key) & ~graph.room_brushes.passage[near] & (front > middle @ normal - TOUCH)]
    else:
        near = near[rooms.brush[near] == only]
    walls = rooms.walls[near].values
    walls = walls[(walls.source != key) & (walls.plane[:, :3] @ normal * (1 if solid else -1) > _FACING)]
    face: Polygons = Ragged(corners, np.full(len(triangles), 3))
    sides = poly.edge_planes(face, np.tile(normal, (len(face), 1)))
    if solid:
        # Where a solid reaches a wall, the wall is gone, so look just beside it.
        sides = Ragged(sides.values + np.array([0, 0, 0, 10 * TOUCH]), sides.counts)
    flatten = np.eye(3) - np.outer(normal, normal)
    shadows = [bounds(Ragged(each.values @ flatten, each.counts)) for each in (walls.polygon, face)]
    wall, triangle = aabb_overlaps(shadows[0], grown(shadows[1], 10 * TOUCH))
    if not len(wall):
        return None
    seen, pairs = poly.clip(walls.polygon[wall], sides[triangle])
    if not len(seen) or not (wide := poly.widths(seen) > SLIVER).any():
        return None
    gaps = np.abs((poly.centroids(seen[wide]) - middle) @ normal)
    return walls.plane[wall[pairs[wide][gaps.argmin()]]]


def plane_on_line(start: Array, end: Array, facing: Array, straighten: bool = True) -> tuple[Array, Array]:
    """A point and the normal of the plane that stands on a line drawn on a surface. It faces the line's left.

    Straightened, a line that nearly follows the surface's own axes does so exactly.
    """
    across, up = surface_axes(facing)
    angle = np.arctan2((end - start) @ up, (end - start) @ across)
    square = round(angle / (np.pi / 2)) * np.pi / 2
    if straighten and abs(square - angle) < _NEARLY_SQUARE:
        angle = square
    return (start + end) / 2, (np.cos(angle) * up - np.sin(angle) * across).round(12)
