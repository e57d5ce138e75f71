"""The meshes that one chunk of rooms is stored and seen as."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.arrays.indexing import Array
from ...core.arrays.table import Ragged, take
from ...core.geometry.polygons import Polygons
from ...core.level.graph import Graph
from ...core.level.shell import loose_shell
from ...core.level.tables import Rooms

SHELL, UNLIT, SKY, CELLS, PORTALS = "Shell", "Unlit Shell", "Sky", "Cells", "Portals"


@dataclass(frozen=True)
class Part:
    role: str
    polygons: Polygons
    attributes: dict[str, Array]
    """A number for each face."""
    uvs: Array | None = None
    materials: tuple[str, ...] = ()


def parts_of(graph: Graph, rows: Array, texture_sizes: Array) -> Iterator[Part]:
    rooms = graph.rooms[rows]
    yield from _shell_parts(graph, rooms, graph.reaches_sky[rows], texture_sizes)

    cells = rooms.cells
    room = cells.owners[cells.values.owners]
    numbers = {"room": rooms.id[room], "cell": cells.values.owners - cells.starts[room]}
    yield Part(CELLS, cells.values.values.polygon, numbers)

    portals = graph.portals_from(rows)
    if portals.aperture.any():
        links = portals.links
        yield Part(
            PORTALS, links.values.polygon, {"portal": portals.id[links.owners], "room": portals.rooms[links.owners, 0]}
        )


def _shell_parts(graph: Graph, rooms: Rooms, lit: Array, texture_sizes: Array) -> Iterator[Part]:
    shell = loose_shell(rooms)
    walls, polygons = shell.walls, Ragged(take(shell.vertices, shell.faces.values), shell.faces.counts)
    sky, in_light = graph.sky_materials[walls.material], np.isin(shell.room, rooms.id[lit])
    for role, chosen in ((SHELL, in_light & ~sky), (UNLIT, ~in_light & ~sky), (SKY, sky)):
        if chosen.any():
            used, slots = np.unique(walls.material[chosen], return_inverse=True)
            columns = {"room": shell.room, "cell": walls.cell, "brush": walls.source}
            numbers = {"material_index": slots} | {name: column[chosen] for name, column in columns.items()}
            uvs = take(shell.sized_uvs(texture_sizes), chosen[shell.faces.owners])
            yield Part(role, polygons[chosen], numbers, uvs, tuple(graph.materials[each] for each in used))
