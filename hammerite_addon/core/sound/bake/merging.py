"""Growing pieces of air into compact lumps."""

from collections.abc import Callable

import numpy as np

from ...arrays.indexing import Array, best_of_groups, sum_by
from ...arrays.keys import edge_keys, unpacked_pairs
from ...arrays.table import Table
from ...geometry import polygons as poly
from ...steps import Steps
from .air import Skin

_MOST_ROUNDS = 60
_LEAST_JAMBS = 0.5
DOORWAY = 1.0
"""The square metres of wall, and the cubic metres of air, of a small doorway."""


class Lumps(Table):
    volume: Array
    surface: Array
    """Walls and open sides alike."""
    walls: Array
    """Their area, then the sum of their area vectors, which is short where walls face each other."""
    box: Array
    limit: Array
    """For the caller's rule. A merged lump has the least of its parts'."""


Rule = Callable[[Lumps, Lumps, Array], Array]
"""Whether each smaller lump may join its bigger neighbour, given the area that they share."""


def merged(lumps: Lumps, ends: Array, areas: Array, allowed: Rule) -> Steps[Array]:
    """Number each lump by what it grows into. ``ends`` holds the two lumps of each patch that may be merged across.

    In each round a lump asks to join the neighbour that it is most open to. Only some may, so that no chain forms.
    """
    label = np.arange(len(lumps))
    for number in range(_MOST_ROUNDS):
        apart = ends[:, 0] != ends[:, 1]
        keys, pair = np.unique(edge_keys(*ends[apart].T), return_inverse=True)
        ends, areas = np.column_stack(unpacked_pairs(keys)), sum_by(pair, areas[apart], len(keys))
        sizes = lumps.surface.round(4)[ends]
        small, big = np.where(sizes[:, :1] <= sizes[:, 1:], ends, ends[:, ::-1]).T
        smaller, bigger = lumps[small], lumps[big]
        asking = np.flatnonzero(allowed(smaller, bigger, areas) & ~_is_throat(smaller, bigger, areas))
        if not len(asking):
            break
        # Small pieces join each other first, so that a doorway is whole before a room can take it bit by bit.
        alike = asking[bigger.volume[asking] <= np.minimum(4 * smaller.volume[asking], DOORWAY)]
        asking = alike if len(alike) and number < _MOST_ROUNDS // 4 else asking
        asking = asking[best_of_groups(small[asking], areas[asking].round(4))]
        # The toss goes by place, so that an edit elsewhere in the level does not change it.
        moves = np.zeros(len(lumps), bool)
        moves[small[asking]] = (
            lumps.box[small[asking]].round(2) @ np.sqrt([2, 3, 5, 7, 11, 13]) * (number + 7)
        ) % 1 < 0.6
        asking = asking[moves[small[asking]] & ~moves[big[asking]]]

        target = np.arange(len(lumps))
        target[small[asking]] = big[asking]
        stays = target == np.arange(len(lumps))
        target = (stays.cumsum() - 1)[target]
        box, limit = lumps.box[stays], lumps.limit[stays]
        np.minimum.at(limit, target[~stays], lumps.limit[~stays])
        np.minimum.at(box[:, :3], target[~stays], lumps.box[~stays, :3])
        np.maximum.at(box[:, 3:], target[~stays], lumps.box[~stays, 3:])
        label, ends = target[label], target[ends]
        inside = ends[:, 0] == ends[:, 1]
        surface = sum_by(target, lumps.surface, len(box)) - 2 * sum_by(ends[inside, 0], areas[inside], len(box))
        volume, walls = (sum_by(target, column, len(box)) for column in (lumps.volume, lumps.walls))
        lumps = Lumps(volume, surface, walls, box, limit)
        yield number / _MOST_ROUNDS
    return label


def _is_throat(smaller: Lumps, bigger: Lumps, area: Array) -> Array:
    """A doorway stays apart from the rooms at its ends, since its jambs send sound back the way that it came."""
    narrow = (area < 0.6 * (smaller.surface - smaller.walls[:, 0])) & (area < bigger.surface / 8)
    return narrow & is_lined(smaller.walls, smaller.surface) & (smaller.volume < bigger.volume / 4)


def is_lined(walls: Array, surface: Array) -> Array:
    """Whether each lump lies between walls that face each other, given its ``walls`` and ``surface``."""
    return (walls[:, 0] > np.maximum(surface / 5, _LEAST_JAMBS)) & (poly.norm(walls[:, 1:]) < 0.4 * walls[:, 0])


def wall_sums(walls: Skin, groups: Array, count: int) -> Array:
    """``Lumps.walls``, given the lump of each cell."""
    vectors = poly.area_vectors(walls.polygon)
    return sum_by(groups[walls.cell], np.column_stack([poly.norm(vectors), vectors]), count)


def group_boxes(boxes: Array, groups: Array, count: int) -> Array:
    """The box round each group of boxes; a point at the origin for an empty group."""
    order, counts = groups.argsort(kind="stable"), np.bincount(groups, minlength=count)
    found, starts = np.zeros((count, 6)), (counts.cumsum() - counts)[counts > 0]
    found[counts > 0, :3] = np.minimum.reduceat(boxes[order, :3], starts)
    found[counts > 0, 3:] = np.maximum.reduceat(boxes[order, 3:], starts)
    return found
