"""A person's navigation mesh, for the glTF's record."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Context, Scene
from mathutils.geometry import delaunay_2d_cdt

from ...core.arrays.table import Ragged
from ...core.finding.air import triangles_of
from ...core.formats.glb import Glb
from ...core.io.numbers import positions, rounded
from ...core.level.graph import Graph
from ...core.navigation.agent import Agent
from ...core.navigation.navmesh import Navmesh, WallMeshes, navmesh
from ..doors.leaves import door_of
from ..finding.meshes import in_level, read_meshes
from ..finding.properties import wall_meshes
from ..kinds import kind_of
from ..sync.reader import read

_ALL_TRIANGLES = 0
_SAME_POINT = 1e-7


def person_navmesh(context: Context, graph: Graph) -> Navmesh:
    return navmesh(graph, _person(context.scene), delaunay, _wall_meshes(context))


def _person(scene: Scene) -> Agent:
    return Agent(step=round(scene.hammerite.highest_step, 6))


def _wall_meshes(context: Context) -> WallMeshes | None:
    walls = sorted(in_level(context, wall_meshes(context.scene)), key=lambda obj: obj.name_full)
    meshes = read_meshes(context, [obj for obj in walls if kind_of(obj) == "NONE" and not door_of(obj)])
    if not meshes:
        return None
    corners = np.concatenate([triangles_of(part) for parts in meshes.values() for part in parts])
    hidden = [key for key, brush in read(context, thorough=False).brushes.items() if brush.hide_walls]
    return WallMeshes(Ragged(corners.reshape(-1, 3), np.full(len(corners), 3)), hidden)


def add_navigation(glb: Glb, scene: Scene, mesh: Navmesh) -> None:
    agent = _person(scene)
    if not len(mesh.triangles):
        return
    glb.attach("navigation_vertices", positions(mesh.vertices, "Y").astype("<f4").tobytes())
    glb.attach("navigation_triangles", mesh.triangles.astype("<i4").tobytes())
    links = [
        {
            "ends": positions(ends, "Y").tolist(),
            "doors": mesh.links.doors.row(row).tolist(),
            "openness": rounded(mesh.links.openness.row(row)).tolist(),
        }
        for row, ends in enumerate(mesh.links.ends)
    ]
    glb.record["navigation"] = {"radius": agent.radius, "height": agent.height, "step": agent.step, "links": links}


def delaunay(points: list[list[float]], edges: list[list[int]]) -> Sequence[Sequence[int]]:
    vertices, _, triangles, sources, _, _ = delaunay_2d_cdt(points, edges, [], _ALL_TRIANGLES, _SAME_POINT)
    # Where two edges cross by a hair, Blender adds a vertex. The nearest given point stands in for it.
    given = [
        own[0] if own else int(np.abs(np.subtract(points, vertex)).sum(axis=1).argmin())
        for vertex, own in zip(vertices, sources, strict=True)
    ]
    return [(given[first], given[second], given[third]) for first, second, third in triangles]
