"""Why a room reaches the sky, or does not."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..level.brush import Lighting
from ..level.graph import Graph
from ..level.tables import WallState


@dataclass(frozen=True)
class SkyChain:
    reason: str
    """A sentence for the user."""
    rooms: tuple[int, ...] = ()
    """Rows, from the room itself to the one where the sky's reach starts. Empty if it does not reach the sky."""
    portals: tuple[int, ...] = ()
    """The row of the portal between each of those rooms and the next."""


def sky_chain(graph: Graph, room: int) -> SkyChain:
    """The chain with the fewest portals from the room in this row to the sky."""
    names, lighting = graph.room_brushes.name, graph.room_brushes.lighting
    if lighting[room] == Lighting.INTERIOR:
        return SkyChain("No daylight: it is set to Interior.")
    if not graph.reaches_sky[room]:
        bright = graph.sky_sources | graph.rooms.open_to_sky
        rooms, _ = _shortest_chain(graph, room, bright, np.ones(len(graph.portals), bool))
        if not rooms:
            return SkyChain("No daylight: no chain of openings leads to a sky face.")
        stop = next(row for row in rooms if lighting[row] == Lighting.INTERIOR)
        return SkyChain(f'No daylight: "{names[stop]}" is set to Interior, and stops it.')
    rooms, portals = _shortest_chain(graph, room, graph.sky_sources, graph.passes_sky)
    cause = "has a sky face" if graph.rooms.open_to_sky[rooms[-1]] else "is set to Exterior"
    if not portals:
        return SkyChain(f"Reaches the sky: it {cause}.", rooms)
    through = f"{len(portals)} portal{'s' * (len(portals) > 1)}"
    return SkyChain(f'Reaches the sky through {through}: "{names[rooms[-1]]}" {cause}.', rooms, portals)


def _shortest_chain(graph: Graph, start: int, goals: Array, usable: Array) -> tuple[tuple[int, ...], tuple[int, ...]]:
    sides = graph.portal_rooms
    rows = np.flatnonzero(usable)
    # Of equally short chains, the one through the widest openings is the one that a designer expects.
    rows = rows[np.lexsort((graph.portals.id[rows], -graph.portals.area[rows]))]
    exits = Ragged.grouped(rows.repeat(2), sides[rows].ravel(), len(graph.rooms))
    both = sides.sum(axis=1).tolist()
    came_by, waiting = {start: -1}, deque([start])
    while waiting:
        room = waiting.popleft()
        if goals[room]:
            rooms, portals = [room], []
            while room != start:
                portals.append(came_by[room])
                room = both[came_by[room]] - room
                rooms.append(room)
            return tuple(rooms[::-1]), tuple(portals[::-1])
        for portal in exits.row(room).tolist():
            if (other := both[portal] - room) not in came_by:
                came_by[other] = portal
                waiting.append(other)
    return (), ()


def chain_points(graph: Graph, chain: SkyChain) -> Array:
    """A line from inside the first room, through each portal, to the last room and up to its largest sky face."""
    last = chain.rooms[-1]
    points = [graph.rooms.center[chain.rooms[0]], *graph.portals.center[list(chain.portals)]]
    if chain.portals:
        points.append(graph.rooms.center[last])
    walls = graph.rooms.walls.row(last)
    sky = walls.polygon[graph.sky_materials[walls.material] & (walls.state <= WallState.COVERED)]
    if len(sky):
        points.append(poly.centroids(sky)[poly.areas(sky).argmax()])
    return np.array(points)
