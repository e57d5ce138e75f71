"""The graph in a record of format 1, which held whole rooms. It is shown as it is, and the next carve keeps its ids."""

from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Text

from ...core.arrays.packing import unpack
from ...core.carve import Carving, no_carving
from ...core.level.graph import Graph
from ...core.level.parts import Assembly, Parts, uncut_walls
from ...core.level.tables import Brushes, Portals, Rooms, Tombstones
from ...core.problems.diagnostics import Diagnostic
from .entries import read_table

_ROOMS, _TOMBSTONES = "rooms", "resting"


def holds(record: Text) -> bool:
    return _ROOMS in record


def clear(record: Text) -> None:
    for entry in (_ROOMS, _TOMBSTONES):
        record.pop(entry, None)


def load(record: Text, summary: dict[str, Any]) -> Carving:
    """Each room becomes one part. No block holds it, so the carving cannot be built on."""
    rooms, nothing = read_table(record, _ROOMS, Rooms), no_carving()
    columns = rooms.columns() | uncut_walls(rooms.walls)
    ids, unknown = columns.pop("id"), np.zeros(len(rooms))
    parts = Parts(key=ids, block=ids, room=ids, surface=unknown, largest_cell=unknown, **columns)
    level = Assembly(parts, nothing.level.seams)
    graph = Graph(
        read_table(record, "brushes", Brushes),
        level.rooms,
        read_table(record, "portals", Portals),
        diagnostics=tuple(Diagnostic(**_tupled(entry)) for entry in summary["diagnostics"]),
        tombstones=unpack(Tombstones, record[_TOMBSTONES]),
    )
    return replace(nothing, graph=graph, level=level, version=1)


def _tupled(entry: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in entry.items()}
