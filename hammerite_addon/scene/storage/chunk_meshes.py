"""The meshes that each chunk of a level is seen as."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from ...core.arrays.indexing import Array, Mask, flags, group_rows, places
from ...core.arrays.table import Ragged, join, take
from ...core.carve import Carving
from ...core.geometry.polygons import Polygons
from ...core.level.brush import Brush, are_hidden
from ...core.level.graph import Graph
from ...core.level.parts import Parts
from ...core.level.shading import Shading, shade
from ...core.level.shell import loose_shell
from ...core.level.tables import Portals

SHELL, UNLIT, SKY, CELLS, PORTALS = "Shell", "Unlit Shell", "Sky", "Cells", "Portals"
_OF_PORTALS = "p"
"""The names of their chunks start with this."""
_CHUNKS_AT_ONCE = 12


@dataclass(frozen=True)
class ChunkMesh:
    role: str
    polygons: Polygons
    attributes: dict[str, Array]
    """A number for each face."""
    uvs: Array | None = None
    materials: tuple[str, ...] = ()
    shading: Shading = field(default_factory=dict)


class ShownChunks:
    """The chunks of parts and of portals that have anything to show."""

    def __init__(self, carving: Carving) -> None:
        self._graph, self._parts = carving.graph, carving.level.parts
        self._lit = np.append(self._graph.reaches_sky, False)[carving.level.room_rows]
        self._of_parts = carving.part_chunks.only(self._parts.room > 0)
        self._of_portals = carving.portal_chunks.only(self._graph.portals.aperture)

    def marks(self) -> dict[str, int]:
        """For each chunk's name, a number that changes when its meshes may have."""
        of_portals = {_OF_PORTALS + name: mark for name, mark in self._of_portals.marks().items()}
        return self._of_parts.marks(self._lit) | of_portals

    def meshes(
        self, wanted: Container[str], texture_sizes: Array, brushes: Mapping[int, Brush]
    ) -> Iterator[tuple[str, list[ChunkMesh]]]:
        """The name and the meshes of each wanted chunk."""
        names = [name for name in self._of_parts.names if name in wanted]
        for start in range(0, len(names), _CHUNKS_AT_ONCE):
            some = names[start : start + _CHUNKS_AT_ONCE]
            members = [self._of_parts.rows_of(name) for name in some]
            rows = join(members)
            chunks, lit = Ragged(self._parts[rows], np.array([len(each) for each in members])), self._lit[rows]
            yield from zip(some, _part_meshes(self._graph, chunks, lit, texture_sizes, brushes), strict=True)
        for name in self._of_portals.names:
            if _OF_PORTALS + name in wanted:
                yield _OF_PORTALS + name, [_portal_mesh(self._graph.portals[self._of_portals.rows_of(name)])]


def _part_meshes(
    graph: Graph, chunks: Ragged[Parts], lit: Mask, texture_sizes: Array, brushes: Mapping[int, Brush]
) -> Iterator[list[ChunkMesh]]:
    """The shell and the cells of each chunk of parts, of which the flagged ones reach the sky."""
    parts = chunks.values
    # To the shell, what each chunk has of a room is a room of its own.
    piece, first = group_rows(chunks.owners, parts.room)
    shell = loose_shell(parts.having(room=piece))
    part, walls = first[shell.room], shell.walls
    polygons = Ragged(take(shell.vertices, shell.faces.values), shell.faces.counts)
    uvs = Ragged(shell.sized_uvs(texture_sizes), shell.faces.counts)
    role = np.where(graph.sky_materials[walls.material], 2, ~lit[part])
    drawn = (~are_hidden(walls.source, brushes)).nonzero()[0]
    by_mesh = Ragged.grouped(drawn, (3 * chunks.owners[part] + role)[drawn], 3 * len(chunks))
    for chunk in range(len(chunks)):
        meshes = []
        for number, name in enumerate((SHELL, UNLIT, SKY), 3 * chunk):
            if len(rows := by_mesh.row(number)):
                used, own = flags(walls.material[rows], len(graph.materials)), polygons[rows]
                numbers = {"material_index": places(used)[walls.material[rows]], "room": parts.room[part[rows]]}
                numbers |= {"cell": walls.cell[rows], "brush": walls.source[rows]}
                materials, shading = tuple(compress(graph.materials, used)), shade(own, walls, rows, brushes)
                meshes.append(ChunkMesh(name, own, numbers, uvs[rows].values, materials, shading))
        yield [*meshes, _cell_mesh(parts, slice(chunks.starts[chunk], chunks.starts[chunk] + chunks.counts[chunk]))]


def _cell_mesh(parts: Parts, rows: slice) -> ChunkMesh:
    cells = parts.cells[rows]
    part = cells.owners[cells.values.owners]
    numbers = {"room": parts.room[rows][part], "cell": cells.values.owners - cells.starts[part]}
    return ChunkMesh(CELLS, cells.values.values.polygon, numbers)


def _portal_mesh(apertures: Portals) -> ChunkMesh:
    owner = apertures.links.owners
    numbers = {"portal": apertures.id[owner], "room": apertures.rooms[owner, 0]}
    return ChunkMesh(PORTALS, apertures.links.values.polygon, numbers)
