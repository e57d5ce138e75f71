"""BSP trees that tell samples of air from samples of solid with few planes.

They are grown and pruned as decision trees are, so each plane must put right a given weight of samples.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, flags, places, ranks_in_groups, run_heads, sum_by
from ...arrays.table import take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.polyhedra import Polyhedra
from ...geometry.tolerances import TOUCH
from ...steps import Steps
from ..slabs import MARGIN
from ..space import Space
from ..splitting import Splitter
from .samples import Samples

PRICE = 0.5
"""The weight that each plane must put right."""
_PICKS, _CANDIDATES = 96, 16
"""A cell's plane is chosen on this many samples of air and as many of solid, and among this many planes."""
_CELLS_AT_ONCE = 400
_LARGE = 1.5
"""A cell whose air would weigh more is split even for a few samples, as they may mark where much of it is wrong."""
_SHAVING = 0.9 * MARGIN
"""Just under half the slab of a sheet, so that a doorway in one is still cut."""
_THINNEST = 0.3


@dataclass(frozen=True)
class Forest:
    space: Space
    """The leaves."""
    roots: Array
    """The box that each leaf is part of."""
    rounds: list[tuple[Array, Array]]
    """The cells that were split in each, and their new halves."""
    weights: Array
    """(leaves, 2): of the air and of the solid in each."""

    def pruned(self, weights: Array, prices: Array) -> Array:
        """Flag the leaves that are air, once the splits that do not pay their tree's price are undone."""
        weights, costs, undone = weights.copy(), weights.min(axis=1), []
        air = weights[:, 0] > weights[:, 1]
        for backs, fronts in self.rounds[::-1]:
            weights[backs] += weights[fronts]
            split, whole = costs[backs] + costs[fronts] + prices[self.roots[backs]], weights[backs].min(axis=1)
            costs[backs] = np.minimum(split, whole)
            undone.append((whole <= split, weights[backs, 0] > weights[backs, 1]))
        settled = np.zeros(len(air), bool)
        for (backs, fronts), (whole, label) in zip(self.rounds, undone[::-1], strict=True):
            now = whole & ~settled[backs]
            air[backs[now]], settled[backs[now]] = label[now], True
            air[fronts], settled[fronts] = np.where(settled[backs], air[backs], air[fronts]), settled[backs]
        return air


def thickened(cells: Polyhedra) -> Array:
    """The volumes that cells count as. A thin one counts as more, as it may be a false wall right across a room."""
    areas = poly.areas(cells.values.polygon)
    return np.maximum(polyhedra.volumes(cells, areas), _THINNEST * sum_by(cells.owners, areas, len(cells)) / 2)


def grow_forest(boxes: Array, samples: Samples, planes: Array, exact: Array, bulk: Array) -> Steps[Forest]:
    """One tree in each box, given the weight of a cubic metre of air in each. The samples' cells are those boxes.

    A plane that would only take a shaving off a cell is passed over, unless it is flagged as exact.
    """
    # The samples of a cell lie together, and among them those that are beside one plane.
    samples, total = samples[np.lexsort((samples.offer, samples.cell))], len(samples)
    splitter, rounds, done = Splitter(Space.of_boxes(boxes)), [], []
    while True:
        yield 1 - len(samples) / total
        heads = run_heads(samples.cell)
        cells, run = samples.cell[heads], heads.cumsum() - 1
        weights = sum_by(2 * run + (samples.weight < 0), np.abs(samples.weight), 2 * len(cells)).reshape(-1, 2)
        large = thickened(splitter.shapes(cells)) * bulk[splitter.parents[cells]] > _LARGE
        busy = (large | (weights.min(axis=1) > PRICE / 2)) & flags(run[samples.offer >= 0], len(cells))
        done.append((cells[~busy], weights[~busy]))
        if not busy.any():
            break
        samples, cells, run = samples[busy[run]], cells[busy], places(busy)[run[busy[run]]]
        splitter.narrow_to(cells)
        chosen = _best_planes(samples, planes, run, weights[busy])
        low, high = splitter.ranges(cells, planes[chosen])
        through, fronts = np.minimum(-low, high) > np.where(exact[chosen], TOUCH, _SHAVING), cells.copy()
        fronts[through] = splitter.split(cells[through], planes[chosen[through]])
        rounds.append((cells[through], fronts[through]))
        ahead = poly.signed_distances(samples.point, take(planes, chosen[run])) > 0
        cell, offer = (
            np.where(ahead, fronts[run], cells[run]),
            np.where(samples.offer == chosen[run], -1, samples.offer),
        )
        # The samples in a shaving that is not cut off would speak for the wrong side.
        going = np.flatnonzero(through[run] | (ahead == (low + high > 0)[run]))
        samples = samples.having(cell=cell, offer=offer)[going[cell[going].argsort(kind="stable")]]
    weights = np.zeros((len(splitter), 2))
    for cells, own in done:
        weights[cells] = own
    return Forest(splitter.space(), splitter.parents, rounds, weights)


def _best_planes(samples: Samples, planes: Array, run: Array, weights: Array) -> Array:
    """For each run of samples, the plane that sorts them best, of those that most of them lie beside."""
    count, offers = len(weights), np.flatnonzero(run_heads(run) | run_heads(samples.offer))
    offered = samples.offer[offers] >= 0
    support, offers = np.add.reduceat(np.abs(samples.weight), offers)[offered], offers[offered]
    ranks = ranks_in_groups(run[offers], support)
    tried, kept = np.full((count, _CANDIDATES), -1), ranks < _CANDIDATES
    tried[run[offers[kept]], ranks[kept]] = samples.offer[offers[kept]]

    marks = weights.cumsum(axis=0)[:, :, None] - weights[:, :, None] * (np.arange(_PICKS) + 0.5) / _PICKS
    picks = np.hstack(
        [(sign * samples.weight).clip(0).cumsum().searchsorted(marks[:, side]) for side, sign in enumerate((1, -1))]
    )
    best = np.empty(count, np.intp)
    for rows in (slice(at, at + _CELLS_AT_ONCE) for at in range(0, count, _CELLS_AT_ONCE)):
        cuts, points = planes[tried[rows]], samples.point.take(picks[rows], axis=0, mode="clip")
        ahead = cuts[:, :, :3] @ points.transpose(0, 2, 1) > cuts[:, :, 3:]
        air, solid = ahead.reshape(-1, _CANDIDATES, 2, _PICKS).mean(axis=3).transpose(2, 0, 1)
        # Kearns and Mansour's measure of what is left mixed, which favours a cut that leaves one side pure.
        mixed = np.sqrt(air * solid) + np.sqrt((1 - air) * (1 - solid))
        best[rows] = np.where(tried[rows] < 0, np.inf, mixed).argmin(axis=1)
    return tried[np.arange(count), best]
