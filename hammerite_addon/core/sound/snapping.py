"""A graph with just the order and the digits that its export has.

Placing probes settles many ties. Working on this copy makes a carved graph and its export settle them
alike, whatever edits led to the level.
"""

from dataclasses import replace
from typing import Any

from ..arrays.table import Ragged
from ..io.numbers import planes, positions, rounded
from ..level.graph import Graph
from ..level.order import in_order
from ..problems.diagnostics import Point

_SHARED_VOLUME_DIGITS = 9


def snapped(graph: Graph) -> Graph:
    """Rooms and portals come in the order of their ids."""
    ordered = in_order(graph)
    rooms, portals, overlaps = ordered.rooms, ordered.portals, ordered.portals.overlaps
    shared = overlaps.values.having(volume=rounded(overlaps.values.volume, _SHARED_VOLUME_DIGITS))
    surfaces = [
        replace(one, absorption=_triple(one.absorption), transmission=_triple(one.transmission))
        for one in graph.entities.surfaces
    ]
    doors = [replace(door, position=_triple(door.position)) for door in ordered.entities.doors]
    found = replace(
        ordered,
        brushes=graph.brushes.having(exposure=rounded(graph.brushes.exposure), reverb=rounded(graph.brushes.reverb)),
        rooms=rooms.having(
            volume=rounded(rooms.volume),
            center=positions(rooms.center, "Z"),
            cells=Ragged(_flat_pieces(rooms.cells.values), rooms.cells.counts),
            links=_flat_pieces(rooms.links),
            walls=_flat_pieces(rooms.walls),
        ),
        portals=portals.having(
            area=rounded(portals.area), links=_flat_pieces(portals.links), overlaps=Ragged(shared, overlaps.counts)
        ),
        entities=replace(ordered.entities, surfaces=tuple(surfaces), doors=tuple(doors)),
    )
    # The ranking was made before rounding, which can turn a near tie.
    vars(found)["priority"] = graph.priority[graph.rooms.id.argsort()]
    return found


def _triple(numbers: Point) -> Point:
    x, y, z = rounded(numbers).tolist()
    return x, y, z


def _flat_pieces(rows: Ragged[Any]) -> Ragged[Any]:
    """Rows of any table that has planes and polygons."""
    pieces = rows.values
    polygons = Ragged(positions(pieces.polygon.values, "Z"), pieces.polygon.counts)
    return Ragged(pieces.having(plane=planes(pieces.plane, "Z"), polygon=polygons), rows.counts)
