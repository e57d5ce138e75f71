"""Aligning the textures on a brush's faces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import Context, Material, Object, Scene

from ...core.arrays.indexing import Array, flags
from ...core.level.brush import Brush
from ...core.modelling.flat_faces import FlatFace, alike_faces, flat_face_at, flat_faces
from ...core.modelling.picking import wall_at
from ...core.modelling.projection import alignments_for, face_polygons, facings, projections
from ...core.modelling.tiling import Tiling
from ...core.problems.errors import HammeriteError
from ..meshes import materials_by_name, read_column
from ..rebuild import rebuild
from ..textures import materials_of, read_alignments, texture_size, write_alignments
from ..units import metres_per_unit
from .brushes import editable_brushes
from .editing import base_brush, brush_to_edit, no_such_face
from .materials import paint_faces, without_sky
from .selecting import select_only


@dataclass(frozen=True, eq=False)
class TexturedWall:
    """A flat face of a brush, as it was when it was read. Do not keep it across an edit or an undo."""

    obj: Object
    brush: Brush
    material: Material | None
    tiling: Tiling


def textured_wall(context: Context, point: Sequence[float], normal: Sequence[float]) -> TexturedWall:
    """The one at a point, in scene units. The normal points from the room into the wall."""
    hit = wall_at(rebuild(context), np.array(point) * metres_per_unit(context.scene), np.array(normal))
    return wall_of(context.scene, brush_to_edit(context.scene, hit.source), hit.point, hit.normal)


def wall_of(scene: Scene, obj: Object, point: Array, normal: Array) -> TexturedWall:
    """The same for a known brush, with the point in metres."""
    brush = base_brush(scene, obj)
    if (face := flat_face_at(brush, point, normal)) is None:
        raise no_such_face(obj)
    return _read(obj, brush, [face])[0]


def selected_walls(scene: Scene, objects: Iterable[Object], most: int | None = None) -> list[TexturedWall]:
    """The selected faces of each brush, or all of one that has none selected. A mesh's active face comes first.

    With ``most``, no more than that many of a mesh's faces are looked at.
    """
    walls = []
    for obj in {each.data: each for each in editable_brushes(objects) if each.type == "MESH"}.values():
        if obj.data.is_editable and not obj.data.is_editmode:
            brush, selected = base_brush(scene, obj), read_column(obj.data.polygons, "select", bool)
            rows = np.flatnonzero(selected | ~selected.any())[:most]
            faces = sorted(flat_faces(brush, rows), key=lambda face: obj.data.polygons.active not in face.rows)
            walls += _read(obj, brush, faces)
    return walls


def select_wall(context: Context, wall: TexturedWall, toggle: bool = False) -> None:
    """Select its brush, and its faces as Edit Mode would: alone, or by adding or taking them away."""
    obj, mesh, rows = wall.obj, wall.obj.data, wall.tiling.face.rows
    faces = read_column(mesh.polygons, "select", bool) & (toggle and obj.select_get())
    faces[rows] = not faces[rows].all()
    mesh.polygons.active = int(rows[0])
    mesh.polygons.foreach_set("select", faces)
    for items, field in ((mesh.vertices, "vertex_index"), (mesh.edges, "edge_index")):
        used = read_column(mesh.loops, field, np.int32)[faces.repeat(wall.brush.mesh.face_sizes)]
        items.foreach_set("select", flags(used, len(items)))
    others = [each for each in context.selected_objects if toggle and each != obj]
    select_only(context, [*others, obj] if faces.any() else others)


def align_textures(walls: Iterable[TexturedWall], change: Callable[[Tiling], Tiling]) -> None:
    """Give each wall what the function makes of its tiling, such as ``Tiling.fitted``."""
    by_brush: dict[Object, list[TexturedWall]] = {}
    for wall in walls:
        by_brush.setdefault(wall.obj, []).append(wall)
    if not by_brush:
        raise HammeriteError("Select some walls or brushes first")
    for obj, own in by_brush.items():
        _write(obj, own[0].brush, [change(wall.tiling) for wall in own])


def carry_texture(source: TexturedWall, target: TexturedWall) -> None:
    """Give a wall the material of another, so that its texture runs on unbroken round the corner between them."""
    paint_faces(target.obj, target.tiling.face.rows.tolist(), source.material)
    align_textures([target], source.tiling.carried_to)


def wrap_texture(source: TexturedWall) -> None:
    """Carry a wall's texture on round all its brush's walls, or a floor's over all its floors, but for sky."""
    obj, brush, face = source.obj, source.brush, source.tiling.face
    rows = without_sky(obj, np.setdiff1d(alike_faces(brush, face.facing), face.rows))
    if others := _read(obj, brush, flat_faces(brush, rows)):
        paint_faces(obj, rows.tolist(), source.material)
        _write(obj, brush, source.tiling.wrapped_round([each.tiling for each in others]))


def is_locked(obj: Object) -> bool:
    return obj.type == "MESH" and not obj.data.is_editmode and bool(read_alignments(obj.data).locked.any())


def lock_textures(scene: Scene, obj: Object, locked: bool = True) -> None:
    """Have its textures move and turn with it from now on, or stay with the world. They do not shift meanwhile."""
    brush = base_brush(scene, obj)
    if len(brush.mesh.face_sizes):
        polygons = face_polygons(brush)
        facing, points = facings(polygons, brush.solid), polygons.values[polygons.starts]
        now = projections(facing, brush.matrix, read_alignments(obj.data))
        write_alignments(obj.data, alignments_for(now, facing, points, brush.matrix, np.full(len(now), locked)))


def _read(obj: Object, brush: Brush, faces: list[FlatFace]) -> list[TexturedWall]:
    if not faces:
        return []
    names, materials, mesh = materials_of(obj) or ("",), materials_by_name(), brush.mesh
    firsts = np.array([face.rows[0] for face in faces])
    maps = projections(np.array([face.facing for face in faces]), brush.matrix, read_alignments(obj.data)[firsts])
    walls = []
    for face, row, projection in zip(faces, firsts.tolist(), maps, strict=True):
        material = materials.get(names[min(mesh.face_slots[row], len(names) - 1)])
        size = np.array(texture_size(material))
        if mesh.uvs is not None:
            projection = _projection_of_uvs(brush, face) * size[:, None]
        walls.append(TexturedWall(obj, brush, material, Tiling.from_projection(face, size, projection)))
    return walls


def _projection_of_uvs(brush: Brush, face: FlatFace) -> Array:
    assert brush.mesh.uvs is not None
    polygons = face_polygons(brush)
    corners = polygons.expand(face.rows[:1])[1]
    spokes = np.insert(polygons.values[corners] - face.middle, 3, 1, axis=1)
    fit = np.linalg.lstsq(spokes, brush.mesh.uvs[corners], rcond=1e-5)[0].T
    return np.column_stack([fit[:, :3], fit[:, 3] - fit[:, :3] @ face.middle])


def _write(obj: Object, brush: Brush, tilings: list[Tiling]) -> None:
    """Into its UV map if it uses its own, and otherwise into its alignments."""
    rows = np.concatenate([each.face.rows for each in tilings])
    owners = np.arange(len(tilings)).repeat([len(each.face.rows) for each in tilings])
    wanted = np.array([each.projection for each in tilings])[owners]
    if brush.mesh.uvs is not None:
        polygons, uvs = face_polygons(brush), brush.mesh.uvs.copy()
        face, corners = polygons.expand(rows)
        metres = np.einsum("nux,nx->nu", wanted[face], np.insert(polygons.values[corners], 3, 1, axis=1))
        uvs[corners] = metres / np.array([each.size for each in tilings])[owners[face]]
        next(each for each in obj.data.uv_layers if each.active_render).uv.foreach_set("vector", uvs.ravel())
        obj.data.update_tag()
        return
    alignments = read_alignments(obj.data)
    facing, points = np.array([(each.face.facing, each.face.middle) for each in tilings])[owners].transpose(1, 0, 2)
    alignments.change[rows] = alignments_for(wanted, facing, points, brush.matrix, alignments.locked[rows]).change
    write_alignments(obj.data, alignments)
