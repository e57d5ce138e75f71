"""Where probes stand in their lumps, and the order that they are numbered in."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups, sum_by
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.tolerances import TOUCH
from ..baked import TILE, CellGrid
from ..query.places import locate
from .air import Skin

EAR = 1.6


def central(
    groups: Array, members: Array, weights: Array, middles: Array, planes: Ragged[Array], margin: float
) -> tuple[Array, Array]:
    """Each group's centroid, or if no member holds that, the middle of a large one near it; and the member."""
    weights, middles = weights[members], take(middles, members)
    totals = np.bincount(groups, weights)
    centroids = sum_by(groups, middles * weights[:, None], len(totals)) / totals[:, None]
    inside = polyhedra.depths(planes, members, take(centroids, groups)) >= -1e-9
    nearness = weights / (poly.norm(middles - take(centroids, groups)) + margin + TOUCH)
    best = best_of_groups(groups, np.where(inside, np.inf, nearness))
    # A step towards the member's middle keeps the point off its faces.
    points = np.where(inside[best, None], centroids + margin / 10 * (middles[best] - centroids), middles[best])
    return points, members[best]


def points_at_ears(floors: Skin, lump: Array, planes: Ragged[Array], grid: CellGrid) -> tuple[Array, Array]:
    """A point at ear height for each lump that has any, amid them if it can be, and the fragment that holds it.

    ``lump`` and ``planes`` are for each fragment, and ``grid`` leads to fragments.
    """

    def holders(points: Array) -> Array:
        fragment = locate(grid, points)[1]
        held = (fragment >= 0) & (polyhedra.depths(planes, np.maximum(fragment, 0), points) >= 0)
        return np.where(held, fragment, -1)

    points = poly.centroids(floors.polygon) + np.array([0, 0, EAR])
    fragment = holders(points)
    rows = np.flatnonzero((fragment >= 0) & (lump[fragment] >= 0))
    points, fragment, areas = points[rows], fragment[rows], poly.areas(floors.polygon)[rows]
    lumps, group = np.unique(lump[fragment], return_inverse=True)
    middles = sum_by(group, points * areas[:, None], 0) / sum_by(group, areas, 0)[:, None]
    nearest = best_of_groups(group, areas / (poly.norm(points - take(middles, group)) + 0.1))
    amid = holders(middles)
    fits = (amid >= 0) & (lump[amid] == lumps)
    return np.where(fits[:, None], middles, points[nearest]), np.where(fits, amid, fragment[nearest])


def halves(start: int, stop: int) -> int:
    """Where a run of more than one tile of probes is divided."""
    return start + -(-(stop - start) // TILE) // 2 * TILE


def in_tiles(points: Array) -> Array:
    """An order in which each tile, and each run that ``halves`` gives, holds points that are close together."""
    order, waiting = np.arange(len(points)), [(0, len(points))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > TILE:
            own = points[order[start:stop]].round(3)
            order[start:stop] = order[start:stop][own[:, np.ptp(own, axis=0).argmax()].argsort(kind="stable")]
            waiting += [(start, halves(start, stop)), (halves(start, stop), stop)]
    return order
