"""One room's reverberation time, at a cost that does not grow with the rest of the level's walls."""

from dataclasses import replace

import numpy as np

from ..arrays.indexing import Array, components, flags
from ..level.graph import Graph
from ..sound.reverb import reverb_times


def reverb_time(graph: Graph, room: int) -> Array:
    """``reverb_times(graph)[room]``. Only rooms that overlap can ring as one, so they and their neighbours suffice."""
    sides = graph.portal_rooms
    parts = components(len(graph.rooms), *sides[~graph.portals.aperture].T)
    joined = parts == parts[room]
    portals = joined[sides].any(axis=1)
    # What overlaps a neighbour may own the far side of an opening.
    portals |= flags(sides[portals].ravel(), len(joined))[sides].any(axis=1) & ~graph.portals.aperture
    rooms = joined | flags(sides[portals].ravel(), len(joined))
    nearby = replace(graph, rooms=graph.rooms[rooms], portals=graph.portals[portals])
    return reverb_times(nearby)[np.count_nonzero(rooms[:room])]
