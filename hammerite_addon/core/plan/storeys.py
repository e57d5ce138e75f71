"""The floors of a level, and the height at which to slice each."""

from typing import NamedTuple

import numpy as np

from ..geometry import polygons as poly
from ..level.graph import Graph
from ..level.tables import WallState

SLAB = 0.3
"""The thickness of a new floor."""
STOREY_HEIGHT = 3.0
_SLICE = 1.5
"""Over the floor: through both doors and windows."""
_LEVEL = 0.999
_LEAST_APART = 1.8
_LEAST_AREA = 3.0
"""More than a tread or a small landing."""


class Storey(NamedTuple):
    floor: float
    depth: float
    """Where it is sliced."""


_GROUND = Storey(0.0, _SLICE)


def storeys(graph: Graph | None) -> list[Storey]:
    """From the bottom up. The first and the last are empty: they are where a cellar or a new floor would go."""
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
            found.append(Storey(floor, round(floor + min(_SLICE, 0.75 * headroom), 4)))
    found.sort()
    indoors = ~rooms.open_to_sky & (rooms.box[:, 5] > found[-1].depth)
    over = round(max(rooms.box[indoors, 5].tolist(), default=found[-1].floor + STOREY_HEIGHT) + SLAB, 4)
    under = round(found[0].floor - SLAB - STOREY_HEIGHT, 4)
    return [Storey(under, under + _SLICE), *found, Storey(over, over + _SLICE)]


def storey_at(found: list[Storey], depth: float) -> int:
    """The number of the highest whose floor is not above a slice."""
    return max(sum(storey.floor <= depth + 1e-4 for storey in found) - 1, 0)
