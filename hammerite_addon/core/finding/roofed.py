"""Noticing carved rooms that have sky, and so weather, though a part of them is indoors."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, sum_by
from ..arrays.table import take
from ..geometry import polygons as poly
from ..level.tables import Rooms, WallState
from .space import Space

_LEAST_INDOORS = 8.0
"""In square metres of ceiling."""
_SAMPLES, _RAYS = 12, 16
_HEADROOM = 1.8
_MOST_SKY = 0.15
"""A point is indoors if no more of its rays than this get out."""


def indoor_points(rooms: Rooms, sky_materials: Array) -> Array:
    """For each room, a point under its roof from which hardly any sky is seen, or NaN if there is little such roof."""
    found, walls = np.full((len(rooms), 3), np.nan), rooms.walls.values
    is_open = sky_materials[walls.material] | (walls.state > WallState.COVERED)
    ceilings = np.flatnonzero(~is_open & (walls.plane[:, 2] > 0.5))
    areas, owner = poly.areas(walls.polygon[ceilings]), rooms.walls.owners[ceilings]
    roofs = sum_by(owner, areas, len(rooms))
    rows = np.flatnonzero(roofs >= _LEAST_INDOORS)
    if not len(rows):
        return found
    # Ceilings are picked evenly by their area.
    marks = (roofs.cumsum() - roofs)[rows, None] + roofs[rows, None] * (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    picked, room = ceilings[areas.cumsum().searchsorted(marks.ravel())], np.arange(len(rows)).repeat(_SAMPLES)
    chosen = rooms[rows]
    space = Space.of_rooms(chosen, is_open[rooms.walls.expand(rows)[1]])
    tops, down = poly.centroids(walls.polygon[picked]), np.tile([1e-4, 2e-4, -1], (len(room), 1))
    _, floor, cells = space.cast(walls.cell[picked] + chosen.cells.starts[room], tops, down, _HEADROOM)

    eyes, sample = tops + down * _HEADROOM, np.flatnonzero(floor < 0).repeat(_RAYS)
    stops = space.cast(cells[sample], take(eyes, sample), np.resize(_upward_rays(), (len(sample), 3)), np.inf)[1]
    sky = sum_by(sample, space.faces.tag[stops] > 0, len(room)) / _RAYS
    indoors = (floor < 0) & (sky <= _MOST_SKY)
    enough = sum_by(room, indoors, len(rows)) / _SAMPLES * roofs[rows] >= _LEAST_INDOORS
    found[rows[enough]] = eyes[best_of_groups(room, indoors - sky)][enough]
    return found


def _upward_rays() -> Array:
    """A spiral from the horizon to halfway up, since straight above is the roof."""
    steps = np.arange(_RAYS) + 0.5
    rise, turn = steps / _RAYS * 0.7, steps * np.pi * (3 - 5**0.5)
    level = np.sqrt(1 - rise**2)
    return np.column_stack([level * np.cos(turn), level * np.sin(turn), rise])
