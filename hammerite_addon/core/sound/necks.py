"""Necks: narrow ways between the chambers of one room, such as a doorway that is left between solids."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, group_rows, sum_by
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..level.graph import Graph
from .gates import Gates

_DECAY_LENGTH = 3.0
"""About how many mean free paths it takes for scattered sound to fall by a factor of e."""


def neck_lengths(graph: Graph, gates: Gates) -> Array:
    """For each gate, the metres of open room that would weaken scattered sound as much. Zero unless it is in a neck.

    A way is narrow if its area is under the square of the mean free path on both sides, and passes that share.
    """
    seams = np.flatnonzero(gates.portal < 0)
    volume = polyhedra.volumes(graph.cells).clip(0)
    surface = sum_by(graph.cells.owners, poly.areas(graph.cells.values.polygon), len(volume))
    ends, found = gates.cells[seams], np.zeros(len(gates))
    # Chambers start as cells. Each joins the neighbour that it shares most with, until only narrow ways are left.
    while len(seams):
        pair, first = group_rows(ends.min(axis=1), ends.max(axis=1))
        pairs, area = ends[first], sum_by(pair, gates.area[seams], len(first))
        path = 4 * volume / np.maximum(surface, 1e-9)
        # A doorway shares as much with both of its chambers, so the bigger one takes it.
        scores = area[:, None] * (1 + 1e-3 * np.log(volume[pairs[:, ::-1]] + 1e-12))
        widest = best_of_groups(pairs.ravel(), scores.ravel())
        wide = widest[area[widest >> 1] >= path[pairs.ravel()[widest]] ** 2] >> 1
        if not len(wide):
            path = path[pairs].min(axis=1)
            found[seams] = (_DECAY_LENGTH * path * np.log(np.maximum(path**2 / (area + 1e-12), 1)))[pair]
            break
        chamber = components(len(volume), *pairs[wide].T)
        ends, count = chamber[ends], chamber.max() + 1
        inner = ends[:, 0] == ends[:, 1]
        volume = sum_by(chamber, volume, count)
        surface = sum_by(chamber, surface, count) - 2 * sum_by(ends[inner, 0], gates.area[seams[inner]], count)
        seams, ends = seams[~inner], ends[~inner]
    return found
