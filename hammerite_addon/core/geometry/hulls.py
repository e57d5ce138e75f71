"""Convex hulls of flat sets of points, many at a time."""

import numpy as np

from ..arrays.indexing import Array, best_of_runs, places
from ..arrays.table import Ragged, join, take
from . import polygons as poly
from .polygons import Polygons
from .polyhedra import ring_up
from .tolerances import GRAZE, TINY

_ASKEW = 0.3127
"""A direction to which no edge is likely to be square."""


def flat_hulls(points: Ragged[Array], planes: Array) -> Polygons:
    """The hull of each row of points, which lie on the row's plane. It has no corners along its edges."""
    x, y = (poly.dot(points.values, take(axis, points.owners)) for axis in poly.tangents(planes[:, :3]))
    first, last = (best_of_runs(sign * (x + _ASKEW * y), points.counts) for sign in (-1, 1))
    corners, start, end = [first, last], join([first, last]), join([last, first])
    point, edge = np.tile(np.arange(len(x)), 2), join([points.owners, points.owners + len(points)])
    # Quickhull: the point furthest outside an edge is a corner, and makes two edges of it.
    while True:
        dx, dy = x[end] - x[start], y[end] - y[start]
        length = np.hypot(dx, dy) + TINY
        px, py = x.take(point) - x[start].take(edge), y.take(point) - y[start].take(edge)
        beyond = px * (dy / length).take(edge) - py * (dx / length).take(edge)
        outside = (beyond > GRAZE).nonzero()[0]
        if not len(outside):
            break
        point, edge = point.take(outside), edge.take(outside)
        counts = np.bincount(edge, minlength=len(start))
        # Of points as far out as each other, the last along the edge.
        along = (px.take(outside) * dx.take(edge) + py.take(outside) * dy.take(edge)) / (length**2).take(edge)
        tips = point[best_of_runs(beyond.take(outside) + GRAZE * along, counts[counts > 0])]
        corners.append(tips)
        start, end, edge = join([start[counts > 0], tips]), join([tips, end[counts > 0]]), places(counts > 0)[edge]
        point, edge = np.tile(point, 2), join([edge, edge + len(tips)])
    found = np.sort(join(corners))
    return ring_up(take(points.values, found), points.owners[found], planes)
