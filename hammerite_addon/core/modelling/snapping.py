"""Which plane a brush's face should move onto."""

import numpy as np

from ..arrays import Array
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..graph import Graph
from ..table import Ragged
from ..tolerances import SLIVER, TOUCH
from .picking import rooms_on_line

_FACING = 0.85
"""Within about 30 degrees."""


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
    near = near[rooms.brush[near] != key if only is None else rooms.brush[near] == only]
    walls = rooms.walls[near].values
    walls = walls[(walls.source != key) & (walls.plane[:, :3] @ normal * (1 if solid else -1) > _FACING)]
    face: Polygons = Ragged(corners, np.full(len(triangles), 3))
    sides = poly.edge_planes(face, np.tile(normal, (len(face), 1)))
    if solid:
        # Where a solid reaches a wall, the wall is gone, so look just beside it.
        sides = Ragged(sides.values + np.array([0, 0, 0, 10 * TOUCH]), sides.counts)
    wall, triangle = np.divmod(np.arange(len(walls) * len(face)), len(face))
    if not len(wall):
        return None
    seen, pairs = poly.clip(walls.polygon[wall], sides[triangle])
    if not len(seen) or not (wide := poly.widths(seen) > SLIVER).any():
        return None
    gaps = np.abs((poly.centroids(seen[wide]) - middle) @ normal)
    return walls.plane[wall[pairs[wide][gaps.argmin()]]]
