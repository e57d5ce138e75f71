"""Writing found rooms into air brushes."""

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np
from bpy.types import Collection, Context, Material, Object
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...core.finding import SKY, Finding, FoundRoom
from ...core.finding.air import moved
from ..meshes import materials_by_name, set_materials, write_mesh
from ..modelling.editing import to_metres
from ..modelling.materials import sky_material
from ..objects import collection_for
from ..units import metres_per_unit

_FLAT = 0.01
"""In radians: faces of one sheet, and edges, that bend less are joined. Blender cannot tell far smaller angles."""
_MOST_SLOTS = 32_000


def materials_of_finding(finding: Finding) -> list[Material | None]:
    by_name = materials_by_name()
    if any(finding.materials[each] == SKY for room in finding.rooms for each in np.unique(room.surface.materials)):
        by_name[SKY] = sky_material()
    return [by_name.get(name) for name in finding.materials]


def rooms_collection(context: Context, earlier: Sequence[Object]) -> Collection:
    """That of the rooms which were found before, or else a new one."""
    if earlier:
        return collection_for(context, earlier[0])
    if (emptied := context.scene.collection.children.get("Rooms")) and emptied.is_editable and not emptied.all_objects:
        return emptied
    collection = bpy.data.collections.new("Rooms")
    context.scene.collection.children.link(collection)
    return collection


def new_brush(context: Context, name: str, room: FoundRoom, matrix: Array, collection: Collection) -> Object:
    """An empty air brush, lined up with the level's walls, with its origin in the middle of the room's floor."""
    obj, vertices, place = bpy.data.objects.new(name, bpy.data.meshes.new(name)), room.surface.vertices, matrix.copy()
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    place[:3, 3] = moved(np.append((low + high)[:2] / 2, low[2]), matrix) / metres_per_unit(context.scene)
    obj.matrix_world = Matrix(place.tolist())
    obj.hammerite.kind, obj.hammerite.hide_walls = "AIR", room.of_meshes
    if room.exposure:
        obj.hammerite.zone, obj.hammerite.exposure = "SEMI_EXTERIOR", room.exposure
    collection.objects.link(obj)
    return obj


def shape_brush(
    context: Context, obj: Object, room: FoundRoom, matrix: Array, materials: Sequence[Material | None]
) -> None:
    """Give a brush the room's shape. The object stays where it is, so that the names of its openings do too."""
    surface, to_object = room.surface, np.linalg.inv(np.array(to_metres(context.scene, obj)).astype(float)) @ matrix
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    used, slots = np.unique(surface.materials, return_inverse=True)
    set_materials(obj.data, [materials[each] for each in used] if used.any() else [])
    write_mesh(obj.data, moved(surface.vertices, to_object), surface.faces, material_index=slots)
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    # Material slots stand for the sheets while those are joined.
    own_slot = mesh.faces.layers.int.new("slot")
    for face, sheet in zip(mesh.faces, (surface.sheets % _MOST_SLOTS).tolist(), strict=True):
        face[own_slot], face.material_index = face.material_index, sheet
    bmesh.ops.dissolve_limit(mesh, angle_limit=_FLAT, verts=mesh.verts[:], edges=mesh.edges[:], delimit={"MATERIAL"})
    for face in mesh.faces:
        face.material_index = face[own_slot]
    mesh.faces.layers.int.remove(own_slot)
    mesh.to_mesh(obj.data)
    mesh.free()
    obj.data.update()


def set_aside(obj: Object) -> None:
    """Take an air brush out of the level, and out of sight."""
    if obj.hammerite.kind == "AIR":
        obj.hammerite.kind = "NONE"
        obj.display_type, obj.hide_render, obj.hide_viewport = "WIRE", True, True
