"""Cutting polygons along the convex regions that lie over them."""

import numpy as np

from ..arrays.indexing import Array, best_of_runs, flags, places, starts_of
from ..arrays.table import Ragged, join, take
from . import polygons as poly
from .polygons import Polygons
from .tolerances import GRAZE

UNCOVERED = np.iinfo(np.int64).max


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
    return gathered(polygons, *cut_up(polygons, targets, regions, ranks))


def gathered(polygons: Polygons, pieces: Polygons, rows: Array, best: Array) -> tuple[Polygons, Array, Array]:
    """``overlay``'s results, given the pieces of some of the polygons, with their rows and ranks."""
    whole_ranks = np.full(len(polygons), UNCOVERED)
    whole_ranks[rows] = best
    mixed = flags(rows[best != whole_ranks[rows]], len(polygons))
    kept, whole = mixed[rows].nonzero()[0], (~mixed).nonzero()[0]
    if not len(kept):
        return polygons, whole, whole_ranks
    rows = np.concatenate([whole, rows[kept]])
    order = rows.argsort(kind="stable")
    ranks = np.concatenate([whole_ranks[whole], best[kept]])
    return join([polygons, pieces])[np.concatenate([whole, len(polygons) + kept])[order]], rows[order], ranks[order]


def cut_up(polygons: Polygons, targets: Array, regions: Ragged[Array], ranks: Array) -> tuple[Polygons, Array, Array]:
    """The pieces of the polygons that are targets, with their rows and ranks."""
    order, touched = targets.argsort(kind="stable"), flags(targets, len(polygons))
    targets, regions, ranks = places(touched)[targets[order]], regions[order], ranks[order]
    pieces, rows = polygons[touched], touched.nonzero()[0]
    best = np.full(len(rows), UNCOVERED)
    done = []
    while True:
        low, high = poly.distance_ranges(pieces, targets[regions.owners], regions.values)
        cutting = (low < -GRAZE) & (high > GRAZE)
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
        targets, ranks, waiting = places(busy)[targets[live]], ranks[live], waiting[busy]
        # A region from the middle of the list tends to halve it.
        owner, sides = regions.expand(starts_of(waiting) + waiting // 2)
        planes = take(regions.values, sides[best_of_runs(high[cutting][sides], np.bincount(owner))])
        pieces = join(poly.split(pieces[busy], planes))
        rows, best = np.tile(rows[busy], 2), np.tile(best[busy], 2)
        targets, regions, ranks = join([targets, targets + len(planes)]), join([regions] * 2), np.tile(ranks, 2)
    all_pieces, all_rows, all_best = zip(*done, strict=True)
    return join(all_pieces), join(all_rows), join(all_best)
