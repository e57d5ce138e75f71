"""A carving into and out of its scene's record. Its tables go in chunks, so that an edit rewrites few rows."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Scene, Text

from ...core.arrays.keys import mixed
from ...core.arrays.packing import pack, unpack
from ...core.arrays.table import Table
from ...core.carve import Carving, no_carving
from ...core.carve.blocks import Blocks
from ...core.carve.facets import Extents
from ...core.carve.findings import Findings, shown, worded
from ...core.level.chunks import MOST_POLYGONS, Chunks, brush_chunks, chunks
from ...core.level.graph import Graph
from ...core.level.parts import Assembly, Parts, Seams
from ...core.level.tables import Brushes, Portals, Tombstones
from . import format_1
from .entries import mark_as_current, read_entry, read_table, record_of, write_bytes, write_entry

_EMPTY_CHUNK = "none"
"""Holds no rows, so that a table without any has its columns all the same."""


def save_carving(scene: Scene, record: Text, carving: Carving) -> None:
    graph, found, tables = carving.graph, carving.findings, _in_chunks(carving)
    stored = {} if format_1.holds(record) else read_entry(scene, "graph", {}).get("chunks", {})
    marks = {entry: {_EMPTY_CHUNK: 0} | own.marks() for entry, (_, own) in tables.items()}
    # Everything that can fail comes before the first write.
    packed = {
        entry: {
            name: pack(table[:0] if name == _EMPTY_CHUNK else table[own.rows_of(name)])
            for name, mark in marks[entry].items()
            if stored.get(entry, {}).get(name) != mark
        }
        for entry, (table, own) in tables.items()
    }
    small = {
        "tombstones": pack(graph.tombstones),
        "findings": pack(found.having(diagnostic=np.zeros(len(found), bool))),
    }
    summary = {
        "carve_version": carving.version,
        "chunks": marks,
        "materials": graph.materials,
        "next_room_id": graph.next_room_id,
        "next_portal_id": graph.next_portal_id,
    }
    format_1.clear(record)
    mark_as_current(record)
    for entry, own in marks.items():
        if entry not in record:
            record[entry] = {}
        for name in set(record[entry].keys()) - own.keys():
            del record[entry][name]
        write_bytes(record[entry], packed[entry])
    write_bytes(record, small)
    write_entry(record, "graph", summary)


def _in_chunks(carving: Carving) -> dict[str, tuple[Table, Chunks]]:
    graph, blocks, extents, seams = carving.graph, carving.blocks, carving.extents, carving.level.seams
    return {
        "brushes": (graph.brushes, brush_chunks(graph.brushes.key, graph.brushes.stamp)),
        "extents": (extents, brush_chunks(extents.brush, mixed(*extents.box.view(np.int64).T))),
        "blocks": (blocks, brush_chunks(blocks.brush, blocks.key, blocks.load, *blocks.box.view(np.int64).T)),
        "parts": (carving.level.parts, carving.part_chunks),
        "seams": (seams, chunks(seams.center, seams.links.counts / MOST_POLYGONS, seams.revision, *seams.parts.T)),
        "portals": (graph.portals, carving.portal_chunks),
    }


def load_carving(scene: Scene, keys: list[int]) -> Carving | None:
    """Only the brushes with these keys can come back, so no ids wait for others."""
    record, summary = record_of(scene), read_entry(scene, "graph")
    if record is None or summary is None:
        return None
    carving = format_1.load(record, summary) if format_1.holds(record) else _load(record, summary)
    stones = carving.graph.tombstones
    graph = replace(
        carving.graph,
        materials=tuple(summary["materials"]),
        next_room_id=summary["next_room_id"],
        next_portal_id=summary["next_portal_id"],
        tombstones=stones[np.isin(stones.brushes, keys).all(axis=1)],
    )
    return replace(carving, graph=graph)


def _load(record: Text, summary: dict[str, Any]) -> Carving:
    brushes, portals = read_table(record, "brushes", Brushes), read_table(record, "portals", Portals)
    level = Assembly(read_table(record, "parts", Parts), read_table(record, "seams", Seams))
    found = unpack(Findings, record["findings"])
    found = worded(found.having(diagnostic=np.full(len(found), None)), brushes, brushes.key[:0])
    stones = unpack(Tombstones, record["tombstones"])
    graph = Graph(brushes, level.rooms, portals, diagnostics=shown(found), tombstones=stones)
    blocks, extents = read_table(record, "blocks", Blocks), read_table(record, "extents", Extents)
    return Carving(graph, level, blocks, extents, found, no_carving().islands, version=summary["carve_version"])


def stored_digests(scene: Scene, keys: Collection[int]) -> list[tuple[int, int]]:
    """The key and digest of each of these brushes that the stored graph has."""
    record = record_of(scene)
    if record is None or "brushes" not in record:
        return []
    brushes = read_table(record, "brushes", Brushes)
    return sorted(each for each in zip(brushes.key.tolist(), brushes.digest.tolist(), strict=True) if each[0] in keys)
