"""The void behind one-sided meshes: under the ground, within the rock round a cave, and in hollow walls."""

import numpy as np

from ..arrays.indexing import Array, batches, sum_by
from ..geometry import polygons as poly
from ..steps import Steps
from .looks import Origin, origin_of
from .min_cut import min_cut
from .space import NO_CELL, Space

_AXES = poly.unit(np.eye(3) + np.array([[0, 0.013, 0.007], [0.011, 0, 0.017], [0.019, 0.005, 0]]))
"""Turned a little, so that no ray runs along the seams of a level that is square to the axes."""
_CELLS_AT_ONCE = 3_000
_BEHIND = 0.8
"""A cell is behind the meshes if this share of what it sees is their backs or the void, or if a back is its roof."""
_VIEW = 0.6
"""What that counts for, beside the look of its own walls."""
_THIN, _HOLLOW = 0.3, 0.5
"""For each square metre of its walls, a hollow has less than so many cubic metres, and square metres of way out."""
_FLOORLESS = 0.2
"""Air is under the level if this share of its floor is the bottom of the box round that."""
_SEALED, _CHINKS = 0.003, 0.02
"""The most of its walls' area that leads out of it. The reverse of a whole level has more chinks."""
_INDOORS, _LEAST_INDOORS = 0.02, 20.0
"""The air that sees only fronts: as a share of that reverse, and in cubic metres."""


def without_backs(space: Space, inside: Array) -> Steps[Space]:
    """A room whose walls merely face the wrong way stays, if it has a floor, a door and some breadth, or play in it."""
    origin, sides = np.where(space.is_wall, origin_of(space.faces.tag), -1), space.sides
    floors = space.faces.plane[:, 2] < -0.5
    void = (origin == Origin.BOUND) & floors
    seen = np.empty((len(space), 6), np.intp)
    for rows in batches(np.ones(len(space), np.intp), _CELLS_AT_ONCE):
        cells = np.arange(rows.start, rows.stop).repeat(6)
        ways = np.tile(np.vstack([_AXES, -_AXES]), (len(cells) // 6, 1))
        seen[rows] = space.cast(cells, space.middles[cells], ways, np.inf)[1].reshape(-1, 6)
        yield rows.stop / len(space)
    backs, fronts = ((origin[seen] == each).mean(axis=1) for each in (Origin.BACK, Origin.FRONT))
    beneath = (origin[seen[:, 2]] == Origin.BACK) & (backs > fronts)
    views = np.where(beneath | ((backs > 0) & (backs + void[seen].mean(axis=1) >= _BEHIND)), 1, -1)

    # A few rays are easily misled, so each cell also goes by its own walls and its neighbours.
    areas, beyond = space.areas[sides.values // 2], space.faces.cells.ravel()[sides.values ^ 1]
    walls = (1 * (origin == Origin.BACK) - (origin == Origin.FRONT))[sides.values // 2]
    gains = sum_by(sides.owners, areas * (walls + _VIEW * views[sides.owners]), len(space))
    behind = min_cut(gains, space.faces.cells[~space.is_wall], space.areas[~space.is_wall])

    part = space.parts(behind[space.faces.cells].all(axis=1))
    volumes, own = sum_by(part, space.volumes, 0), space.wall_areas(part, origin == Origin.BACK)
    ways_in = sum_by(part[sides.owners], areas * ((beyond != NO_CELL) & ~behind[beyond]), len(own))
    floorless = space.wall_areas(part, void) > _FLOORLESS * space.wall_areas(part, floors)
    hollow = (volumes < _THIN * own) & (ways_in < _HOLLOW * own)
    # A shell that faces out may be all the indoors that there is.
    indoors = space.volumes[fronts > _BEHIND].sum()
    reverse = (own > space.areas[origin == Origin.FRONT].sum() / 2) & (indoors > _INDOORS * volumes)
    sealed = ways_in < own * np.where(reverse, _CHINKS, _SEALED)
    gone = hollow | ((floorless | sealed) & (indoors > _LEAST_INDOORS))
    played_in = space.cells_at(inside)
    gone[part[played_in[played_in >= 0]]] = False
    return space.only(~(behind & gone[part]), Origin.BACK)
