"""The way from a point sound to its listener, for showing. No level depends on it.

A path passes a few dozen gates, which plain Python deals with sooner than numpy gets going.
"""

from functools import cache
from heapq import heappop, heappush
from math import dist
from typing import NamedTuple

import numpy as np

from ...arrays.indexing import Array
from ...arrays.table import Ragged
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds
from ...level.graph import Graph
from ...problems.diagnostics import Point
from ..baked import SNAP
from .air import Air

_STRAIGHT = 1e-9
_METRES_FOR_A_DECIBEL = 1.0
"""How far round a path goes to avoid a door."""


class _Gate(NamedTuple):
    plane: list[float]
    box: list[float]
    edges: list[list[float]]
    """For each: its start, its vector, and a vector that points out of the gate."""


class Pathfinder:
    """A* over the air's convex cells, so a path never leaves the air."""

    def __init__(self, graph: Graph, air: Air) -> None:
        self._gates = gates = air.gates[~graph.room_brushes.excluded[air.room[air.gates.cells]].any(axis=1)]
        self._planes, self._boxes = polyhedra.planes_of(air.cells), bounds(polyhedra.corners(air.cells)).T.copy()
        self._of_cell = Ragged.grouped(np.arange(len(gates)).repeat(2), gates.cells.ravel(), len(air.cells))
        rings, along = gates.polygon, poly.edge_vectors(gates.polygon)
        outward = poly.cross(along, gates.plane[rings.owners, :3])
        self._edges = Ragged(np.column_stack([rings.values, along, outward]), rings.counts)
        self._gate_boxes, self._exits = bounds(rings), cache(self._list_exits)

    def path(self, source: Point, listener: Point, losses_db: Array) -> tuple[Point, ...]:
        """``losses_db`` is for each barrier. Where no air joins the two, the path is straight."""
        start, goal = self._cell_at(source), self._cell_at(listener)
        door_costs = [*(losses_db * _METRES_FOR_A_DECIBEL).tolist(), 0.0]
        waiting: list[tuple[float, float, int, Point, tuple[_Gate, ...]]] = [(0.0, 0.0, start, source, ())]
        done = set()
        while waiting:
            _, cost, cell, point, gates = heappop(waiting)
            if cell == goal:
                return source, *_corners(source, listener, gates), listener
            if cell in done:
                continue
            done.add(cell)
            for beyond, barrier, gate in self._exits(cell):
                if beyond not in done:
                    entry = _in_box(gate.box, *_crossing(gate.plane, point, listener))
                    reached = cost + dist(point, entry) + door_costs[barrier]
                    heappush(waiting, (reached + dist(entry, listener), reached, beyond, entry, (*gates, gate)))
        return source, listener

    def _list_exits(self, cell: int) -> list[tuple[int, int, _Gate]]:
        """The cell beyond each gate, its barrier or -1, and the gate."""
        rows, gates = self._of_cell.row(cell), self._gates
        edges = (self._edges.row(row).tolist() for row in rows)
        own = map(_Gate, gates.plane[rows].tolist(), self._gate_boxes[rows].tolist(), edges)
        return list(
            zip((gates.cells[rows].sum(axis=1) - cell).tolist(), (gates.side[rows] // 2).tolist(), own, strict=True)
        )

    def _cell_at(self, point: Point) -> int:
        column = np.array(point)[:, None]
        gaps = np.maximum(self._boxes[:3] - column, column - self._boxes[3:]).max(axis=0)
        near = (gaps <= max(gaps.min(), 0) + SNAP).nonzero()[0]
        if len(near) == 1:
            return int(near[0])
        return int(near[polyhedra.depths(self._planes, near, column.T.repeat(len(near), axis=0)).argmax()])


def _corners(start: Point, end: Point, gates: tuple[_Gate, ...]) -> list[Point]:
    """Bend the line at the gate that it misses by most, and do the same with both parts."""
    points = [_in_gate(gate, *_crossing(gate.plane, start, end)) for gate in gates]
    lengths = [dist(start, point) + dist(point, end) for point in points]
    if not gates or max(lengths) < dist(start, end) + _STRAIGHT:
        return []
    worst = lengths.index(max(lengths))
    return [
        *_corners(start, points[worst], gates[:worst]),
        points[worst],
        *_corners(points[worst], end, gates[worst + 1 :]),
    ]


def _crossing(plane: list[float], start: Point, end: Point) -> Point:
    """Where the shortest way between two points meets a plane."""
    (a, b, c, d), (x, y, z), (u, v, w) = plane, start, end
    before, after = a * x + b * y + c * z - d, a * u + b * v + c * w - d
    share = abs(before) / (abs(before) + abs(after) + 1e-12)
    off = before + share * (after - before)
    return x + share * (u - x) - off * a, y + share * (v - y) - off * b, z + share * (w - z) - off * c


def _in_box(box: list[float], x: float, y: float, z: float) -> Point:
    return min(max(x, box[0]), box[3]), min(max(y, box[1]), box[4]), min(max(z, box[2]), box[5])


def _in_gate(gate: _Gate, x: float, y: float, z: float) -> Point:
    """The nearest point of the gate to one in its plane."""
    feet = []
    for a, b, c, u, v, w, i, j, k in gate.edges:
        if (x - a) * i + (y - b) * j + (z - c) * k > 0:
            share = min(max(((x - a) * u + (y - b) * v + (z - c) * w) / (u * u + v * v + w * w), 0), 1)
            feet.append((a + share * u, b + share * v, c + share * w))
    return min(feet, key=lambda foot: dist(foot, (x, y, z))) if feet else (x, y, z)
