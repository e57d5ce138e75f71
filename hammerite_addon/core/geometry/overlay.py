"""Cutting polygons along the convex regions that lie over them."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, starts_of
from ..arrays.table import Ragged, join, take
from . import polygons as poly
from .polygons import Polygons

UNCOVERED = np.iinfo(np.int64).max
_CRUMB = 1e-5
"""No piece thinner than this is cut off."""


def slabs(planes: Array, margin: float) -> Ragged[Array]:
    """The two planes that bound the space within the margin of each plane."""
    pairs = np.stack([planes, -planes], axis=1).reshape(-1, 4)
    pairs[:, 3] += margin
    return Ragged(pairs, np.full(len(planes), 2))


def prisms(polygons: Polygons, planes: Array, margin: float) -> Ragged[Array]:
    """The region within the margin above and below each polygon."""
    return side_by_side(poly.edge_planes(polygons, planes[:, :3]), slabs(planes, margin))


def side_by_side(first: Ragged[Array], second: Ragged[Array]) -> Ragged[Array]:
    """Each row of the first followed by the same row of the second."""
    return Ragged.grouped(join([first.values, second.values]), join([first.owners, second.owners]), len(first))


def overlay(polygons: Polygons, targets: Array, regions: Ragged[Array], ranks: Array) -> tuple[Polygons, Array, Array]:
    """Cut up polygons so that each piece has one answer to: what is the lowest rank of a region that covers it?

    Region ``i`` is the space behind all of ``regions[i]``, and counts only for polygon ``targets[i]``. Return the
    pieces, their polygons in rising order, and their ranks. A polygon with one rank all over stays whole.
    """
    if not len(targets):
        return polygons, np.arange(len(polygons)), np.full(len(polygons), UNCOVERED)
    touched, targets = np.unique(targets, return_inverse=True)
    pieces, rows, best = _cut_up(polygons[touched], targets, regions, ranks)
    rows = touched[rows]
    whole_ranks = np.full(len(polygons), UNCOVERED)
    whole_ranks[rows] = best
    mixed = flags(rows[best != whole_ranks[rows]], len(polygons))
    kept, whole = mixed[rows], np.flatnonzero(~mixed)
    rows = np.concatenate([whole, rows[kept]])
    order = rows.argsort(kind="stable")
    ranks = np.concatenate([whole_ranks[whole], best[kept]])
    return join([polygons[whole], pieces[kept]])[order], rows[order], ranks[order]


def _cut_up(pieces: Polygons, targets: Array, regions: Ragged[Array], ranks: Array) -> tuple[Polygons, Array, Array]:
    order = targets.argsort(kind="stable")
    targets, regions, ranks = targets[order], regions[order], ranks[order]
    rows, best = np.arange(len(pieces)), np.full(len(pieces), UNCOVERED)
    done = []
    while True:
        low, high = poly.height_ranges(pieces, targets[regions.owners], regions.values)
        cutting = (low < -_CRUMB) & (high > _CRUMB)
        meets = ~flags(regions.owners[~cutting & (low + high > 0)], len(regions))
        partly = flags(regions.owners[cutting], len(regions))
        np.minimum.at(best, targets[meets & ~partly], ranks[meets & ~partly])
        live = meets & partly & (ranks < best[targets])
        waiting = np.bincount(targets[live], minlength=len(pieces))
        busy = waiting > 0
        done.append((pieces[~busy], rows[~busy], best[~busy]))
        if not busy.any():
            break
        cutting &= live[regions.owners]
        regions = Ragged(take(regions.values, cutting), np.bincount(regions.owners[cutting], minlength=len(live))[live])
        targets, ranks, waiting = (busy.cumsum() - 1)[targets[live]], ranks[live], waiting[busy]
        # A region from the middle of the list tends to halve it.
        owner, sides = regions.expand(starts_of(waiting) + waiting // 2)
        knives = take(regions.values, sides[best_of_groups(owner, high[cutting][sides])])
        pieces = join(poly.split(pieces[busy], knives))
        rows, best = np.tile(rows[busy], 2), np.tile(best[busy], 2)
        targets, regions, ranks = join([targets, targets + len(knives)]), join([regions] * 2), np.tile(ranks, 2)
    all_pieces, all_rows, all_best = zip(*done, strict=True)
    return join(all_pieces), join(all_rows), join(all_best)
