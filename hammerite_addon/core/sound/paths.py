"""Routes as lines to draw: from a source to its listeners, by the corners and portals on the way."""

import numpy as np

from ..arrays.indexing import Array, ranges, starts_of
from ..arrays.table import Ragged
from ..geometry.rectangles import Rectangles, dot, length
from ..problems.diagnostics import Point
from .routes import Routes

_TIGHTENINGS = 12
_CUTTING_TURNS = 4
_FURTHEST = 40
"""The most cells that a short cut may cross."""


def paths(routes: Routes, exits: Ragged[Array], steps: Array, listeners: Array) -> list[tuple[Point, ...]]:
    """For each step of a point source's routes, the path from the source to its own one of (3, n) listeners.

    A path may take short cuts through the exits, which are listed by cell.
    """
    layout = routes.layout
    points, trail = _walk_back(routes, steps, listeners)
    gates = Ragged(routes.steps.entry[trail.values], trail.counts)
    inner = (gates.values >= 0).nonzero()[0]
    gate = gates.values[inner]
    place = inner - gates.starts[gates.owners[inner]]
    _tighten(points, [(inner[turn], layout.gate_shapes[gate[turn]]) for turn in (place % 2 == 1, place % 2 == 0)])
    points[:, inner] = layout.onto_gates(gate, points[:, inner].T).T
    kept = _corners(points, gates)
    _cut_corners(routes, exits, points, trail, kept)
    corners, passed = kept.nonzero()[0], inner[(layout.gates.portal[gate] >= 0) & ~kept[inner]]
    after = corners.searchsorted(passed)
    kept[passed] = ~_off_line(points, corners[after - 1], passed, corners[after])
    lines = Ragged(points.T, gates.counts).where(kept)
    flat = list(map(tuple, lines.values.tolist()))
    return [tuple(flat[start : start + count]) for start, count in zip(lines.starts, lines.counts, strict=True)]


def _walk_back(routes: Routes, step: Array, listeners: Array) -> tuple[Array, Ragged[Array]]:
    """The (3, n) points of all paths end to end, and the step that enters a cell at each, which is 0 at the ends."""
    steps, shapes = routes.steps, routes.layout.gate_shapes
    counts = routes.depths[step] + 2
    ends = starts_of(counts) + counts - 1
    points, trail = routes.emitters.center.repeat(counts.sum(), axis=1), np.zeros(counts.sum(), np.intp)
    points[:, ends] = listeners
    while (going := steps.parent[step] >= 0).any():
        step, ends = step[going], ends[going] - 1
        trail[ends], step, after = step, steps.parent[step], points[:, ends + 1]
        string = routes.strings(steps, step, after)
        bent = length(string.crossing - after) > 1e-3
        gates = shapes[steps.entry[trail[ends]]]
        points[:, ends] = gates.crossing(np.where(bent, string.crossing, string.start), after)
    return points, Ragged(trail, counts)


def _tighten(points: Array, turns: list[tuple[Array, Rectangles]]) -> None:
    """Pull out the slack, moving every other point at a time within its gate."""
    for rows, shapes in turns * _TIGHTENINGS:
        old, before, after = (points.take(rows + offset, axis=1) for offset in (0, -1, 1))
        new = shapes.crossing(before, after)
        shorter = length(new - before) + length(after - new) < length(old - before) + length(after - old)
        points[:, rows] = np.where(shorter, new, old)


def _corners(points: Array, gates: Ragged[Array]) -> Array:
    """Flag the ends of each path, and the points where it bends."""
    kept, last, here = gates.values < 0, gates.starts, gates.starts + 1
    while (going := gates.values[here] >= 0).any():
        last, here = last[going], here[going]
        kept[here] = _off_line(points, last, here, here + 1)
        last, here = np.where(kept[here], here, last), here + 1
    return kept


def _cut_corners(routes: Routes, exits: Ragged[Array], points: Array, trail: Ragged[Array], kept: Array) -> None:
    """Leave out the corners that are not in the way: a route's gates may lie to one side of the shortest line."""

    def cut(before: Array, after: Array) -> None:
        cells = routes.steps.cell[trail.values[before]]
        clear = routes.layout.in_sight(exits, cells, points[:, before], points[:, after], _FURTHEST)
        kept[ranges(before[clear] + 1, (after - before - 1)[clear])] = False

    inner, ends = trail.values > 0, trail.starts + trail.counts - 1
    corners = (kept & (np.arange(len(kept)) < ends[trail.owners] - 1)).nonzero()[0]
    cut(corners, ends[trail.owners[corners]])
    corners = (kept & inner).nonzero()[0]
    cut(trail.starts[trail.owners[corners]], corners)
    for turn in range(_CUTTING_TURNS):
        corners = kept.nonzero()[0]
        place = np.arange(len(corners)) - corners.searchsorted(trail.starts)[trail.owners[corners]]
        tried = (inner[corners] & ((place + turn) % 2 == 1)).nonzero()[0]
        cut(corners[tried - 1], corners[tried + 1])


def _off_line(points: Array, before: Array, here: Array, after: Array) -> Array:
    line, spoke = points[:, after] - points[:, before], points[:, here] - points[:, before]
    foot = line * np.clip(dot(spoke, line) / np.maximum(dot(line, line), 1e-18), 0, 1)
    return length(spoke - foot) > 1e-4
