"""A person's navigation mesh, for the glTF's record."""

from collections.abc import Sequence

import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ...core.formats.glb import Glb
from ...core.io.numbers import positions, rounded
from ...core.level.graph import Graph
from ...core.navigation.agent import Agent
from ...core.navigation.navmesh import Navmesh, navmesh

_ALL_TRIANGLES = 0
_SAME_POINT = 1e-7


def person_navmesh(graph: Graph) -> Navmesh:
    return navmesh(graph, Agent(), delaunay)


def add_navigation(glb: Glb, mesh: Navmesh) -> None:
    agent = Agent()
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
