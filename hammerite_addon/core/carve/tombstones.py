"""Keeping the ids of rooms and portals that have gone, in case they come back.

A brush is often open for a moment in Edit Mode, in a collection that is excluded for a while, or moved and moved back.
A *trace* is the tombstone that a room or portal would leave, with its centre still in the world's space.
"""

import numpy as np

from ..arrays.indexing import Array, among, find, flags, group_rows, matches
from ..arrays.table import join
from ..geometry import polygons as poly
from ..geometry.tolerances import SUSPECT
from ..level.graph import Graph
from ..level.tables import Brushes, Portals, Rooms, Tombstones

_ROOM = 2


def room_traces(rooms: Rooms, rows: Array | slice = slice(None)) -> Tombstones:
    ids, brushes = rooms.id[rows], rooms.brush[rows, None].repeat(2, axis=1)
    return Tombstones(ids, brushes, np.full(len(ids), _ROOM, np.int8), rooms.center[rows])


def portal_traces(portals: Portals, rooms: Rooms, rows: Array | slice = slice(None)) -> Tombstones:
    ends = np.sort(rooms.brush[find(rooms.id, portals.rooms[rows])], axis=1)
    return Tombstones(portals.id[rows], ends, portals.aperture[rows].astype(np.int8), portals.center[rows])


def tombstones_after(old: Graph, brushes: Brushes, rooms: Rooms, portals: Portals) -> Tombstones:
    """The old graph's that are still unused, and those of its rooms and portals that are not among the present ones."""
    stones = old.tombstones
    revived = np.where(stones.kind == _ROOM, among(stones.id, rooms.id), among(stones.id, portals.id))
    lost_rooms = room_traces(old.rooms, np.flatnonzero(~among(old.rooms.id, rooms.id)))
    lost_portals = portal_traces(old.portals, old.rooms, np.flatnonzero(~among(old.portals.id, portals.id)))
    lost = join([lost_rooms[~_merged(lost_rooms, old.brushes, brushes, rooms)], lost_portals])
    return join([stones[~revived], _in_brush_space(lost, old.brushes)])


def _merged(lost: Tombstones, before: Brushes, after: Brushes, rooms: Rooms) -> Array:
    """Which rooms became part of another because a wall went. If a wall parts them again, that is a new room."""
    keys = lost.brushes[:, 0]
    trace, room = matches(keys, rooms.brush)
    boxes, centers = rooms.box[room], lost.center[trace]
    within = ((boxes[:, :3] <= centers) & (centers <= boxes[:, 3:])).all(axis=1)
    unchanged = before.digest[find(before.key, keys[trace])] == after.digest[find(after.key, keys[trace])]
    return flags(trace[within & unchanged], len(lost))


def revivals(stones: Tombstones, new: Tombstones, replaced: Tombstones, brushes: Brushes) -> tuple[Array, Array, Array]:
    """The ids that new rooms or portals could take back: the row of the trace, the id, and how far apart they are.

    Things are of one family if they have the same kind and brushes. If all of a family had gone, any may come back
    anywhere. If it has only grown, the newcomer must be where the tombstone is.
    """
    stones = stones[among(stones.brushes[:, 0], new.brushes[:, 0])]
    if not len(stones):
        return np.empty(0, np.intp), stones.id, np.empty(0)
    everything = join([new, replaced, stones])
    family = group_rows(*everything.brushes.T, everything.kind)[0]
    of_new, of_replaced, of_stones = np.split(family, [len(new), len(new) + len(replaced)])
    heir, stone = matches(of_new, of_stones)
    matrices = brushes.matrix[find(brushes.key, stones.brushes[stone, 0])]
    apart = poly.norm(_transformed(matrices, stones.center[stone]) - new.center[heir])
    now, before = (np.bincount(each, minlength=len(family))[of_new[heir]] for each in (of_new, of_replaced))
    may = (before == 0) | ((now > before) & (apart < SUSPECT))
    return heir[may], stones.id[stone[may]], apart[may]


def _in_brush_space(traces: Tombstones, brushes: Brushes) -> Tombstones:
    inverses = np.linalg.pinv(brushes.matrix[find(brushes.key, traces.brushes[:, 0])])
    return traces.having(center=_transformed(inverses, traces.center))


def _transformed(matrices: Array, points: Array) -> Array:
    return np.einsum("nij,nj->ni", matrices[:, :3, :3], points) + matrices[:, :3, 3]
