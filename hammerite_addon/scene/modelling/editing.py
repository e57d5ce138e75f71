"""What the tools that change a brush's mesh share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bmesh
import numpy as np
from bmesh.types import BMesh, BMFace
from bpy.types import Object, Scene
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ...core.geometry.tolerances import TOUCH
from ...core.level.brush import Brush
from ...core.problems.errors import HammeriteError
from ..meshes import read_mesh
from ..sync.reader import object_of, source_of
from ..units import metres_per_unit


def to_metres(scene: Scene, obj: Object) -> Matrix:
    """From the object's space to the world's metres."""
    return Matrix.Scale(metres_per_unit(scene), 4) @ obj.matrix_world


def brush_to_edit(scene: Scene, key: int) -> Object:
    obj, source = object_of(scene, key), source_of(scene, key)
    if obj is None or source is None:
        raise HammeriteError("That brush is gone. Rebuild the level")
    if obj != source:
        raise HammeriteError(f'"{obj.name}" shows an instance of "{source.name}". Edit that instead')
    return obj


def check_editable(obj: Object) -> None:
    if obj.type != "MESH":
        raise HammeriteError(f'"{obj.name}" is not a mesh. Convert it first')
    if not (obj.is_editable and obj.data.is_editable):
        raise HammeriteError(f'"{obj.name}" is linked from another file. Edit it there')


def base_brush(scene: Scene, obj: Object) -> Brush:
    """Its own mesh as arrays, without modifiers."""
    check_editable(obj)
    _check_object_mode(obj)
    settings = obj.hammerite
    return Brush(
        obj.name, read_mesh(obj.data, settings.own_uvs), np.array(to_metres(scene, obj)), settings.kind == "SOLID"
    )


def _check_object_mode(obj: Object) -> None:
    if obj.data.is_editmode:
        raise HammeriteError(f'Leave Edit Mode on "{obj.name}" first')


def copy_of_mesh(obj: Object) -> BMesh:
    """As it is in either mode, without modifiers."""
    check_editable(obj)
    if obj.data.is_editmode:
        mesh = bmesh.from_edit_mesh(obj.data).copy()
    else:
        mesh = bmesh.new()
        mesh.from_mesh(obj.data)
    mesh.faces.index_update()
    mesh.normal_update()
    return mesh


def read_bmesh(obj: Object) -> BMesh:
    """The same, to be reshaped."""
    mesh = copy_of_mesh(obj)
    if obj.data.shape_keys:
        raise HammeriteError(f'"{obj.name}" has shape keys, which would not follow. Apply them first')
    return mesh


def write_bmesh(obj: Object, mesh: BMesh) -> None:
    """Reshape this object alone: linked duplicates keep the shape that they had."""
    _check_object_mode(obj)
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    mesh.to_mesh(obj.data)
    obj.data.update()


@contextmanager
def reshaping(obj: Object) -> Iterator[BMesh]:
    """The object's mesh, in either mode. Raise before changing it: in Edit Mode it is the real one."""
    mesh = read_bmesh(obj)
    if obj.data.is_editmode:
        yield bmesh.from_edit_mesh(obj.data)
        bmesh.update_edit_mesh(obj.data)
    else:
        yield mesh
        write_bmesh(obj, mesh)


def plane_of(face: BMFace, matrix: Matrix) -> tuple[Vector, Vector]:
    """A point and the unit normal, after the matrix."""
    return matrix @ face.calc_center_median(), (matrix.to_3x3().inverted_safe().transposed() @ face.normal).normalized()


def face_at(
    obj: Object, mesh: BMesh, matrix: Matrix, point: Iterable[float], normal: Iterable[float], reach: float
) -> BMFace:
    """The nearest face within reach of a point, after the matrix, that lies about square to the normal."""
    mesh.verts.index_update()
    mesh.faces.ensure_lookup_table()
    mesh.normal_update()
    points = [matrix @ vertex.co - Vector(point) for vertex in mesh.verts]
    tree = BVHTree.FromPolygons(points, [[vertex.index for vertex in face.verts] for face in mesh.faces])
    found = [
        (distance, index)
        for _, facing, index, distance in tree.find_nearest_range((0, 0, 0), reach)
        if abs(facing.dot(Vector(normal).normalized())) > 0.85
    ]
    if not found:
        raise no_such_face(obj)
    return mesh.faces[min(found)[1]]


def no_such_face(obj: Object) -> HammeriteError:
    cause = "A modifier or a solid makes it" if obj.modifiers else "It may be a solid's, or part of a bent face"
    return HammeriteError(f'The wall there is no face of "{obj.name}". {cause}')


def flat_region(face: BMFace, matrix: Matrix) -> list[BMFace]:
    """The face, and all that join it in its plane: one wall to the eye."""
    point, normal = plane_of(face, matrix)
    region, seen = [face], {face}
    for member in region:
        for other in [other for edge in member.edges for other in edge.link_faces]:
            if other not in seen and all(abs((matrix @ each.co - point).dot(normal)) < TOUCH for each in other.verts):
                region.append(other)
            seen.add(other)
    return region


def is_closed(mesh: BMesh) -> bool:
    return all(len(edge.link_faces) % 2 == 0 for edge in mesh.edges)


def islands(mesh: BMesh) -> list[list[BMFace]]:
    found, seen = [], set()
    for first in mesh.faces:
        if first not in seen:
            seen.add(first)
            island = [first]
            for face in island:
                fresh = [other for edge in face.edges for other in edge.link_faces]
                island += [other for other in dict.fromkeys(fresh) if other not in seen]
                seen.update(fresh)
            found.append(island)
    return found
