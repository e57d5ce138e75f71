"""Routes as lines to draw: a point on each portal and at each corner, between a source and its listeners."""

import numpy as np

from ..arrays import Array, starts_of
from ..diagnostics import Point
from ..table import Ragged
from .rectangles import Rectangles, dot, length
from .routes import Routes

_TIGHTENINGS = 12


def paths(routes: Routes, steps: Array, listeners: Array) -> list[tuple[Point, ...]]:
    """For each step of a point source's routes, the path from the source to its own one of (3, n) listeners."""
    layout = routes.layout
    points, gates = _walk_back(routes, steps, listeners)
    inner = (gates.values >= 0).nonzero()[0]
    gate = gates.values[inner]
    place = inner - gates.starts[gates.owners[inner]]
    _tighten(points, [(inner[turn], layout.gate_shapes[gate[turn]]) for turn in (place % 2 == 1, place % 2 == 0)])
    points[:, inner] = layout.onto_gates(gate, points[:, inner].T).T
    kept = np.append(layout.gates.portal >= 0, True)[gates.values]
    _keep_corners(points, gates, kept)
    lines = Ragged(points.T, gates.counts).where(kept)
    flat = list(map(tuple, lines.values.tolist()))
    return [tuple(flat[start : start + count]) for start, count in zip(lines.starts, lines.counts, strict=True)]


def _walk_back(routes: Routes, step: Array, listeners: Array) -> tuple[Array, Ragged[Array]]:
    """The (3, n) points of all paths end to end, and the gate of each or -1. The routes' formulas know the corners."""
    steps, shapes = routes.steps, routes.layout.gate_shapes
    counts = routes.depths[step] + 2
    ends = starts_of(counts) + counts - 1
    points, gates = routes.emitters.center.repeat(counts.sum(), axis=1), np.full(counts.sum(), -1)
    points[:, ends] = listeners
    while (going := steps.parent[step] >= 0).any():
        step, ends = step[going], ends[going] - 1
        gates[ends], step, after = steps.entry[step], steps.parent[step], points[:, ends + 1]
        string = routes.strings(steps, step, after)
        bent = length(string.crossing - after) > 1e-3
        points[:, ends] = shapes[gates[ends]].crossing(np.where(bent, string.crossing, string.start), after)
    return points, Ragged(gates, counts)


def _tighten(points: Array, turns: list[tuple[Array, Rectangles]]) -> None:
    """Pull out the slack, moving every other point at a time within its gate."""
    for rows, shapes in turns * _TIGHTENINGS:
        old, before, after = (points.take(rows + offset, axis=1) for offset in (0, -1, 1))
        new = shapes.crossing(before, after)
        shorter = length(new - before) + length(after - new) < length(old - before) + length(after - old)
        points[:, rows] = np.where(shorter, new, old)


def _keep_corners(points: Array, gates: Ragged[Array], kept: Array) -> None:
    """Also keep each point at which its path bends, but not those where it crosses a seam in a straight line."""
    last, here = gates.starts, gates.starts + 1
    while (going := gates.values[here] >= 0).any():
        last, here = last[going], here[going]
        line, spoke = points[:, here + 1] - points[:, last], points[:, here] - points[:, last]
        foot = line * np.clip(dot(spoke, line) / np.maximum(dot(line, line), 1e-18), 0, 1)
        kept[here] |= length(spoke - foot) > 1e-4
        last, here = np.where(kept[here], here, last), here + 1
