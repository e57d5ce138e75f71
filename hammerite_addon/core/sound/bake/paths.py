"""The way from a point sound to its listener, for showing. No level depends on it."""

from heapq import heappop, heappush
from math import dist

import numpy as np

from ...arrays.indexing import Array, best_of_runs
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds
from ...level.graph import Graph
from ...problems.diagnostics import Point
from .air import Air

_STRAIGHT = 1e-9
_METRES_FOR_A_DECIBEL = 1.0
"""How far round a path goes to avoid a door."""


class Pathfinder:
    """A* over the air's convex cells, so a path never leaves the air."""

    def __init__(self, graph: Graph, air: Air) -> None:
        self._gates = gates = air.gates[~graph.room_brushes.excluded[air.room[air.gates.cells]].any(axis=1)]
        self._planes, self._boxes = polyhedra.planes_of(air.cells), bounds(polyhedra.corners(air.cells))
        self._exits = Ragged.grouped(np.arange(len(gates)).repeat(2), gates.cells.ravel(), len(air.cells))
        self._rows = np.column_stack([gates.plane, bounds(gates.polygon)]).tolist()

    def path(self, source: Point, listener: Point, losses_db: Array) -> tuple[Point, ...]:
        """``losses_db`` is for each barrier. Where no air joins the two, the path is straight."""
        start, goal = self._cell_at(source), self._cell_at(listener)
        door_costs = np.append(losses_db * _METRES_FOR_A_DECIBEL, 0)[self._gates.side // 2]
        waiting: list[tuple[float, float, int, Point, tuple[int, ...]]] = [(0.0, 0.0, start, source, ())]
        done = set()
        while waiting:
            _, cost, cell, point, gates = heappop(waiting)
            if cell == goal:
                return source, *self._corners(source, listener, np.array(gates, np.intp)), listener
            if cell in done:
                continue
            done.add(cell)
            exits = self._exits.row(cell)
            for gate, beyond in zip(
                exits.tolist(), (self._gates.cells[exits].sum(axis=1) - cell).tolist(), strict=True
            ):
                if beyond not in done:
                    entry = _entry(self._rows[gate], point, listener)
                    reached = cost + dist(point, entry) + door_costs[gate]
                    heappush(waiting, (reached + dist(entry, listener), reached, beyond, entry, (*gates, gate)))
        return source, listener

    def _cell_at(self, point: Point) -> int:
        gaps = np.maximum(self._boxes[:, :3] - point, point - self._boxes[:, 3:]).max(axis=1)
        near = np.flatnonzero(gaps <= max(gaps.min(), 0) + 0.1)
        return int(near[polyhedra.depths(self._planes, near, np.tile(point, (len(near), 1))).argmax()])

    def _corners(self, start: Point, end: Point, gates: Array) -> list[Point]:
        """Bend the line at the gate that it misses by most, and do the same with both parts."""
        if not len(gates):
            return []
        rings, planes = self._gates.polygon[gates], take(self._gates.plane, gates)
        before, after = (np.abs(planes[:, :3] @ point - planes[:, 3]) for point in (start, end))
        aims = start + np.subtract(end, start) * (before / (before + after + 1e-12))[:, None]
        aims -= poly.signed_distances(aims, planes)[:, None] * planes[:, :3]
        edges, spokes = poly.edge_vectors(rings), take(aims, rings.owners) - rings.values
        inside = poly.lowest(poly.dot(poly.cross(edges, spokes), take(planes, rings.owners)[:, :3]), rings) >= 0
        feet = edges * (poly.dot(spokes, edges) / (poly.dot(edges, edges) + 1e-30)).clip(0, 1)[:, None]
        nearest = best_of_runs(-poly.norm(spokes - feet), rings.counts)
        points = np.where(inside[:, None], aims, (rings.values + feet)[nearest])
        detours = poly.norm(points - start) + poly.norm(points - end) - dist(start, end)
        if detours[worst := int(detours.argmax())] < _STRAIGHT:
            return []
        x, y, z = points[worst].tolist()
        return [
            *self._corners(start, (x, y, z), gates[:worst]),
            (x, y, z),
            *self._corners((x, y, z), end, gates[worst + 1 :]),
        ]


def _entry(gate: list[float], start: Point, end: Point) -> Point:
    """About where the shortest way between two points passes a gate, given as its plane and its box."""
    before, after = (abs(gate[0] * x + gate[1] * y + gate[2] * z - gate[3]) for x, y, z in (start, end))
    share = before / (before + after + 1e-12)
    x, y, z = (min(max(start[k] + share * (end[k] - start[k]), gate[4 + k]), gate[7 + k]) for k in range(3))
    return x, y, z
