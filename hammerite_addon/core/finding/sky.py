"""How much of the sky is seen from points in a space."""

import numpy as np

from ..arrays.indexing import Array, sum_by
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from .space import Space

UP = poly.unit(np.array([[1.3e-4, 0.7e-4, 1.0]]))
"""Leaning a little, so that no ray runs up a seam."""
_RAYS = 12


def sky_walls(space: Space, sky_looks: Array) -> Array:
    """One flag for each face."""
    return space.is_wall & sky_looks[np.where(space.is_wall, space.faces.tag, 0)]


def sky_shares(space: Space, sky: Array, cells: Array, points: Array) -> Array:
    """For each point, the share of rays into the upper half of all directions that end on a flagged wall."""
    steps = np.arange(len(cells) * _RAYS)
    # One spiral, which goes on turning from point to point.
    rise, turn = (steps % _RAYS + 0.5) / _RAYS, steps * np.pi * (3 - 5**0.5) + 0.1
    ways = np.column_stack([np.sqrt(1 - rise**2) * np.cos(turn), np.sqrt(1 - rise**2) * np.sin(turn), rise])
    walls = space.cast(cells.repeat(_RAYS), points.repeat(_RAYS, axis=0), ways, np.inf)[1]
    return ((walls >= 0) & sky[walls]).reshape(-1, _RAYS).mean(axis=1)


def mean_sky_shares(space: Space, sky: Array, labels: Array, chosen: Array, count: int) -> Array:
    """For each label, the mean over this many points that are spread through its cells. Zero unless it is chosen."""
    cells = np.flatnonzero(np.append(chosen, False)[labels])
    members = Ragged.grouped(cells, labels[cells], len(chosen))
    volumes = np.abs(space.volumes[members.values]) + 1e-9
    totals, rows = sum_by(members.owners, volumes, len(chosen)), np.flatnonzero(members.counts)
    marks = (totals.cumsum() - totals)[rows, None] + totals[rows, None] * (np.arange(count) + 0.5) / count
    cells = members.values[volumes.cumsum().searchsorted(marks.ravel())]
    points = space.points_in(cells, np.random.default_rng(0))
    return sum_by(rows.repeat(count), sky_shares(space, sky, cells, points), len(chosen)) / count
