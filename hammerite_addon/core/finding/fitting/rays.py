"""Short rays through loose triangles."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups
from ...arrays.table import join, take
from ...geometry import polygons as poly
from ...geometry.boxes import aabb_overlaps
from ...geometry.tolerances import ROUNDING, TOUCH

_PAIRS_AT_ONCE = 200_000


def first_triangles(starts: Array, ways: Array, reach: Array | float, triangles: Array) -> tuple[Array, Array]:
    """How far each ray goes along its unit vector, and which of the (n, 3, 3) triangles stops it, or -1."""
    distances, found = np.full(len(starts), reach, float), np.full(len(starts), -1)
    ends, (first, second, third) = starts + ways * distances[:, None], triangles.transpose(1, 0, 2)
    rays, rows = aabb_overlaps(
        np.hstack([np.minimum(starts, ends) - TOUCH, np.maximum(starts, ends) + TOUCH]),
        np.hstack([np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)]),
    )
    hits = [(rays[:0], rows[:0], distances[:0])]
    for at in range(0, len(rays), _PAIRS_AT_ONCE):
        ray, row = rays[at : at + _PAIRS_AT_ONCE], rows[at : at + _PAIRS_AT_ONCE]
        # Möller and Trumbore's test.
        corner, way = take(first, row), take(ways, ray)
        one, other, offset = take(second, row) - corner, take(third, row) - corner, take(starts, ray) - corner
        across, up = poly.cross(way, other), poly.cross(offset, one)
        scale = poly.dot(one, across)
        scale[np.abs(scale) < ROUNDING] = np.nan
        u, v, along = poly.dot(offset, across) / scale, poly.dot(way, up) / scale, poly.dot(other, up) / scale
        met = (u > -ROUNDING) & (v > -ROUNDING) & (u + v < 1 + ROUNDING) & (along > 0) & (along < distances[ray])
        hits.append((ray[met], row[met], along[met]))
    ray, row, along = map(join, zip(*hits, strict=True))
    nearest = best_of_groups(ray, -along)
    distances[ray[nearest]], found[ray[nearest]] = along[nearest], row[nearest]
    return distances, found


def fans(polygons: poly.Polygons) -> tuple[Array, Array]:
    """The triangles of convex polygons, and the polygon of each."""
    corners = poly.fan_triangles(polygons)
    return polygons.values[corners], polygons.owners[corners[:, 0]]
