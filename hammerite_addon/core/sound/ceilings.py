"""The most that a space's formula gives anywhere in each cell. The lower these are, the less spill has to be tried."""

import numpy as np

from ..arrays.indexing import Array, run_heads
from .diffusion import CLOSE, Diffusion, Flows, winding

_SLIGHT = 0.03
"""An opening with no more weight than this is simply added, which overstates it very little."""


class Ceilings:
    """A level is a mean of the walls, with a weight of 1, and the openings, whose weights in a cell have limits."""

    def __init__(self, diffusion: Diffusion) -> None:
        routes = diffusion.routes
        self._count = len(routes.by_cell)
        cell, side = routes.by_cell.owners, routes.steps.emitter[routes.by_cell.values]
        first = routes.heads.nonzero()[0]
        distance, detour, squeeze = (np.minimum.reduceat(least, first) for least in routes.least_lengths())
        cell, side = cell[first], side[first]
        view = diffusion.view(side, distance, detour)
        # In ``Flows.columns``, three rows of levels that come in are followed by three of those that pass.
        weights, columns = np.stack([view, CLOSE * view**2]), np.stack([side, side + 3 * len(diffusion.area)])
        near = weights > _SLIGHT
        self._cell, self._side, self._first = cell, side, run_heads(cell).nonzero()[0]
        self._of_coming = diffusion.scattered(side, winding(distance, detour, squeeze)) + view * ~near[0]
        self._of_passing = weights[1] * ~near[1]
        bands = np.arange(3)[:, None]
        self._near_owners = (np.broadcast_to(cell, near.shape)[near] + bands * self._count).ravel()
        self._near_columns = (columns[near] + bands * len(diffusion.area)).ravel()
        self._near_weights = np.tile(weights[near], 3)

    def of(self, flows: Flows) -> Array:
        """(cells, 3) powers. None falls when more comes in by any side."""
        coming, passing = flows.columns[:6].take(self._side, axis=1).reshape(2, 3, len(self._side))
        walls, parts = np.zeros((3, self._count)), coming * self._of_coming + passing * self._of_passing
        walls[:, self._cell[self._first]] = np.add.reduceat(parts, self._first, axis=1)
        near = flows.columns.take(self._near_columns)
        means = _greatest_means(walls.ravel(), self._near_owners, near, self._near_weights)
        return means.reshape(3, self._count).T


def _greatest_means(bases: Array, owners: Array, values: Array, weights: Array) -> Array:
    """The mean of each base and its values is greatest with just the values that are above that mean."""
    means, above = bases.copy(), (values > bases[owners]).nonzero()[0]
    while len(above):
        owners, values, weights = owners[above], values[above], weights[above]
        totals = bases + np.bincount(owners, weights * values, len(bases))
        means = np.maximum(means, totals / (1 + np.bincount(owners, weights, len(bases))))
        kept = values > means[owners]
        unsettled = np.bincount(owners[~kept], minlength=len(bases)) > 0
        above = (kept & unsettled[owners]).nonzero()[0]
    return means
