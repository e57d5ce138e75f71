"""Choosing the plane that splits each cell next."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, best_of_runs, starts_of
from ..arrays.table import Table, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.tolerances import CRACK, TOUCH
from .facets import Facets

_CROWD = 6
_GROWTH = 1.15
"""A cell with n fragments is taken to end as this power of n cells."""
_HANDICAPS = np.array([0.1] + [0.0] * 4 + [0.1] * 4)
"""For each fragment. Upright planes through edges make plain prisms, and the others make wedges."""
_GLANCING = 3.0
"""The cost of each facet that a plane only just misses."""
_CORNERS = np.arange(8) % 4


class Fragments(Table):
    """The parts of brushes' facets that lie within cells not yet finished."""

    claim: RowNumbers
    origin: RowNumbers
    """The first fragment that it is a part of."""
    polygon: Polygons
    middle: Array


class Origins(Table):
    """The first fragments."""

    facet: RowNumbers
    plane: Array
    polygon: Polygons
    weight: Array
    """How much its plane is favoured."""
    sculpture: RowNumbers
    """Its island, if it is a slope of a concave one, such as a terrain or a cave. Otherwise -1."""


def splitting_planes(
    fragments: Fragments, origins: Origins, facets: Facets, counts: Array, before: Array
) -> tuple[Array, ...]:
    """Return a plane for each cell, the sculpture of its best facet, and what to pass as ``before`` for its halves.

    Each cell has the next ``counts`` of the fragments, and at least one. A large facet near the middle of the others
    makes few cells. But the plane of a terrain's facet cuts up many others, and round a column no facet is near the
    middle. So on sculpted surfaces and in crowds, planes through the edges of the middle facet are tried too.
    """
    starts, planes = starts_of(counts), take(origins.plane, fragments.origin)
    centers = np.add.reduceat(fragments.middle, starts) / counts[:, None]
    offsets = fragments.middle - centers.repeat(counts, axis=0)
    squares = poly.dot(offsets, offsets)
    spread = np.sqrt(np.add.reduceat(squares, starts) / counts) + TOUCH
    off_center = np.abs(poly.dot(offsets, planes[:, :3])) / spread.repeat(counts)
    scores = origins.weight.take(fragments.origin) / (0.25 + off_center)
    best, sculptures = best_of_runs(scores.round(6), counts), origins.sculpture.take(fragments.origin)
    chosen = take(planes, best)

    sculpted = np.add.reduceat(sculptures >= 0, starts, dtype=np.intp)
    # If a search has thinned nothing, a facet's plane comes next, so the build always ends.
    searching = ((counts > _CROWD) | ((2 * sculpted > counts) & (counts > 1))) & (counts < before)
    if searching.any():
        members = searching.repeat(counts).nonzero()[0]
        pivots = members[best_of_runs(-squares[members].round(6), counts[searching])]
        facet = origins.facet[fragments.origin[pivots]]
        edges = _through_edges(poly.first_four(facets.polygon, facet), take(planes, pivots))
        tried = np.concatenate([chosen[None, searching], edges])
        corners = poly.first_four(fragments.polygon, members)
        chosen[searching] = _cheapest(tried, corners, sculptures[members] >= 0, counts[searching])
    return chosen, sculptures[best], np.where(searching, counts, np.inf)


def _through_edges(corners: Array, planes: Array) -> Array:
    """(8, polygons, 4): for each of four edges, the upright plane through it, and the one across the polygon."""
    points, ups = corners[_CORNERS].reshape(-1, 3), np.empty((8, len(planes), 3))
    ups[:4], ups[4:] = (0, 0, 1), planes[:, :3]
    normals = poly.cross(corners[(_CORNERS + 1) % 4].reshape(-1, 3) - points, ups.reshape(-1, 3))
    normals[poly.norm(normals) < TOUCH] = 0
    return poly.planes_through(points, poly.unit(normals)).reshape(8, -1, 4)


def _cheapest(tried: Array, corners: Array, sculpted: Mask, counts: Array) -> Array:
    """Of the planes tried on each cell, the one that leaves its halves the least to do. The earlier wins a tie."""
    planes, starts = tried.transpose(2, 0, 1).repeat(counts, axis=2), starts_of(counts)
    along = np.einsum("xkn,xpn->kpn", corners.transpose(2, 0, 1).copy(), planes[:3])
    low, high = along.min(axis=0) - planes[3], along.max(axis=0) - planes[3]
    sides = low < -TOUCH, high > TOUCH
    behind, in_front = (np.add.reduceat(side, starts, axis=1, dtype=np.intp) for side in sides)
    costs = behind**_GROWTH + in_front**_GROWTH
    costs[1:][(np.minimum(behind, in_front) == 0)[1:]] = np.inf
    # A facet's plane that runs just beside the next facet of a smooth surface leaves a wedge too thin to judge.
    furthest = np.maximum(-low[0], high[0])
    glancing = sculpted & (furthest > CRACK) & (furthest < 3 * TOUCH)
    costs[0] += _GLANCING * np.add.reduceat(glancing, starts, dtype=np.intp)
    costs += _HANDICAPS[:, None] * counts
    return tried[costs.argmin(axis=0), np.arange(len(counts))]
