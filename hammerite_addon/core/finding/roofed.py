"""Noticing carved rooms that have sky, and so weather, though a part of them is indoors."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, owners_of, ranges, sum_by
from ..geometry import polygons as poly
from ..level.tables import Rooms, WallState
from .sky import sky_shares
from .space import Space

_LEAST_INDOORS = 8.0
"""In square metres of ceiling."""
_GLANCE, _CLOSE_LOOK = (4.0, 12), (0.1, 128)
"""The square metres of ceiling for each sample, and the most samples in a room."""
_HEADROOM = 1.8
_MOST_SKY = 0.1
"""A point is indoors if no more of its rays than this get out."""


def indoor_points(rooms: Rooms, sky_materials: Array) -> Array:
    """For each room, a point under its roof from which hardly any sky is seen, or NaN if there is little such roof."""
    points, areas = _sampled(rooms, sky_materials, *_GLANCE)
    doubtful = np.flatnonzero((areas >= _LEAST_INDOORS) & (areas < 2 * _LEAST_INDOORS))
    if len(doubtful):
        points[doubtful], areas[doubtful] = _sampled(rooms[doubtful], sky_materials, *_CLOSE_LOOK)
    return np.where(areas[:, None] >= _LEAST_INDOORS, points, np.nan)


def _sampled(rooms: Rooms, sky_materials: Array, area_each: float, most: int) -> tuple[Array, Array]:
    """For each room, the point that is furthest indoors, and the area of ceiling that is indoors."""
    found, walls = np.full((len(rooms), 3), np.nan), rooms.walls.values
    is_open = sky_materials[walls.material] | (walls.state > WallState.COVERED)
    ceilings = np.flatnonzero(~is_open & (walls.plane[:, 2] > 0.5))
    areas, owner = poly.areas(walls.polygon[ceilings]), rooms.walls.owners[ceilings]
    roofs = sum_by(owner, areas, len(rooms))
    rows = np.flatnonzero(roofs >= _LEAST_INDOORS)
    if not len(rows):
        return found, np.zeros(len(rooms))
    # Ceilings are picked evenly by their area.
    counts = np.ceil(roofs[rows] / area_each).clip(max=most).astype(np.intp)
    room, shares = owners_of(counts), roofs[rows] / counts
    marks = (roofs.cumsum() - roofs)[rows[room]] + shares[room] * (ranges(np.zeros_like(counts), counts) + 0.5)
    picked = ceilings[areas.cumsum().searchsorted(marks)]
    chosen = rooms[rows]
    space = Space.of_rooms(chosen, is_open[rooms.walls.expand(rows)[1]])
    tops, down = poly.centroids(walls.polygon[picked]), np.tile([1e-4, 2e-4, -1], (len(room), 1))
    _, floor, cells = space.cast(walls.cell[picked] + chosen.cells.starts[room], tops, down, _HEADROOM)

    eyes, sky = tops + down * _HEADROOM, np.ones(len(room))
    sky[floor < 0] = sky_shares(space, space.faces.tag > 0, cells[floor < 0], eyes[floor < 0])
    indoors = sky <= _MOST_SKY
    found[rows] = eyes[best_of_groups(room, indoors - sky)]
    return found, sum_by(rows[room], indoors * shares[room], len(rooms))
