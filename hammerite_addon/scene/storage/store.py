"""A graph into and out of its scene's record. Its tables go in chunks, so that an edit rewrites few rows."""

from collections.abc import Collection
from typing import Any

import numpy as np
from bpy.types import Scene, Text

from ...core.arrays.packing import pack, unpack
from ...core.arrays.table import join
from ...core.level.chunks import Chunks, brush_chunks, chunks
from ...core.level.graph import Graph
from ...core.level.tables import Brushes, Portals, Rooms, Tombstones
from ...core.problems.diagnostics import Diagnostic
from .record import read_entry, record_of, write_bytes, write_entry

_EMPTY_CHUNK: Chunks = {"none": (np.empty(0, np.intp), 0)}
"""Holds no rows, so that a table without any has its columns all the same."""
_TOMBSTONES = "resting"
"""What format 1 calls their entry."""
_KINDS: dict[str, Any] = {"brushes": Brushes, "rooms": Rooms, "portals": Portals}


def save_graph(scene: Scene, record: Text, graph: Graph) -> None:
    stored = read_entry(scene, "graph", {}).get("chunks", {})
    places = _EMPTY_CHUNK | chunks(graph.rooms)
    present = {"brushes": _EMPTY_CHUNK | brush_chunks(graph.brushes), "rooms": places, "portals": places}
    # Everything that can fail comes before the first write.
    packed = {
        table: {
            name: pack(graph.portals_from(rows) if table == "portals" else getattr(graph, table)[rows])
            for name, (rows, mark) in own.items()
            if stored.get(table, {}).get(name) != mark
        }
        for table, own in present.items()
    }
    tombstones = pack(graph.tombstones)
    summary = {
        "chunks": {table: {name: mark for name, (_, mark) in own.items()} for table, own in present.items()},
        "materials": graph.materials,
        "diagnostics": [vars(diagnostic) for diagnostic in graph.diagnostics],
        "next_room_id": graph.next_room_id,
        "next_portal_id": graph.next_portal_id,
    }
    for table, own in present.items():
        if table not in record:
            record[table] = {}
        for name in set(record[table].keys()) - own.keys():
            del record[table][name]
        write_bytes(record[table], packed[table])
    write_bytes(record, {_TOMBSTONES: tombstones})
    write_entry(record, "graph", summary)


def load_graph(scene: Scene, keys: list[int]) -> Graph | None:
    """Only the brushes with these keys can come back, so no ids wait for others."""
    record, summary = record_of(scene), read_entry(scene, "graph")
    if record is None or summary is None:
        return None
    tombstones = unpack(Tombstones, record[_TOMBSTONES])
    return Graph(
        **{table: _load(record, table) for table in _KINDS},
        materials=tuple(summary["materials"]),
        diagnostics=tuple(Diagnostic(**_tupled(entry)) for entry in summary["diagnostics"]),
        next_room_id=summary["next_room_id"],
        next_portal_id=summary["next_portal_id"],
        tombstones=tombstones[np.isin(tombstones.brushes, keys).all(axis=1)],
    )


def _load(record: Text, table: str) -> Any:
    return join([unpack(_KINDS[table], data) for _, data in sorted(record[table].items())])


def stored_digests(scene: Scene, keys: Collection[int]) -> list[tuple[int, int]]:
    """The key and digest of each of these brushes that the stored graph has."""
    record = record_of(scene)
    if record is None or "brushes" not in record:
        return []
    brushes = _load(record, "brushes")
    return sorted(each for each in zip(brushes.key.tolist(), brushes.digest.tolist(), strict=True) if each[0] in keys)


def _tupled(entry: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in entry.items()}
