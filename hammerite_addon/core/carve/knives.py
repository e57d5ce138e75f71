"""Choosing the plane that splits each cell next."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, best_of_runs, sum_by
from ..arrays.table import Table, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH

_CROWD = 24
_STALL = 0.8


@dataclass(frozen=True, eq=False)
class Fragments(Table):
    """The parts of brushes' facets that lie within cells not yet finished."""

    claim: Array
    whole: Array
    """The first fragment that it is a part of."""
    plane: Array
    polygon: Polygons
    weight: Array
    """How much its plane is favoured: its area when it was whole."""


def choose_knives(fragments: Fragments, cells: Array, before: Array) -> tuple[Array, Array]:
    """Return a plane for each cell, and what to pass as ``before`` for its halves.

    Fragments are in the order of their cells, and every cell has some. A large facet near the middle of the others
    makes few cells. Round a sphere or a column no facet is near the middle, and splitting off one at a time would
    take quadratic time, so a crowd that the last plane hardly thinned is cut through its middle instead.
    """
    counts = np.bincount(cells)
    middles = poly.middles(fragments.polygon)
    centers = sum_by(cells, middles, len(counts)) / counts[:, None]
    offsets = middles - centers.repeat(counts, axis=0)
    spread = np.sqrt(np.bincount(cells, poly.dot(offsets, offsets)) / counts) + TOUCH
    off_center = np.abs(poly.dot(offsets, fragments.plane[:, :3])) / spread.repeat(counts)
    knives = take(fragments.plane, best_of_runs((fragments.weight / (0.25 + off_center)).round(6), counts))
    stalled = (counts > _CROWD) & (counts > _STALL * before)
    if stalled.any():
        members = stalled.repeat(counts)
        planes, helps = _middle_planes(fragments.polygon[members], offsets[members], counts[stalled], centers[stalled])
        knives[np.flatnonzero(stalled)[helps]] = planes[helps]
    # A facet's plane comes next in any case, so every second round uses up a fragment.
    return knives, np.where(stalled, np.inf, counts)


def _middle_planes(polygons: Polygons, offsets: Array, counts: Array, centers: Array) -> tuple[Array, Array]:
    """For each crowd, the best plane along an axis or across its longest direction, and whether it thins the crowd."""
    crowds = np.arange(len(counts))
    crowd = crowds.repeat(counts)
    scatter = sum_by(crowd, (offsets[:, :, None] * offsets[:, None, :]).reshape(-1, 9), len(counts))
    longest = np.linalg.eigh(scatter.reshape(-1, 3, 3))[1][:, :, 2]
    point_crowd = crowd.repeat(polygons.counts)
    point_counts = np.bincount(point_crowd)
    planes, sizes = [], []
    for normals in (*np.eye(3)[:, None, :].repeat(len(counts), axis=1), longest):
        along = poly.dot(polygons.values, take(normals, point_crowd))
        # Through a vertex, where walls are likely to be, so that it shaves no slivers off them.
        level = along[best_of_runs(-np.abs(along - poly.dot(centers, normals)[point_crowd]), point_counts)]
        along -= level[point_crowd]
        behind = np.bincount(crowd, poly.lowest(along, polygons) < -TOUCH)
        in_front = np.bincount(crowd, poly.highest(along, polygons) > TOUCH)
        planes.append(np.column_stack([normals, level]))
        sizes.append((np.maximum(behind, in_front) + (behind + in_front - counts).clip(0)) / counts)
    costs = np.concatenate([*sizes[:3], sizes[3] + 0.1])
    best = best_of_groups(np.tile(crowds, 4), -costs)
    return np.concatenate(planes)[best], np.concatenate(sizes)[best] < 0.95
