"""Cutting brushes by planes: in two, or back to where a neighbour begins."""

from collections.abc import Iterable, Sequence

import bmesh
import bpy
import numpy as np
from bmesh.types import BMEdge, BMesh
from bpy.types import Context, Object, Scene
from mathutils import Matrix, Vector

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.problems.errors import HammeriteError
from ..rebuild import rebuild
from ..units import metres_per_unit
from .bisecting import Bisector
from .brushes import editable_brushes, is_opening
from .editing import brush_to_edit, copy_of_mesh, read_bmesh, to_metres, write_bmesh


def clip(
    context: Context, objects: Iterable[Object], point: Sequence[float], normal: Sequence[float], keep: str = "BOTH"
) -> list[Object]:
    """Cut each brush that a plane, in scene units, passes through. Keep BOTH halves, the FRONT or the BACK.

    Return the pieces. When both are kept, both are new rooms.
    """
    unit = np.array(Vector(normal).normalized())
    if not unit.any():
        raise HammeriteError("The plane's normal is zero")
    plane = np.append(unit, unit @ point * metres_per_unit(context.scene)) * (-1 if keep == "FRONT" else 1)
    context.view_layer.update()
    cuts = []
    for obj in editable_brushes(objects):
        bisector, mesh = Bisector(obj, to_metres(context.scene, obj)), read_bmesh(obj)
        distances = bisector.signed_distances(mesh, plane[None])
        if distances.min(initial=0) < -TOUCH and distances.max(initial=0) > TOUCH:
            _check_unmodified(obj)
            cuts.append((obj, bisector.behind(mesh, plane), bisector.behind(mesh, -plane)))
    if not cuts:
        raise HammeriteError("The plane passes through none of the selected brushes")
    pieces = []
    for obj, back, front in cuts:
        _give_mesh(obj, back)
        pieces.append(obj)
        if keep == "BOTH":
            obj.hammerite.generation += 1
            pieces.append(_other_half(obj, front, point, unit))
    return pieces


def cross_section(scene: Scene, obj: Object, point: Array, normal: Array) -> Array:
    """The (n, 2, 3) edges along which a plane would cut a brush, all in metres."""
    mesh = copy_of_mesh(obj)
    mesh.transform(Matrix.Translation(-point) @ to_metres(scene, obj))
    cut = bmesh.ops.bisect_plane(mesh, geom=[*mesh.verts, *mesh.edges, *mesh.faces], plane_no=normal)["geom_cut"]
    return np.reshape([end.co for each in cut if isinstance(each, BMEdge) for end in each.verts], (-1, 2, 3)) + point


def trim_overlap(context: Context, portal: int) -> Object:
    """Take the shared space away from the smaller of two overlapping rooms, so that they abut. Return its brush."""
    graph = rebuild(context)
    rows = np.flatnonzero((graph.portals.id == portal) & ~graph.portals.aperture)
    if not len(rows):
        raise HammeriteError(f"No overlap has the id {portal}")
    rooms = graph.portal_rooms[rows[0]]
    bigger = int(graph.priority[rooms].argmax())
    obj = brush_to_edit(context.scene, int(graph.rooms.brush[rooms[1 - bigger]]))
    bisector, pieces = Bisector(obj, to_metres(context.scene, obj)), [read_bmesh(obj)]
    _check_unmodified(obj)
    cells = graph.rooms.cells.row(rooms[bigger])
    for cell in np.unique(graph.portals.overlaps.row(rows[0]).cells[:, bigger]):
        pieces = [part for piece in pieces for part in bisector.outside(piece, cells.row(cell).plane)]
    # What lay inside the other room's pillars was never air.
    own = graph.rooms.cells[graph.rooms.brush == graph.rooms.brush[rooms[1 - bigger]]].values
    hollows = [own.row(cell).plane for cell in range(len(own))]
    pieces = [piece for piece in pieces if any(bisector.outside(piece, planes) != [piece] for planes in hollows)]
    if not pieces:
        raise HammeriteError(f'Nothing would be left of "{obj.name}": it lies wholly inside the other room')
    scratch = bpy.data.meshes.new("Piece")
    for piece in pieces[1:]:
        piece.to_mesh(scratch)
        pieces[0].from_mesh(scratch)
    bpy.data.meshes.remove(scratch)
    _give_mesh(obj, pieces[0])
    return obj


def _give_mesh(obj: Object, mesh: BMesh) -> None:
    write_bmesh(obj, mesh)
    if is_opening(obj):
        obj.data.property_unset("hammerite")  # what is left of it is a plain passage


def _check_unmodified(obj: Object) -> None:
    if obj.modifiers:
        raise HammeriteError(f'"{obj.name}" has modifiers, which would act on the pieces. Apply them first')


def _other_half(obj: Object, mesh: BMesh, point: Sequence[float], normal: Array) -> Object:
    half = obj.copy()
    write_bmesh(half, mesh)
    for collection in obj.users_collection:
        collection.objects.link(half)
    for child in obj.children:
        if is_opening(child) and (np.array(child.matrix_world.translation) - point) @ normal > 0:
            inverse = child.matrix_parent_inverse.copy()
            child.parent, child.matrix_parent_inverse = half, inverse
    return half
