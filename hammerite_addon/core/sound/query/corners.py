"""Where a route bends, for a listener and a source that are not at their probes."""

from math import dist

import numpy as np

from ...arrays.indexing import Array
from ...geometry.polygons import dot
from ...problems.diagnostics import Point
from ..baked import Places

_AXES = np.eye(3)


def corners(places: Places, vias: Array, listeners: Array, sources: Array) -> Array:
    """The point of each border's box that is nearest to where the straight line meets its plane; with none, the source.

    There is a listener for each border, and a source for each or one for all.
    """
    boxes = np.zeros((len(vias), 6))
    boxes[vias >= 0] = places.border_boxes.take(vias[vias >= 0], axis=0)
    low, high = boxes[:, :3], boxes[:, 3:]
    middle, thin = (low + high) / 2, _AXES.take((high - low).argmin(axis=1), axis=0)
    before, after = (np.abs(dot(ends - middle, thin)) + 0.05 for ends in (listeners, sources))
    crossings = listeners + (sources - listeners) * (before / (before + after))[:, None]
    return np.where(vias[:, None] >= 0, np.minimum(np.maximum(crossings, low), high), sources)


def toward(start: Point, end: Point) -> Point:
    """A unit vector, or zero if the two are at one point."""
    length = dist(start, end) or 1.0
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length, (end[2] - start[2]) / length
