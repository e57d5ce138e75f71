"""The part of a large level that is near a listener, which is quick to bake and sounds nearly the same there."""

from dataclasses import replace

import numpy as np

from ..arrays.indexing import flags
from ..geometry import polygons as poly
from ..level.graph import Graph
from ..problems.diagnostics import Point

_MOST_AREA = 5000.0
"""Square metres of the rooms' boxes."""


def surroundings(graph: Graph, listener: Point) -> Graph | None:
    """The rooms that are the shortest way off. None if that is most of the level, or the listener is in solid."""
    boxes, ends = graph.rooms.box, graph.portal_rooms
    sizes = boxes[:, 3:] - boxes[:, :3]
    areas = 2 * poly.dot(sizes, np.roll(sizes, 1, axis=1))
    start = graph.room_rows(graph.rooms_at(np.array([listener])))[0]
    if start < 0 or areas.sum() < 3 * _MOST_AREA:
        return None
    gaps = poly.norm(np.maximum(np.maximum(boxes[:, :3] - listener, listener - boxes[:, 3:]), 0))
    kept, area = flags(np.array([start]), len(boxes)), areas[start]
    while area < _MOST_AREA and len(beside := np.unique(ends[kept[ends] < kept[ends[:, ::-1]]])):
        nearest = beside[gaps[beside] <= 1.2 * gaps[beside].min() + 1]
        kept[nearest], area = True, area + areas[nearest].sum()
    if area > areas.sum() / 2:
        return None
    return replace(graph, rooms=graph.rooms[kept], portals=graph.portals[kept[ends].all(axis=1)])
