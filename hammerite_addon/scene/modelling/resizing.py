"""Moving a brush's face along its normal, and with it those that it abuts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from bmesh.types import BMFace, BMVert
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ...core.arrays.indexing import Array
from ...core.geometry import polygons as poly
from ...core.geometry.tolerances import TOUCH
from ...core.modelling.flat_faces import flat_face_at
from ...core.modelling.neighbours import following_walls
from ...core.problems.errors import HammeriteError
from ..rebuild import rebuild
from ..sync.reader import keys_of
from ..units import metres_per_unit
from .editing import base_brush, brush_to_edit, no_such_face, plane_of, read_bmesh, to_metres, write_bmesh


def move_face(
    context: Context,
    obj: Object,
    point: Sequence[float],
    normal: Sequence[float],
    distance: float,
    follow: bool = False,
) -> list[Object]:
    """Move a brush's face at a point along the normal, which points from the air into the wall. Return what changed.

    With ``follow``, the faces that abut it, or that are the other side of its wall, move too. Lengths are scene units.
    """
    scene, unit = context.scene, np.array(Vector(normal).normalized())
    graph = rebuild(context) if follow else None
    context.view_layer.update()
    at, shift = np.array(point) * metres_per_unit(scene), distance * metres_per_unit(scene)
    spots = defaultdict(list, {obj: [(at, unit)]})
    if graph and (keys := keys_of(scene, obj)):
        walls, faces = following_walls(graph, keys[0], at, unit)
        walls = walls[np.unique(faces, return_index=True)[1]]
        for row, key in enumerate(walls.source.tolist()):
            spots[brush_to_edit(scene, key)].append(
                (poly.middles(walls.polygon[row : row + 1])[0], walls.plane[row, :3])
            )
    meshes = {brush: read_bmesh(brush) for brush in spots}
    for brush, mesh in meshes.items():
        base, matrix = base_brush(scene, brush), to_metres(scene, brush)
        mesh.faces.ensure_lookup_table()
        # Of the two sides of one solid wall, the one ahead goes first, or the other would pass through it.
        for spot, facing in sorted(spots[brush], key=lambda each: -shift * (each[0] @ unit)):
            if (face := flat_face_at(base, spot, facing)) is None:
                raise no_such_face(brush)
            plane = np.append(face.facing, face.facing @ (face.middle + shift * unit))
            slide(brush, [mesh.faces[row] for row in face.rows.tolist()], matrix, plane)
    for brush, mesh in meshes.items():
        write_bmesh(brush, mesh)
    return list(meshes)


def slide(obj: Object, region: list[BMFace], matrix: Matrix, plane: Array) -> None:
    """Onto a plane in metres. Each corner goes along the edge that leaves there, so the faces beside it stay flat."""
    facing, corners = np.array(plane_of(region[0], matrix)[1]), {vertex for face in region for vertex in face.verts}
    if abs(facing @ plane[:3]) < 0.5:
        raise HammeriteError("Those two walls are at too steep an angle for one to move onto the other")
    linear, shift = np.array(matrix.to_3x3()), np.array(matrix.translation)
    moves = {}
    for vertex in corners:
        here = linear @ vertex.co + shift
        edges = [linear @ (vertex.co - edge.other_vert(vertex).co) for edge in vertex.link_edges]
        rails = [edge for edge in edges if abs(edge @ facing) > 0.3 * np.linalg.norm(edge) > 0]
        rail = max(rails, key=lambda edge: abs(edge @ facing) / np.linalg.norm(edge), default=facing)
        share = (plane[3] - here @ plane[:3]) / (rail @ plane[:3] or 1e-30)
        if rails and (1 + share) * np.linalg.norm(rail) < 2 * TOUCH:
            raise HammeriteError(f'Moving that face so far would turn "{obj.name}" inside out')
        moves[vertex] = vertex.co + matrix.to_3x3().inverted_safe() @ Vector(share * rail)
    place(moves)


def place(moves: dict[BMVert, Vector]) -> None:
    for vertex, position in moves.items():
        vertex.co = position
    for face in {face for vertex in moves for face in vertex.link_faces}:
        face.normal_update()
