"""Making fine meshes coarse before the search, so that its time follows their size and not their triangles.

This is vertex clustering with Lindstrom's quadrics. It opens no hole, and needs no mesh to be welded or closed.
"""

import numpy as np

from ..arrays.indexing import Array, best_of_runs, run_heads, sum_by
from ..arrays.keys import mixed
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.tolerances import SAME_PLACE
from ..steps import Steps
from .directions import plane_keys

_GRID, _OFF_ROUND = 0.45, 0.3719
"""The vertices in each cube this wide become one. No side of a cube lies on a round number, as walls do."""
_LARGE_AREA, _LONG_EDGE = 0.06, 1.5
"""A triangle with more than either stays as it is."""
_LARGE_FLAT = 1.0
"""In square metres."""
_FEW = 20_000
"""With fewer small triangles, a level is quick enough as it is."""
_RIM = 0.05 * _GRID
"""A cluster with less than this length of rim or bend is in the middle of its surface."""
_ANCHOR = 0.02
"""How firmly a vertex is held to where it was, beside its triangles' planes."""


def decimated(triangles: Array, vectors: Array) -> Steps[tuple[Array, Array]]:
    """Given (n, 3, 3) triangles and their area vectors. Return fewer, and the row that each came from."""
    areas = poly.norm(vectors)
    small = areas < _LARGE_AREA
    for corner in range(3):
        small &= poly.norm(triangles[:, corner] - triangles[:, corner - 1]) < _LONG_EDGE
    if small.sum() < _FEW:
        return triangles, np.arange(len(triangles))
    rows, large = np.flatnonzero(small), np.flatnonzero(~small)
    points = take(triangles, rows).reshape(-1, 3)
    normals, places = take(vectors, rows) / areas[rows, None], _places(points)
    flat = _flats(points[::3], normals, areas[rows])
    yield 0.15
    # Large triangles keep their corners, so that the seams beside them stay shut, and flat walls their outlines.
    pinned = np.append(_places(triangles[large].reshape(-1, 3)), _rims(places.reshape(-1, 3)[flat > 0], flat[flat > 0]))
    stays = np.isin(places, pinned)
    yield 0.3
    keys = mixed(*np.floor(points / _GRID + _OFF_ROUND).astype(np.int64).T, flat.repeat(3))
    order = keys.argsort()
    cluster = np.empty(len(keys), np.intp)
    cluster[order] = run_heads(keys[order]).cumsum() - 1
    yield 0.45
    members = Ragged(take(points, order), np.bincount(cluster))
    anchors = _anchors(members, cluster.reshape(-1, 3), points.reshape(-1, 3, 3), normals)
    yield 0.6
    extent = bounds(members)
    merged = _on_planes(anchors, cluster, points, normals, areas[rows]).clip(extent[:, :3], extent[:, 3:])
    yield 0.8
    one, two, three = np.where(stays, -1 - np.arange(len(stays)), cluster).reshape(-1, 3).T
    kept = np.flatnonzero((one != two) & (two != three) & (three != one))
    corners = 3 * kept[:, None] + np.arange(3)
    coarse = np.where(stays[corners, None], points[corners], merged[cluster[corners]])
    return join([triangles[large], coarse]), np.append(large, rows[kept])


def _places(points: Array) -> Array:
    return mixed(*np.round(points / (10 * SAME_PLACE)).astype(np.int64).T)


def _flats(points: Array, normals: Array, areas: Array) -> Array:
    """For each triangle, a number above zero for the large flat surface that it is part of, or zero."""
    flat = np.unique(plane_keys(poly.planes_through(points, normals)), return_inverse=True)[1]
    return (flat + 1) * (np.bincount(flat, areas) > _LARGE_FLAT)[flat]


def _rims(places: Array, flat: Array) -> Array:
    """Given those of the corners of triangles, the places at which edges start that no other of their flat has."""
    following = places[:, [1, 2, 0]].ravel()
    edges = mixed(np.minimum(places.ravel(), following), np.maximum(places.ravel(), following), flat.repeat(3))
    order = edges.argsort()
    heads = run_heads(edges[order])
    return places.ravel()[order[heads & np.append(heads[1:], True)[: len(heads)]]]


def _anchors(members: Ragged[Array], clusters: Array, triangles: Array, normals: Array) -> Array:
    """For each cluster, its middle, or where a surface ends or bends, its outermost vertex."""
    # The gradient of the area points out of a rim. A triangle within one cluster adds nothing to it.
    rows = np.flatnonzero((clusters[:, 0] != clusters[:, 1]) | (clusters[:, 1] != clusters[:, 2]))
    opposite = (triangles[rows][:, [2, 0, 1]] - triangles[rows][:, [1, 2, 0]]).reshape(-1, 3)
    outward = sum_by(clusters[rows].ravel(), poly.cross(normals[rows].repeat(3, axis=0), opposite) / 2, len(members))
    outermost = best_of_runs(poly.dot(members.values, take(outward, members.owners)), members.counts)
    return np.where(poly.norm(outward)[:, None] > _RIM, members.values[outermost], poly.middles(members))


def _on_planes(anchors: Array, cluster: Array, points: Array, normals: Array, areas: Array) -> Array:
    """For each cluster, the point near its anchor that is nearest to the planes of its triangles."""
    quadrics, pulls, weighted = np.zeros((len(anchors), 9)), np.zeros((len(anchors), 3)), normals * areas[:, None]
    products = (weighted[:, :, None] * normals[:, None]).reshape(-1, 9)
    for corner in range(3):
        own = cluster[corner::3]
        quadrics += sum_by(own, products, len(anchors))
        pulls += sum_by(
            own, weighted * poly.dot(normals, points[corner::3] - take(anchors, own))[:, None], len(anchors)
        )
    held = _ANCHOR * quadrics[:, ::4].sum(axis=1)[:, None, None] * np.eye(3)
    return anchors + np.linalg.solve(quadrics.reshape(-1, 3, 3) + held, pulls[:, :, None])[:, :, 0]
