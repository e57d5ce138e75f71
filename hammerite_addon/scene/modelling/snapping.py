"""Moving a brush's face onto its neighbour's."""

from collections.abc import Sequence

import numpy as np
from bmesh.types import BMesh, BMFace
from bpy.types import Context, Object
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import SUSPECT, TOUCH
from ...core.level.graph import Graph
from ...core.modelling.picking import wall_at
from ...core.modelling.snapping import neighbouring_plane, plane_behind
from ...core.problems.errors import HammeriteError
from ..rebuild import rebuild
from ..sync.reader import keys_of
from ..units import metres_per_unit
from .editing import brush_to_edit, face_at, flat_region, plane_of, reshaping, to_metres
from .resizing import place, slide


def snap_wall(
    context: Context, point: Sequence[float], normal: Sequence[float], plane: Sequence[float] | None = None
) -> Object:
    """Move the brush face that makes the wall at a point onto a plane, or else onto the nearest wall that it looks at.

    The normal points from the room into the wall. The plane is its own normal, then its distance from the origin.
    Lengths are in scene units. Return the brush.
    """
    graph, scale = rebuild(context), metres_per_unit(context.scene)
    hit = wall_at(graph, np.array(point) * scale, np.array(normal))
    target = plane_behind(graph, hit) if plane is None else np.array(plane) * (1, 1, 1, scale)
    if target is None:
        raise HammeriteError("No wall lies behind that one")
    obj = brush_to_edit(context.scene, hit.source)
    matrix = to_metres(context.scene, obj)
    with reshaping(obj) as mesh:
        region = flat_region(face_at(obj, mesh, matrix, hit.point, hit.normal, 3 * TOUCH), matrix)
        slide(obj, region, matrix, target / np.linalg.norm(target[:3]))
    return obj


def snap_to_neighbour(
    context: Context, key: int, point: Sequence[float], normal: Sequence[float], neighbour: int
) -> None:
    """Move a brush's face near a point, in metres, onto a wall of another brush's rooms."""
    graph, obj = rebuild(context), brush_to_edit(context.scene, key)
    matrix = to_metres(context.scene, obj)
    with reshaping(obj) as mesh:
        region = flat_region(face_at(obj, mesh, matrix, point, normal, SUSPECT), matrix)
        slide(obj, region, matrix, _target(graph, key, obj, mesh, region, matrix, neighbour))


def snap_selected_faces(context: Context) -> None:
    """In Edit Mode, move each selected face of each brush onto the nearest wall that it looks at."""
    graph, snapped = rebuild(context), False
    for obj in context.objects_in_mode_unique_data:
        if not (keys := keys_of(context.scene, obj)):
            continue
        matrix = to_metres(context.scene, obj)
        with reshaping(obj) as mesh:
            mesh.normal_update()
            before, waiting = {vertex: vertex.co.copy() for vertex in mesh.verts}, [f for f in mesh.faces if f.select]
            try:
                while waiting:
                    region = flat_region(waiting[0], matrix)
                    slide(obj, region, matrix, _target(graph, keys[0], obj, mesh, region, matrix))
                    waiting, snapped = [face for face in waiting if face not in region], True
            except HammeriteError:
                place(before)
                raise
    if not snapped:
        raise HammeriteError("Select a face of a brush first")


def _target(
    graph: Graph, key: int, obj: Object, mesh: BMesh, region: list[BMFace], matrix: Matrix, only: int | None = None
) -> Array:
    members, facing = set(region), np.array(plane_of(region[0], matrix)[1])
    triangles = np.array(
        [[matrix @ loop.vert.co for loop in loops] for loops in mesh.calc_loop_triangles() if loops[0].face in members]
    )
    outward = facing if mesh.calc_volume(signed=True) > 0 else -facing
    if np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]).sum(axis=0) @ outward < 0:
        triangles = triangles[:, ::-1]
    plane = neighbouring_plane(graph, key, triangles, outward, only)
    if plane is None:
        raise HammeriteError(f'That face of "{obj.name}" looks at no other wall')
    return plane
