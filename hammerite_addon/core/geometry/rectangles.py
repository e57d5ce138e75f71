"""The smallest rectangles round flat shapes."""

import numpy as np

from ..arrays.indexing import Array, batches, best_of_groups
from ..arrays.table import Ragged, Table, take
from . import polygons as poly

_TESTS_AT_ONCE = 500_000


class Rectangles(Table):
    along: Array
    across: Array
    """The directions of its sides."""
    area: Array


def rectangles_around(points: Ragged[Array], edges: Array, normals: Array) -> Rectangles:
    """The smallest rectangle round each flat row of points that runs along one of the row's edges."""
    normal = normals.repeat(points.counts, axis=0)
    across = poly.unit(poly.cross(normal, edges))
    along = poly.cross(across, normal)
    local = Ragged(points.values - take(points.values, points.starts).repeat(points.counts, axis=0), points.counts)
    areas = np.ones(len(edges))
    for batch in batches(points.counts[points.owners], _TESTS_AT_ONCE):
        tried = local[points.owners[batch]]
        for axis in (along, across):
            reach = poly.dot(tried.values, axis[batch].repeat(tried.counts, axis=0))
            areas[batch] *= poly.highest(reach, tried) - poly.lowest(reach, tried)
    best = best_of_groups(points.owners, np.where(across.any(axis=1), -areas, -np.inf))
    return Rectangles(along, across, areas)[best]
