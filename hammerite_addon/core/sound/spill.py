"""Sound spills through every gate, which is what makes walking a fade.

Each cell has a smooth formula for its level, but two cells' formulas may disagree where they meet. So a listener
hears the loudest of the formulas of all cells nearby, each less a toll: the greatest, over the gates on the way, of
a slope times the listener's distance from the gate plus the loss of its door. A gate costs nothing to a listener who
stands in it, so both of its sides give the same answer there, whatever the formulas are. The level then changes no
faster than the slope plus that of the steepest formula.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..arrays.indexing import Array, group_rows, run_heads
from ..arrays.table import Ragged, take
from ..geometry.boxes import grown, meeting_pairs
from ..geometry.polygons import norm
from .bands import SILENCE_DB
from .layout import Layout

SLOPE = 26.0
"""The weather's slope: dB for each metre, in the low band."""
_TILT = np.array([1.0, 1.04, 1.1])
_NEIGHBORHOOD_SIZE = 6.0
_POINTS_AT_ONCE = 10_000

Formula = Callable[[Array, Array], Array]
"""From cells and (3, n) points to (n, 3) dB."""


class Fade:
    """For one source and one state of the doors."""

    def __init__(self, neighborhoods: Neighborhoods, losses: Array, ceilings: Array) -> None:
        """``losses`` has the low band's dB for each gate. Each cell's formula is held to its (3,) ceiling, in dB."""
        self._neighborhoods, self._losses, self._ceilings = neighborhoods, losses, ceilings
        self._loudest = neighborhoods.loudest(ceilings)

    def levels(self, formula: Formula, cells: Array, points: Array, own: Array) -> Array:
        """(n, 3) dB, given what the formula says for each point's own cell."""
        levels = np.minimum(own, take(self._ceilings, cells))
        room = self._neighborhoods.room(self._loudest, cells, levels)
        busy = (room > 0).nonzero()[0]
        for start in range(0, len(busy), _POINTS_AT_ONCE):
            rows = busy[start : start + _POINTS_AT_ONCE]
            point, cell, toll = _cells_nearby(
                self._neighborhoods, self._losses, cells[rows], points.take(rows, axis=1), room[rows]
            )
            point, toll, ceilings = rows[point], toll[:, None] * _TILT, take(self._ceilings, cell)
            louder = (ceilings - toll > take(levels, point)).any(axis=1).nonzero()[0]
            if len(louder):
                point = point[louder]
                heads = run_heads(point).nonzero()[0]
                heard = np.minimum(formula(cell[louder], points.take(point, axis=1)), ceilings[louder]) - toll[louder]
                levels[point[heads]] = np.maximum(levels[point[heads]], np.maximum.reduceat(heard, heads))
        return levels


def _cells_nearby(
    neighborhoods: Neighborhoods, losses: Array, cells: Array, points: Array, room: Array
) -> tuple[Array, Array, Array]:
    """For each point in order, the other cells within its room: the point, the cell and the least toll."""
    layout, slope = neighborhoods.layout, neighborhoods.slope
    exits, count = layout.exits, len(layout.exits)
    point, cell, toll, entry = np.arange(len(cells)), cells, np.zeros(len(cells)), np.full(len(cells), -1)
    keys, tolls = point * count + cell, toll.copy()
    while True:
        parent, index = exits.expand(cell)
        side = exits.values[index]
        onward = (side != entry[parent]).nonzero()[0]
        parent, side = parent[onward], side[onward]
        point, gate = point[parent], side >> 1
        toll = np.maximum(toll[parent], slope * layout.gate_distances(gate, points.take(point, axis=1)) + losses[gate])
        near = (toll < room[point]).nonzero()[0]
        if not len(near):
            break
        entry, toll = side[near] ^ 1, toll[near]
        found = point[near] * count + layout.gate_cells[entry]
        order = np.lexsort((toll, found))
        order = order[run_heads(found[order])]
        found, entry, toll = found[order], entry[order], toll[order]
        place = keys.searchsorted(found)
        known = keys.take(place, mode="clip") == found
        better = known & (toll < tolls.take(place, mode="clip"))
        tolls[place[better]] = toll[better]
        new = ~known
        keys, tolls = np.concatenate([keys, found[new]]), np.concatenate([tolls, toll[new]])
        order = keys.argsort(kind="stable")
        keys, tolls, new = keys[order], tolls[order], (new | better).nonzero()[0]
        (point, cell), entry, toll = np.divmod(found[new], count), entry[new], toll[new]
    point, cell = np.divmod(keys, count)
    other = cell != cells[point]
    return point[other], cell[other], tolls[other]


class Neighborhoods:
    """Cells in small groups, for telling quickly that nothing loud is near. They never change a result."""

    def __init__(self, layout: Layout, slope: float) -> None:
        self.layout, self.slope, boxes = layout, slope, layout.graph.cell_boxes
        places = np.floor((boxes[:, :3] + boxes[:, 3:]) / (2 * _NEIGHBORHOOD_SIZE))
        self._of_cell, first = group_rows(layout.graph.rooms.cells.owners, *places.T)
        self._cells = Ragged.grouped(np.arange(len(boxes)), self._of_cell, len(first))
        boxes = boxes[self._cells.values]
        low, high = (
            np.minimum.reduceat(boxes[:, :3], self._cells.starts),
            np.maximum.reduceat(boxes[:, 3:], self._cells.starts),
        )
        boxes = np.concatenate([low, high], axis=1)
        one, other = meeting_pairs(grown(boxes, -SILENCE_DB / slope), boxes)
        gaps = np.maximum(np.maximum(take(low, one) - take(high, other), take(low, other) - take(high, one)), 0)
        self._near = Ragged.grouped(other, one, len(first))
        self._tolls = Ragged(slope * norm(gaps)[:, None], self._near.counts)

    def loudest(self, ceilings: Array) -> Array:
        """From the ceilings of cells, those of neighbourhoods."""
        return np.maximum.reduceat(take(ceilings, self._cells.values), self._cells.starts)

    def room(self, loudest: Array, cells: Array, levels: Array) -> Array:
        """For each point, the highest toll at which another cell might still be louder than its own."""
        own = self._of_cell[cells]
        if len(cells) == 1:
            leads = (take(loudest, self._near.row(own[0])) - levels) / _TILT
            return np.array([leads.max(where=leads > self._tolls.row(own[0]), initial=0)])
        order = own.argsort()
        heads = run_heads(own[order])
        quietest = np.minimum.reduceat(take(levels, order), heads.nonzero()[0])
        group, index = self._near.expand(own[order[heads]])
        near = take(loudest, self._near.values[index])
        heard = near - take(self._tolls.values, index) * _TILT > take(quietest, group)
        top = np.maximum.reduceat(np.where(heard, near, SILENCE_DB), run_heads(group).nonzero()[0])
        room = np.empty(len(cells))
        room[order] = ((take(top, heads.cumsum() - 1) - take(levels, order)) / _TILT).max(axis=1)
        return room
