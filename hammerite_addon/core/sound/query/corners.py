"""Where a route bends, for a listener and a source that are not at their probes."""

from math import dist

from ...problems.diagnostics import Point
from ..baked import Places


def corner_of(places: Places, via: int, listener: Point, source: Point) -> Point:
    """The point of a border's box that is nearest to where the straight line meets its plane. With none, the source."""
    if via < 0:
        return source
    box = places.border_boxes[via].tolist()
    sizes = [box[3] - box[0], box[4] - box[1], box[5] - box[2]]
    thin = sizes.index(min(sizes))
    middle = box[thin] + sizes[thin] / 2
    before, after = abs(listener[thin] - middle) + 0.05, abs(source[thin] - middle) + 0.05
    share = before / (before + after)
    x, y, z = (min(max(listener[k] + share * (source[k] - listener[k]), box[k]), box[k + 3]) for k in range(3))
    return x, y, z


def toward(start: Point, end: Point) -> Point:
    """A unit vector, or zero if the two are at one point."""
    length = dist(start, end) or 1.0
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length, (end[2] - start[2]) / length
