"""The meshes that one chunk of a level is seen as."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...core.arrays.indexing import Array, Mask
from ...core.arrays.table import Ragged, take
from ...core.geometry.polygons import Polygons
from ...core.level.brush import Brush, are_hidden
from ...core.level.graph import Graph
from ...core.level.parts import Parts
from ...core.level.shading import Shading, shade
from ...core.level.shell import loose_shell
from ...core.level.tables import Portals

SHELL, UNLIT, SKY, CELLS, PORTALS = "Shell", "Unlit Shell", "Sky", "Cells", "Portals"


@dataclass(frozen=True)
class ChunkMesh:
    role: str
    polygons: Polygons
    attributes: dict[str, Array]
    """A number for each face."""
    uvs: Array | None = None
    materials: tuple[str, ...] = ()
    shading: Shading = field(default_factory=dict)


def part_meshes(
    graph: Graph, parts: Parts, lit: Mask, texture_sizes: Array, brushes: Mapping[int, Brush]
) -> Iterator[ChunkMesh]:
    """The shell and the cells of these parts, of which the flagged ones reach the sky."""
    shell = loose_shell(parts)
    walls, polygons = shell.walls, Ragged(take(shell.vertices, shell.faces.values), shell.faces.counts)
    sky, in_light = graph.sky_materials[walls.material], np.isin(shell.room, parts.room[lit])
    uvs = shell.sized_uvs(texture_sizes)
    drawn = ~are_hidden(walls.source, brushes)
    for role, suited in ((SHELL, in_light & ~sky), (UNLIT, ~in_light & ~sky), (SKY, sky)):
        if (chosen := suited & drawn).any():
            used, slots = np.unique(walls.material[chosen], return_inverse=True)
            columns = {"room": shell.room, "cell": walls.cell, "brush": walls.source}
            numbers = {"material_index": slots} | {name: column[chosen] for name, column in columns.items()}
            materials = tuple(graph.materials[each] for each in used)
            own, own_uvs = polygons[chosen], take(uvs, chosen[shell.faces.owners])
            yield ChunkMesh(role, own, numbers, own_uvs, materials, shade(own, walls, chosen, brushes))

    cells = parts.cells
    part = cells.owners[cells.values.owners]
    numbers = {"room": parts.room[part], "cell": cells.values.owners - cells.starts[part]}
    yield ChunkMesh(CELLS, cells.values.values.polygon, numbers)


def portal_mesh(apertures: Portals) -> ChunkMesh:
    owner = apertures.links.owners
    numbers = {"portal": apertures.id[owner], "room": apertures.rooms[owner, 0]}
    return ChunkMesh(PORTALS, apertures.links.values.polygon, numbers)
