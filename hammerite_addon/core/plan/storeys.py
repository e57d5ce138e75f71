"""The floors of a level, and the height at which to slice each."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry import polygons as poly
from ..level.graph import Graph
from ..level.tables import WallState
from .slicing import EYE_LEVEL

SLAB = 0.3
"""The thickness of a new floor."""
STOREY_HEIGHT = 3.0
_LEVEL = 0.999
_LEAST_APART = 1.8
_LEAST_AREA = 3.0
"""More than a tread or a small landing."""


class Storey(NamedTuple):
    floor: float
    depth: float
    """Where it is sliced."""


_GROUND = Storey(0.0, EYE_LEVEL)


def storeys(graph: Graph | None) -> list[Storey]:
    """From the bottom up. Among them are empty ones, wherever a cellar or a new floor would go."""
    if graph is None:
        return [_GROUND]
    rooms, walls = graph.rooms, graph.rooms.walls.values
    rows = np.flatnonzero((walls.plane[:, 2] < -_LEVEL) & (walls.state == WallState.SHOWN))
    rows = rows[~graph.room_brushes.passage[rooms.walls.owners[rows]]]
    if not len(rows):
        return [_GROUND]
    floors, owners = walls.polygon[rows], rooms.walls.owners[rows]
    heights, group = np.unique(floors.values[floors.starts, 2].round(4), return_inverse=True)
    areas = np.bincount(group, poly.areas(floors))
    found: list[Storey] = []
    # The widest floor stands for the steps, platforms and pits about it.
    for number in (-areas).argsort(kind="stable").tolist():
        floor = float(heights[number])
        if not found or (areas[number] >= _LEAST_AREA and all(abs(floor - f) >= _LEAST_APART for f, _ in found)):
            headroom = float(rooms.box[owners[group == number], 5].max()) - floor
            found.append(Storey(floor, round(floor + min(EYE_LEVEL, 0.75 * headroom), 4)))
    found.sort()
    indoors = rooms.box[~rooms.open_to_sky & ~graph.room_brushes.passage]
    empty = [found[0].floor - SLAB - STOREY_HEIGHT]
    for floor, above in pairwise([*(storey.floor for storey in found), np.inf]):
        own = (np.abs(indoors[:, 2] - floor) < _LEAST_APART) & (indoors[:, 5] > floor + _LEAST_APART)
        over = min(indoors[own, 5].tolist(), default=floor + STOREY_HEIGHT) + SLAB
        empty += [over] * (over + _LEAST_APART <= above)
    return sorted(found + [Storey(round(floor, 4), round(floor + EYE_LEVEL, 4)) for floor in empty])


def storey_at(found: list[Storey], depth: float) -> int:
    """The number of the highest whose floor is not above a slice."""
    return max(sum(storey.floor <= depth + 1e-4 for storey in found) - 1, 0)
