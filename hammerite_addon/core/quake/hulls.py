"""From the planes of each brush to the convex solid behind them all."""

import numpy as np

from ..arrays.indexing import Array, flags, sum_by
from ..arrays.keys import packed_keys, unpacked_pairs
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.stitch import loose_edges, stitch
from ..geometry.tolerances import TOUCH
from ..problems.limits import FURTHEST_COORDINATE

_SAME_NORMAL = 1 - 1e-10
_SAME_DISTANCE = 1e-4
_THINNEST = 1.1 * TOUCH
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def normals_of(points: Array) -> Array:
    """The outward normal of each side, from its three points. It is zero if they are in a line."""
    return poly.unit(poly.cross(points[:, 0] - points[:, 1], points[:, 2] - points[:, 1]))


def hulls(points: Ragged[Array]) -> tuple[Ragged[Array], Ragged[Ragged[Array]], Array]:
    """Given the three points of each brush's sides, in metres: its vertices, its faces, and the side of each face.

    A face is a ring of indices into its own brush's vertices. A brush that is open, flat or empty has neither.
    """
    normals = normals_of(points.values)
    planes = poly.planes_through(points.values[:, 1], normals)
    sides = Ragged(np.arange(len(planes)), points.counts).where(normals.any(axis=1))
    sides = sides.where(~flags(_repeats(sides, planes, points.values[:, 1]), len(planes))[sides.values])
    # Each side starts as a square larger than any level, and its brush's other planes cut that down.
    squares = _squares(take(planes, sides.values))
    fences = sides[sides.owners]
    fences = fences.where(fences.values != sides.values[fences.owners])
    polygons, rows = poly.clip(squares, Ragged(take(planes, fences.values), fences.counts))
    brush = sides.owners[rows]
    vertices, rings = stitch(polygons, brush, TOUCH / 2)
    kept = (rings.counts > 0) & _sound(vertices, rings, brush, len(points))[brush]
    rings, brush = rings[kept], brush[kept]
    used, corners = np.unique(packed_keys(brush[rings.owners], rings.values), return_inverse=True)
    vertex_brush, vertex = unpacked_pairs(used)
    own = Ragged.grouped(take(vertices, vertex), vertex_brush, len(points))
    rings = Ragged(corners - own.starts[brush[rings.owners]], rings.counts)
    return own, Ragged.grouped(rings, brush, len(points)), sides.values[rows[kept]]


def _repeats(sides: Ragged[Array], planes: Array, anchors: Array) -> Array:
    """The sides that lie on an earlier side of their brush."""
    others = sides[sides.owners]
    earlier, later = others.values, sides.values[others.owners]
    earlier, later = earlier[earlier < later], later[earlier < later]
    parallel = poly.dot(take(planes, earlier)[:, :3], take(planes, later)[:, :3]) > _SAME_NORMAL
    earlier, later = earlier[parallel], later[parallel]
    return later[np.abs(poly.signed_distances(take(anchors, later), take(planes, earlier))) < _SAME_DISTANCE]


def _squares(planes: Array) -> poly.Polygons:
    axes = np.stack(poly.tangents(planes[:, :3]), axis=1)
    corners = (planes[:, :3] * planes[:, 3:])[:, None] + 2 * FURTHEST_COORDINATE * _CORNERS @ axes
    return Ragged(corners.reshape(-1, 3), np.full(len(planes), 4))


def _sound(vertices: Array, rings: Ragged[Array], brush: Array, count: int) -> Array:
    """Whether each brush is closed, and thicker than what counts as touching."""
    holed = flags(brush[rings.owners[loose_edges(rings)]], count)
    faces, brush = rings[rings.counts > 0], brush[rings.counts > 0]
    polygons = Ragged(take(vertices, faces.values), faces.counts)
    areas, middles = poly.area_vectors(polygons), poly.middles(polygons)
    volumes = sum_by(brush, poly.dot(areas, middles - take(middles, brush.searchsorted(brush))), count) / 3
    # A convex body is at least twice as thick as its volume over its area.
    return ~holed & (2 * volumes > sum_by(brush, poly.norm(areas), count) * _THINNEST)
