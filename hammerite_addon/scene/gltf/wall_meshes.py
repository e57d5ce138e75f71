"""The meshes that rooms were found between. They stand in for the shell, so they get lightmap UVs too."""

import numpy as np
from bpy.types import Mesh, Scene

from ...core.arrays.indexing import Array, starts_of
from ...core.arrays.table import Ragged, join, take
from ...core.geometry import polygons as poly
from ...core.level.lightmap import unwrap
from ..doors.leaves import door_of
from ..finding.properties import wall_meshes
from ..meshes import read_mesh
from ..shading import write_corners
from .level import LIGHTMAP
from .objects import Item
from .stand_ins import StandIns


def mark_walls(scene: Scene, items: list[Item], stand_ins: StandIns) -> None:
    """Give each wall a mesh with lightmap UVs at its own scale. A second UV map that it has already is kept as that."""
    walls = wall_meshes(scene)
    alike: dict[tuple[Mesh, tuple[float, ...]], list[Item]] = {}
    for item in items:
        item.is_wall = item.owner in walls and isinstance(item.data, Mesh) and not door_of(item.source)
        if item.is_wall and item.data and item.data.polygons and len(item.data.uv_layers) < 2:
            alike.setdefault((item.data, tuple(round(abs(part), 4) for part in item.matrix.to_scale())), []).append(
                item
            )
    if not alike:
        return
    for ((shared, _), users), (uvs, texels) in zip(alike.items(), _unwrapped([*alike]), strict=True):
        mesh = stand_ins.own(shared.copy())
        if not mesh.uv_layers:
            write_corners(mesh, "UVMap", np.zeros_like(uvs))
        write_corners(mesh, LIGHTMAP, uvs)
        for item in users:
            item.data, item.lightmap = mesh, {"box": [0, 0, 1, 1], "texels": texels}


def _unwrapped(scaled: list[tuple[Mesh, tuple[float, ...]]]) -> list[tuple[Array, list[int]]]:
    """For each mesh, UVs that fill a lightmap of its own, and the size of that. One call for all is far quicker."""
    meshes = [read_mesh(mesh, with_uvs=False) for mesh, _ in scaled]
    vertices = join([mesh.vertices * np.array(scale) for mesh, (_, scale) in zip(meshes, scaled, strict=True)])
    firsts = starts_of(np.array([len(mesh.vertices) for mesh in meshes]))
    rings = [
        Ragged(mesh.corners + first, mesh.face_sizes.astype(np.intp))
        for mesh, first in zip(meshes, firsts, strict=True)
    ]
    faces, groups = join(rings), np.arange(len(rings)).repeat([len(own) for own in rings])
    normals = poly.unit(poly.area_vectors(Ragged(take(vertices, faces.values), faces.counts)))
    normals[poly.norm(normals) < 0.5] = 0, 0, 1  # a face with no area
    lightmap = unwrap(vertices, faces, normals, groups, len(meshes))
    texels = np.split(lightmap.uvs * lightmap.size, np.cumsum([len(own.values) for own in rings[:-1]], dtype=np.intp))
    return [((own - box[:2]) / box[2:], box[2:].tolist()) for own, box in zip(texels, lightmap.rectangles, strict=True)]
