"""Which opening each door fills, and how much it lets through."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays.indexing import Array, best_of_groups
from ..geometry import polygons as poly
from ..geometry.boxes import bounds, grown, meeting_pairs, point_boxes
from ..level.entities import Door
from ..level.graph import Graph
from ..problems.diagnostics import Diagnostic, Point
from ..problems.errors import HammeriteError

STANDS_WITHIN = 0.3
"""A door with no opening's name stands in the nearest aperture, if that is no more than this many metres away."""
_LOW_BAND_SHARE = 0.94
"""Of a door's ``loss_db``, what the low band loses, so that the three together lose about all of it."""


def door_portals(graph: Graph) -> Array:
    """For each door, the row of its portal, or -1."""
    doors = graph.entities.doors
    if not doors:
        return np.zeros(0, np.intp)
    named = {name: row for row, name in enumerate(graph.portals.name.tolist()) if name}
    found = np.array([named.get(door.portal, -1) for door in doors])
    unnamed = [index for index, door in enumerate(doors) if not door.portal]
    if unnamed and graph.portals.aperture.any():
        found[unnamed] = _apertures_at(graph, np.array([doors[index].position for index in unnamed], float))
    return found


def door_places(doors: Sequence[Door]) -> list[str | Point]:
    """All that decides which portals they fill."""
    return [door.portal or door.position for door in doors]


def _apertures_at(graph: Graph, points: Array) -> Array:
    links = graph.portals.links
    # Anywhere in a passage is in its doorway, however thick the wall.
    cells = graph.cells_at(points)
    rooms = np.where(cells >= 0, graph.rooms.cells.owners[cells], -1)
    passages = np.where(graph.room_brushes.passage[rooms], rooms, -1)
    point, link = meeting_pairs(grown(point_boxes(points), STANDS_WITHIN), bounds(links.values.polygon))
    for index in np.flatnonzero(passages >= 0):
        own = links.expand(np.flatnonzero((graph.portal_rooms == passages[index]).any(axis=1)))[1]
        point, link = np.append(point, np.full(len(own), index)), np.append(link, own)
    pieces, portal = links.values[link], links.owners[link]
    sides = poly.edge_planes(pieces.polygon, pieces.plane[:, :3])
    beside = poly.highest(poly.heights(points[point].repeat(sides.counts, axis=0), sides.values), sides)
    distance = np.hypot(poly.heights(points[point], pieces.plane), np.maximum(beside, 0))
    near = np.flatnonzero(
        (distance <= STANDS_WITHIN) | (graph.portal_rooms[portal] == passages[point, None]).any(axis=1)
    )
    best = near[best_of_groups(point[near], -distance[near])]
    found = np.full(len(points), -1)
    found[point[best]] = portal[best]
    return found


def door_diagnostics(graph: Graph) -> list[Diagnostic]:
    """A warning for each door that fills no opening."""
    missing = [door for door, row in zip(graph.entities.doors, door_portals(graph), strict=True) if row < 0]
    return [Diagnostic("warning", "door-without-opening", _why(door), (door.name,), door.position) for door in missing]


def _why(door: Door) -> str:
    if door.portal:
        return f'Door "{door.name}" stops no sound: no opening is named "{door.portal}"'
    return f'Door "{door.name}" stops no sound: it names no opening and stands in none'


def moved_doors(doors: Sequence[Door], openness: Mapping[str, float]) -> tuple[Door, ...]:
    """All of them, the named ones with their new openness."""
    if unknown := openness.keys() - {door.name for door in doors}:
        raise HammeriteError(f'There is no door named "{min(unknown)}"')
    return tuple(replace(door, openness=openness[door.name]) if door.name in openness else door for door in doors)


def portal_losses(doors: Sequence[Door], rows: Array, portal_count: int) -> Array:
    """The dB that the low band loses at each portal. A last entry, of zero, serves the row -1."""
    openness = np.array([door.openness for door in doors], float).clip(0, 1)
    shut = np.array([max(door.loss_db, 0) for door in doors], float) * _LOW_BAND_SHARE
    # The gap passes everything, and the leaf covers the rest.
    losses = -10 * np.log10(np.maximum(openness + (1 - openness) * 10 ** (-shut / 10), 1e-30))
    return np.bincount(rows[rows >= 0], losses[rows >= 0], portal_count + 1).astype(float)
