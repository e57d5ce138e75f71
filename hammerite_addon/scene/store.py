"""A graph into and out of its scene's record. Rooms go in chunks, so that an edit rewrites few of them."""

from collections.abc import Collection
from typing import Any

import numpy as np
from bpy.types import Scene, Text

from ..core.chunks import chunks
from ..core.diagnostics import Diagnostic
from ..core.graph import Graph
from ..core.names import Opening, Pose
from ..core.packing import pack, unpack
from ..core.table import join
from ..core.tables import Brushes, Portals, Rooms
from .record import read_entry, record_of, write_bytes, write_entry

_EMPTY_CHUNK = "none"
"""Holds no rooms, so that a level without any has the columns all the same."""


def save_graph(scene: Scene, record: Text, graph: Graph) -> None:
    stored = read_entry(scene, "graph", {}).get("chunks", {}) if "rooms" in record else {}
    present = {_EMPTY_CHUNK: (np.empty(0, np.intp), 0), **chunks(graph.rooms)}
    # Everything that can fail comes before the first write.
    packed = {name: pack(graph.rooms[rows]) for name, (rows, mark) in present.items() if stored.get(name) != mark}
    brushes, portals = pack(graph.brushes), pack(graph.portals)
    summary = {
        "chunks": {name: mark for name, (_, mark) in present.items()},
        "materials": graph.materials,
        "diagnostics": [vars(diagnostic) for diagnostic in graph.diagnostics],
        "next_room_id": graph.next_room_id,
        "next_portal_id": graph.next_portal_id,
    }
    if "rooms" not in record:
        record["rooms"] = {}
    for name in set(record["rooms"].keys()) - present.keys():
        del record["rooms"][name]
    write_bytes(record["rooms"], packed)
    write_bytes(record, {"brushes": brushes, "portals": portals})
    write_entry(record, "graph", summary)


def load_graph(scene: Scene) -> Graph | None:
    record, summary = record_of(scene), read_entry(scene, "graph")
    if record is None or summary is None:
        return None
    return Graph(
        brushes=unpack(Brushes, record["brushes"]),
        rooms=join([unpack(Rooms, record["rooms"][name]) for name in summary["chunks"]]),
        portals=unpack(Portals, record["portals"]),
        materials=tuple(summary["materials"]),
        diagnostics=tuple(Diagnostic(**_tupled(entry)) for entry in summary["diagnostics"]),
        next_room_id=summary["next_room_id"],
        next_portal_id=summary["next_portal_id"],
    )


def stored_digests(scene: Scene, keys: Collection[int]) -> list[tuple[int, int]]:
    """The key and digest of each of these brushes that the stored graph has."""
    record = record_of(scene)
    if record is None or "brushes" not in record:
        return []
    brushes = unpack(Brushes, record["brushes"])
    return sorted(each for each in zip(brushes.key.tolist(), brushes.digest.tolist(), strict=True) if each[0] in keys)


def save_openings(record: Text, openings: tuple[Opening, ...]) -> None:
    write_entry(record, "openings", [{**vars(each), "poses": [vars(pose) for pose in each.poses]} for each in openings])


def load_openings(scene: Scene) -> tuple[Opening, ...]:
    entries = read_entry(scene, "openings", [])
    return tuple(
        Opening(
            name=entry["name"],
            brushes=(entry["brushes"][0], entry["brushes"][1]),
            portal=entry["portal"],
            corners=entry["corners"],
            normal=entry["normal"],
            poses=(Pose(**entry["poses"][0]), Pose(**entry["poses"][1])),
            revisions=(entry["revisions"][0], entry["revisions"][1]),
        )
        for entry in entries
    )


def _tupled(entry: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in entry.items()}
