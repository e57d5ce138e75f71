"""The colour that an overlay gives to each cell."""

import numpy as np

from ..arrays.indexing import Array
from ..level.brush import Zone
from ..level.graph import Graph
from . import palette

_GOLDEN = (5**0.5 - 1) / 2
_FIRST_HUE, _HUES = 0.02, 0.66
"""In turns, from orange through green to blue. The rest, purple and pink, would pass for a passage."""


def classes(graph: Graph, overlay: str) -> Array:
    """For each room, its row in the overlay's legend, or 0 if the overlay does not sort rooms into classes."""
    if overlay == "LIGHTING":
        return (~graph.reaches_sky).astype(np.intp)
    if overlay == "ACOUSTICS":
        zones = [graph.room_brushes.excluded, graph.zone == Zone.SEMI_EXTERIOR, graph.zone == Zone.EXTERIOR]
        return np.select(zones, [3, 2, 1])
    return np.zeros(len(graph.rooms), np.intp)


def cell_colours(graph: Graph, overlay: str, rooms: Array, cells: Array) -> Array:
    """(n, 3) colours for cells, each given by its room's row and its number within that room."""
    if overlay == "ROOMS":
        return np.where(graph.room_brushes.passage[rooms, None], palette.PASSAGE, _distinct(graph.rooms.id[rooms]))
    if overlay == "CELLS":
        return _distinct(graph.rooms.id[rooms] + cells)
    if overlay == "WEATHER":
        return np.tile(palette.UNPAINTED, (len(rooms), 1))
    return np.array([colour for _, colour in palette.OVERLAYS[overlay].legend])[classes(graph, overlay)[rooms]]


def _distinct(numbers: Array) -> Array:
    """Middle tones, on which white walls and pink openings both show. Near numbers get far hues."""
    turns = _FIRST_HUE + numbers[:, None] * _GOLDEN % 1 * _HUES - np.array([0, 0.36, 0.62])
    return (0.53, 0.6, 0.63) + np.cos(2 * np.pi * turns) * (0.3, 0.17, 0.27) + (numbers[:, None] % 3 - 1) * 0.05
