"""Keeping the ids of a brush's rooms and portals while it is away.

A brush is often open for a moment in Edit Mode, or in a collection that is excluded for a while. A *trace* is a row of
``Resting``, with its centre still in the world's space.
"""

import numpy as np

from ..arrays.indexing import Array, find, group_rows, matches
from ..arrays.table import join
from ..geometry import polygons as poly
from ..level.graph import Graph
from ..level.tables import Brushes, Portals, Resting, Rooms

_ROOM = 2


def room_traces(rooms: Rooms) -> Resting:
    return Resting(rooms.id, rooms.brush[:, None].repeat(2, axis=1), np.full(len(rooms), _ROOM, np.int8), rooms.center)


def portal_traces(portals: Portals, rooms: Rooms) -> Resting:
    ends = np.sort(rooms.brush[find(rooms.id, portals.rooms)], axis=1)
    return Resting(portals.id, ends, portals.aperture.astype(np.int8), portals.center)


def still_resting(old: Graph, carved: Array, present: Array) -> Resting:
    """What rests once the old graph's brushes with the keys ``carved`` are done again, and only some are present."""
    resting = old.resting
    if len(resting):
        resting = resting[~np.isin(resting.brushes, present).all(axis=1)]
    away = np.setdiff1d(carved, present[np.isin(present, carved)])
    if not len(away):
        return resting
    traces = join([room_traces(old.rooms), portal_traces(old.portals, old.rooms)])
    return join([resting, _localised(traces[np.isin(traces.brushes, away).any(axis=1)], old.brushes)])


def waking(resting: Resting, traces: Resting, brushes: Brushes) -> tuple[Array, Array, Array]:
    """Each trace and resting id of the same kind and brushes, and a score that is higher the nearer the two are."""
    if not len(resting):
        return resting.id, resting.id, np.empty(0)
    both = join([traces, resting])
    family = group_rows(*both.brushes.T, both.kind)[0]
    heir, source = matches(family[: len(traces)], family[len(traces) :])
    apart = _localised(traces[heir], brushes).center - resting.center[source]
    return heir, resting.id[source], -poly.norm(apart)


def _localised(traces: Resting, brushes: Brushes) -> Resting:
    inverses = np.linalg.pinv(brushes.matrix[find(brushes.key, traces.brushes[:, 0])])
    return traces.having(center=np.einsum("nij,nj->ni", inverses[:, :3, :3], traces.center) + inverses[:, :3, 3])
