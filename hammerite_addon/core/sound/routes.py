"""The shortest ways round solids, from emitters to every cell that they reach.

A route into a cell is kept as a formula that holds throughout the cell: a known length up to the last firm bend,
then a string pulled tight from there through one gate, the one that hides most of the cell.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, best_of_groups, blocks, flags, group_rows, ranges, run_heads, starts_of
from ..arrays.table import Ragged, Table, join, take
from ..geometry.rectangles import Rectangles, length
from .layout import Layout
from .records import Records, tolerance

_WAVE = 8.0
_FURTHEST_SIGHT = 12
_STEPS_AT_ONCE = 1000
_WAYS_PAST_DOORS = 4


@dataclass(frozen=True, eq=False)
class Steps(Table):
    """One route's entry into one cell."""

    emitter: Array
    cell: Array
    parent: Array
    """The step before, or -1."""
    entry: Array
    """The gate that it came in by, or -1."""
    gate: Array
    """The gate in its formula. Numbers past the last gate are the emitters themselves."""
    bend: Array
    travelled: Array
    """From the emitter to the bend. Zero when there is no bend, and the string starts on the emitter."""
    toll: Array
    """Metres that count against the route when routes compete, and for nothing else."""
    doors: Array
    """The bits of the doors on the way."""


@dataclass(frozen=True, eq=False)
class _Offers(Table):
    """Steps that still have their parents' formulas, and the bend that each could take at its old gate."""

    place: Array
    cost: Array
    step: Steps
    bend: Array
    travelled: Array


@dataclass(frozen=True, eq=False)
class Strings:
    """Routes to particular points."""

    length: Array
    straight: Array
    """The distance to the emitter, through anything."""
    start: Array
    """(3, n): the last firm bend, or a point on the emitter."""
    crossing: Array
    """(3, n): where the string passes its gate."""


@dataclass(frozen=True, eq=False)
class Reaches:
    """The shortest route for each pair of a point and an emitter that reaches it, in the order of the points."""

    point: Array
    emitter: Array
    distance: Array
    detour: Array
    """What the route adds to the straight line."""
    squeeze: Array
    """What the necks on the way add for scattered sound, in metres."""
    strings: Strings
    """All that were tried, pair after pair."""
    heads: Array
    """Which of them is the first of its pair."""


class Routes:
    def __init__(
        self,
        layout: Layout,
        emitters: Rectangles,
        starts: Array,
        cells: Array,
        tolls: Array,
        regions: Array,
        doors: Array,
    ) -> None:
        """Emitter ``starts[i]`` touches ``cells[i]``. Each gate has a toll, infinite if it bars the way.

        Cells have region numbers, and no route may leave the region that it starts in. ``doors`` has a bit for each
        gate that has a door, and zero for the rest: a few routes through different doors are kept side by side.
        """
        self.layout, self.emitters = layout, emitters
        self._shapes = layout.gate_shapes.followed_by(emitters)
        self._exits = layout.exits.where(np.isfinite(tolls)[layout.exits.values >> 1])
        self.steps = self._spread(starts, cells, tolls, regions, doors)
        self._squeezes = self.along(np.add, layout.necks, 0.0)
        useful = self._useful()
        self.by_cell = Ragged.grouped(useful, self.steps.cell[useful], len(regions))
        """For each cell, the steps that are best somewhere in it, in the order of their emitters."""
        self.heads = run_heads(self.by_cell.owners * len(emitters) + self.steps.emitter[self.by_cell.values])
        """Which of those is the first of its cell and emitter."""

    def strings(self, steps: Steps, rows: Array, points: Array) -> Strings:
        """Pull each listed step's string to its own one of (3, n) points."""
        emitters, travelled = self.emitters[steps.emitter[rows]], steps.travelled[rows]
        bend, bent = take(steps.bend, rows).T.copy(), travelled > 0
        nearest = emitters.nearest(points)
        crossing = self._shapes[steps.gate[rows]].crossing(np.where(bent, bend, nearest), points)
        start = np.where(bent, bend, emitters.nearest(crossing))
        total = travelled + length(crossing - start) + length(points - crossing)
        return Strings(total, length(points - nearest), start, crossing)

    def measure(self, cells: Array, points: Array) -> Reaches:
        """For (3, n) points, each as if in its listed cell."""
        point, index = self.by_cell.expand(cells)
        rows = self.by_cell.values[index]
        strings = self.strings(self.steps, rows, points.take(point, axis=1))
        heads = self.heads[index]
        distance, squeezed = strings.length, strings.length + self._squeezes[rows]
        straight, rivals = strings.straight, (~heads).nonzero()[0]
        if len(rivals):
            # Most pairs have one route, so this is far quicker than a reduction over all of them.
            first, pair = heads.nonzero()[0], rivals - np.arange(1, len(rivals) + 1)
            point, rows, straight = point[first], rows[first], straight[first]
            distance, squeezed, others = distance[first], squeezed[first], squeezed[rivals]
            np.minimum.at(distance, pair, strings.length[rivals])
            np.minimum.at(squeezed, pair, others)
        detour = np.maximum(distance - straight, 0)
        return Reaches(point, self.steps.emitter[rows], distance, detour, squeezed - distance, strings, heads)

    @cached_property
    def depths(self) -> Array:
        """For each step, the number of gates on its route."""
        return self.along(np.add, np.ones(len(self.layout.gates), np.intp), 0)

    def least_lengths(self) -> tuple[Array, Array, Array]:
        """For each step in ``by_cell``, the least length, detour and squeeze that its route has within the cell."""
        rows, corners = self.by_cell.values, np.array(self.emitters.corners())
        steps = self.steps[rows]
        boxes = take(self.layout.graph.cell_boxes, steps.cell).T
        low, high = (
            np.where(steps.travelled > 0, steps.bend.T, extreme[:, steps.emitter])
            for extreme in (corners.min(axis=0), corners.max(axis=0))
        )
        by_boxes = steps.travelled + length(np.maximum(np.maximum(boxes[:3] - high, low - boxes[3:]), 0))
        middle, radius = self.strings(self.steps, rows, (boxes[:3] + boxes[3:]) / 2), length(boxes[3:] - boxes[:3]) / 2
        least = np.maximum(by_boxes, middle.length - radius)
        return least, np.maximum(least - middle.straight - radius, 0), self._squeezes[rows]

    def along(self, combine: np.ufunc, values: Array, nothing: float) -> Array:
        """For each step, the values of the gates on its route combined, by doubling the stretch that each covers."""
        found, above = np.append(values, nothing)[self.steps.entry], np.maximum(self.steps.parent, 0)
        while above.any():
            found, above = combine(found, found[above]), above[above]
        return found

    def _spread(self, starts: Array, cells: Array, tolls: Array, regions: Array, doors: Array) -> Steps:
        """Advance all routes together, nearest first. One goes through a gate if it is the best yet at its middle."""
        layout = self.layout
        passable = np.isfinite(tolls)
        exits = self._exits
        # Each emitter has a slot for each gate of its region.
        by_region = Ragged.grouped(passable.nonzero()[0], regions[layout.gates.cells[passable, 0]], len(regions))
        gate_slot, slots = np.zeros(len(tolls), np.intp), np.zeros(len(self.emitters), np.intp)
        gate_slot[by_region.values] = ranges(np.zeros_like(by_region.counts), by_region.counts)
        slots[starts] = by_region.counts[regions[cells]]
        first_slot, records = starts_of(slots), Records(slots.sum(), _WAYS_PAST_DOORS if doors.any() else 1)

        none, zeros, bends = np.full(len(starts), -1), np.zeros(len(starts)), np.zeros((len(starts), 3))
        front = Steps(starts, cells, none, none, len(tolls) + starts, bends, zeros, zeros, np.zeros_like(none))
        found, done = [front], 0
        waiting: list[_Offers] = []
        while len(front):
            parent, index = exits.expand(front.cell)
            onward = exits.values[index] >> 1 != front.entry[parent]
            parent, side = parent[onward], exits.values[index[onward]]
            gate = side >> 1
            strings = self.strings(front, parent, layout.gate_shapes.center.take(gate, axis=1))
            slot, cost = first_slot[front.emitter[parent]] + gate_slot[gate], strings.length + front.toll[parent]
            better, places = records.enter(slot, cost, front.doors[parent] | doors[gate], side)
            gate, before, bend = gate[better], front[parent[better]], strings.crossing[:, better]
            after = before.having(
                cell=layout.gate_cells[side[better] ^ 1],
                parent=done + parent[better],
                entry=gate,
                toll=before.toll + tolls[gate],
                doors=before.doors | doors[gate],
            )
            travelled = before.travelled + length(bend - strings.start[:, better])
            offers = join([*waiting, _Offers(places, cost[better], after, bend.T, travelled)])
            # A route that ran ahead through a few big cells would only be overtaken, and all that follows it redone.
            cost = offers.cost + tolls[offers.step.entry]
            alive = records.stand(offers.place, offers.cost)
            due = alive & (cost <= cost.min(where=alive, initial=np.inf) + _WAVE)
            due = due.nonzero()[0]
            due = due[best_of_groups(offers.step.emitter[due] * len(regions) + offers.step.cell[due], -cost[due])]
            alive[due] = False
            done, waiting, offers = done + len(front), [offers[alive]], offers[due]
            front = join([self._refit(offers[part]) for part in blocks(np.ones(len(offers), np.intp), _STEPS_AT_ONCE)])
            found.append(front)
        return join(found)

    def _refit(self, offers: _Offers) -> Steps:
        """Choose the formula that best fits each step's new cell: the old gate, the new one, or a bend and the new."""
        steps, count = offers.step, len(offers)
        bent = steps.having(gate=steps.entry, bend=offers.bend, travelled=offers.travelled + 1e-9)
        options = join([steps, steps.having(gate=steps.entry), bent])
        probes = self.layout.probes.shape[2]
        strings = self._to_probes(options, np.arange(3 * count))
        lengths = strings.length.reshape(3, count, probes)
        # Either gate alone gives too short a length, and the fixed bend too long a one. The truth passes both gates.
        crossing = strings.crossing[:, 2 * count * probes :]
        truth = self.strings(steps, np.arange(count).repeat(probes), crossing).length
        points = self._probes(steps.cell)
        truth += length(points - crossing)
        # But a probe that the old formula reaches by some other gate is no further for being on the wrong side of this.
        doubtful = (truth > strings.length[: len(truth)] + tolerance(truth)).nonzero()[0]
        ends = strings.crossing[:, doubtful]
        cells = steps.cell[doubtful // probes]
        clear = doubtful[self.layout.in_sight(self._exits, cells, points[:, doubtful], ends, _FURTHEST_SIGHT)]
        truth[clear] = strings.length[clear]
        errors = np.abs(lengths - truth.reshape(count, probes)).sum(axis=2).round(4)
        return options[errors.argmin(axis=0) * count + np.arange(count)]

    def _probes(self, cells: Array) -> Array:
        return self.layout.probes.take(cells, axis=1).reshape(3, -1)

    def _to_probes(self, steps: Steps, rows: Array) -> Strings:
        return self.strings(steps, rows.repeat(self.layout.probes.shape[2]), self._probes(steps.cell[rows]))

    def _useful(self) -> Array:
        steps, probes = self.steps, self.layout.probes.shape[2]
        group, first = group_rows(steps.cell, steps.emitter, steps.doors)
        rivals = (np.bincount(group, minlength=len(first))[group] > 1).nonzero()[0]
        parts = blocks(np.ones(len(rivals), np.intp), _STEPS_AT_ONCE)
        costs = np.concatenate([self._to_probes(steps, rivals[part]).length for part in parts])
        costs = (costs + steps.toll[rivals].repeat(probes)).round(3)
        contests = (group[rivals, None] * probes + np.arange(probes)).ravel()
        useful = ~flags(rivals, len(steps)) | flags(rivals[best_of_groups(contests, -costs) // probes], len(steps))
        return useful.nonzero()[0][group[useful].argsort(kind="stable")]
