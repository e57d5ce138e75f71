"""A route, and reading off the rooms and openings that it passes."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, matches, run_heads
from ..arrays.table import join
from ..geometry import polygons as poly
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from ..level.rays import crossings
from ..problems.diagnostics import Point

_LOOK_EVERY = 0.1
"""Rooms that overlap have no aperture between them, so the room is also looked up at this interval."""


@dataclass(frozen=True)
class Route:
    rooms: tuple[int, ...]
    """Ids, in order."""
    portals: tuple[int, ...]
    """The ids of the apertures that it passes through."""
    openings: tuple[str, ...]
    """The names of the openings that it passes through, if they have one."""
    waypoints: tuple[Point, ...]
    """Where the agent's feet go, in straight lines from each to the next."""
    length: float


def describe(graph: Graph, feet: Array, waist: float) -> Route:
    """The route through (n, 3) points. The agent is in the room that holds its waist."""
    feet = _corners(feet)
    line, links = feet + np.array([0, 0, waist]), graph.portals.links
    lengths = poly.norm(np.diff(line, axis=0))
    reached = np.append(0, lengths.cumsum())
    leg, link, share = crossings(links.values.polygon, links.values.plane, line[:-1], line[1:])
    passed = reached[leg] + share * lengths[leg]
    crossed = links.owners[link]
    rows = crossed[passed.argsort(kind="stable")]
    looks = np.concatenate([np.arange(0, reached[-1], _LOOK_EVERY), reached, passed - 2 * TOUCH, passed + 2 * TOUCH])
    looks = np.sort(looks)
    rooms = graph.rooms_at(np.stack([np.interp(looks, reached, axis) for axis in line.T], axis=1))
    looks, rooms = looks[rooms > 0], rooms[rooms > 0]

    # A passage that pokes into its rooms has no aperture, so being in it counts as well.
    passages = graph.openings.passages
    look, passage = matches(rooms, graph.rooms.id[passages.values])
    openings = join([graph.portal_openings[crossed], passages.owners[passage]])
    openings = openings[join([passed, looks[look]]).argsort(kind="stable")]
    return Route(
        rooms=tuple(rooms[run_heads(rooms)].tolist()),
        portals=tuple(graph.portals.id[rows[run_heads(rows)]].tolist()),
        openings=tuple(name for name in graph.openings.name[openings[run_heads(openings)]].tolist() if name),
        waypoints=tuple(map(tuple, feet.tolist())),
        length=float(reached[-1]),
    )


def _corners(points: Array) -> Array:
    """Leave out the points that are within a millimetre of the line between those that stay."""
    keep, spans = np.zeros(len(points), bool), [(0, len(points) - 1)]
    keep[[0, -1]] = True
    while spans:
        first, last = spans.pop()
        line, offsets = points[last] - points[first], points[first + 1 : last] - points[first]
        astray = poly.norm(offsets - np.outer((offsets @ line / max(line @ line, 1e-18)).clip(0, 1), line))
        if astray.max(initial=0) > TOUCH:
            furthest = first + 1 + int(astray.argmax())
            keep[furthest] = True
            spans += [(first, furthest), (furthest, last)]
    return points[keep]
