"""The table that leads from a point to its room and its probe."""

import numpy as np

from ...arrays.indexing import Array, ranges
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds, grown
from ...geometry.tolerances import TOUCH
from ...level.graph import Graph
from ..baked import SNAP, CellGrid, first_of
from .air import Air

_MOST_BINS = 2**18


def cell_grid(graph: Graph, air: Air, spacing: Array, grids: Array, probes: Array) -> CellGrid:
    boxes = grown(bounds(polyhedra.corners(air.cells)), SNAP)
    origin, size = np.floor(boxes[:, :3].min(axis=0)) - 1, 2.0
    while (counts := (boxes[:, 3:].max(axis=0) - origin) // size + 1).prod() > _MOST_BINS:
        size *= 2
    low, high = ((boxes[:, part] - origin) // size for part in np.s_[:3, 3:])
    cell, bins = np.arange(len(boxes)), np.zeros(len(boxes), np.intp)
    for axis in range(3):
        start, spans = low[cell, axis].astype(np.intp), (high - low + 1)[cell, axis].astype(np.intp)
        cell, bins = cell.repeat(spans), (bins * int(counts[axis])).repeat(spans) + ranges(start, spans)
    order = bins.argsort(kind="stable")
    # A nested skylight's cells are its own for sound, yet a point in them is in the room round it.
    room, exposed = graph.rooms.id[air.room], np.flatnonzero(graph.exposure[air.room] > 0)
    exposed = exposed[np.isin(air.room[exposed], graph.portal_rooms[~graph.portals.aperture])]
    room[exposed] = graph.rooms_at(poly.middles(polyhedra.corners(air.cells[exposed])))
    # A point right on an excluded room's face is outside it.
    excluded = graph.room_brushes.excluded[air.room]
    return CellGrid(
        bins=np.append(origin, size),
        bin_counts=counts.astype(np.intp),
        bin_first=first_of(bins[order], int(counts.prod())),
        bin_cells=cell[order],
        boxes=boxes,
        first=first_of(air.cells.owners, len(boxes)),
        planes=air.cells.values.plane - excluded[air.cells.owners, None] * (0, 0, 0, TOUCH),
        room=room,
        spacing=spacing,
        grids=grids,
        probes=probes,
    )
