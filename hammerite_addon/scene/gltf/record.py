"""What an engine needs of a level besides its nodes. It goes into the glTF's own ``extras``, as ``level``."""

import numpy as np

from ...core.arrays.records import records
from ...core.formats.glb import Glb, Record
from ...core.geometry.polyhedra import corners
from ...core.io.numbers import directions, pooled, positions, rounded
from ...core.level.doors import door_openings
from ...core.level.frames import frames
from ...core.level.graph import Graph


def add_record(glb: Glb, graph: Graph) -> None:
    glb.record["openings"] = _openings(graph)
    if len(graph.cells):
        rings = corners(graph.cells)
        points = positions(rings.values, "Y")
        _, first = pooled(np.column_stack([points, rings.owners]))
        counts = np.bincount(rings.owners[first], minlength=len(graph.cells))
        glb.attach("cells", np.column_stack([graph.rooms.id[graph.rooms.cells.owners], counts]).astype("<i4").tobytes())
        glb.attach("corners", points[first].astype("<f4").tobytes())


def _openings(graph: Graph) -> list[Record]:
    """Those that have a name or a door."""
    openings, portals, doored = graph.openings, graph.portals, door_openings(graph)
    rows = np.union1d(np.flatnonzero(openings.name != ""), doored[doored >= 0])
    frame, named = frames(graph, rows), dict(zip(portals.name.tolist(), portals.id.tolist(), strict=True))
    names, ids, room_ids = openings.name[rows].tolist(), openings.id[rows].tolist(), np.append(graph.rooms.id, 0)
    return records(
        id=ids,
        name=names,
        portal_id=[named[name] if name else own for name, own in zip(names, ids, strict=True)],
        back_room=room_ids[frame.rooms[:, 0]],
        front_room=room_ids[frame.rooms[:, 1]],
        center=positions(frame.center, "Y"),
        axes=directions(frame.axes, "Y"),
        size=rounded(frame.size),
    )
