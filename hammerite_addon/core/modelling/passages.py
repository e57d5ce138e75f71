"""What a graph says about the passages in it."""

import numpy as np

from ..arrays.indexing import Array, find
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from ..level.tables import WallState


def order_above_solids(graph: Graph) -> int:
    return int(graph.brushes.order[graph.brushes.solid].max(initial=0)) + 1


def aperture_of(graph: Graph, room: int) -> int | None:
    """The row of the portal that a passage is named by: the one that has a name, or else the first."""
    rows = np.flatnonzero((graph.portal_rooms == room).any(axis=1) & graph.nameable)
    return min(rows.tolist(), key=lambda row: (not graph.portals.name[row], graph.portals.id[row]), default=None)


def disturbed(graph: Graph, previous: Graph | None) -> Array:
    """The keys of the passages that may no longer fit or match their walls as they did in the previous graph."""
    keys = graph.brushes.key[graph.brushes.passage & ~graph.brushes.solid]
    if previous is None or not len(keys):
        return keys
    rows, before = find(graph.brushes.key, keys), find(previous.brushes.key, keys)
    now, then = _surroundings(graph, keys), _surroundings(previous, keys)
    same_shape = graph.brushes.digest[rows] == np.append(previous.brushes.digest, 0)[before]
    unchanged = same_shape & (np.abs(now - then).max(axis=1) < 1e-6)
    # One that leads nowhere is waiting for a room, which may have come too far away to touch it.
    return np.union1d(keys[~unchanged | (now[:, 0] < 2)], _repainted(graph, previous))


def _repainted(graph: Graph, previous: Graph) -> Array:
    """The keys of the passages whose walls or floors have other materials than they had."""
    rooms = graph.rooms
    changed = rooms.revision != np.append(previous.rooms.revision, 0)[find(previous.rooms.id, rooms.id)]
    ends = np.unique(graph.portal_rooms[changed[graph.portal_rooms].any(axis=1)])
    passages = ends[graph.room_brushes.passage[ends]]
    if not len(passages):
        return passages
    ids, boxes = rooms.id[changed & ~graph.room_brushes.passage], grown(rooms.box[passages], 2 * TOUCH)
    differing = _materials_at(graph, ids, boxes) ^ _materials_at(previous, ids, boxes)
    return rooms.brush[passages[[box for box, *_ in differing]]]


def _materials_at(graph: Graph, ids: Array, boxes: Array) -> set[tuple[int, ...]]:
    """Each box, with the room, material and state of each floor and pierced wall of these rooms that it meets."""
    rows = np.flatnonzero(np.isin(graph.rooms.id, ids))
    by_room = graph.rooms.walls[rows]
    walls = by_room.values
    chosen = np.flatnonzero((walls.state == WallState.OPENING) | (walls.plane[:, 2] < -0.9))
    if not len(chosen):
        return set()
    box, wall = aabb_overlaps(boxes, bounds(walls.polygon[chosen]))
    traits = graph.rooms.id[rows][by_room.owners], walls.material, walls.state
    return set(zip(box.tolist(), *[each[chosen[wall]].tolist() for each in traits], strict=True))


def _surroundings(graph: Graph, keys: Array) -> Array:
    """For each brush: how many apertures and overlaps it has, their area, and the floors of the rooms beyond."""
    rooms, portals = graph.portal_rooms, graph.portals
    own = find(keys, graph.rooms.brush)[rooms]
    portal, end = np.nonzero(own >= 0)
    floors = graph.rooms.box[rooms[portal, 1 - end], 2]
    traits = portals.aperture[portal], ~portals.aperture[portal], portals.area[portal], floors
    return np.column_stack([np.bincount(own[portal, end], trait, len(keys)) for trait in traits])


def walls_met(graph: Graph, key: int) -> Array:
    """The keys of the brushes that make the walls of the rooms which a brush opens into."""
    ends = graph.portal_rooms[(graph.rooms.brush == key)[graph.portal_rooms].any(axis=1)]
    return graph.rooms.walls.values.source[graph.rooms.walls.expand(ends.ravel())[1]]
