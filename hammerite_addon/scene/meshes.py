"""Blender's meshes to and from flat arrays."""

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np

from ..core.arrays.indexing import Array
from ..core.arrays.keys import edge_keys
from ..core.arrays.table import Ragged
from ..core.geometry.stitch import following
from ..core.level.brush import Mesh


def read_column(
    items: bpy.types.bpy_prop_collection, field: str, kind: type, width: int = 1, count: int | None = None
) -> Array:
    """Give the count if it is known: Blender takes as long to count objects as to read them."""
    values: Array = np.empty((len(items) if count is None else count) * width, kind)
    items.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def read_positions(mesh: bpy.types.Mesh) -> Array:
    return read_column(mesh.vertices, "co", np.float32, 3)


def read_attribute(mesh: bpy.types.Mesh, name: str, field: str, kind: type, shape: int | tuple[int, int]) -> Array:
    """Zeros if there is no such attribute, as in Edit Mode. It is many times quicker than the mesh's own lists."""
    values: Array = np.zeros(shape, kind)
    if attribute := mesh.attributes.get(name):
        attribute.data.foreach_get(field, values.ravel())
    return values


def read_mesh(mesh: bpy.types.Mesh, with_uvs: bool) -> Mesh:
    """One that is not in Edit Mode."""
    layer = next((each for each in mesh.uv_layers if each.active_render), None) if with_uvs else None
    faces, corners = len(mesh.polygons), len(mesh.loops)
    # Blender copies a column in one go only if it is asked for in its own type.
    starts = np.empty(faces + 1, np.uint32)
    mesh.polygons.foreach_get("loop_start", starts[:-1])
    starts[-1] = corners
    return Mesh(
        vertices=read_attribute(mesh, "position", "vector", np.float32, (len(mesh.vertices), 3)),
        corners=read_attribute(mesh, ".corner_vert", "value", np.int32, corners),
        face_sizes=(starts[1:] - starts[:-1]).view(np.int32),
        triangles=read_column(mesh.loop_triangles, "loops", np.uint32, 3, corners - 2 * faces),
        face_slots=read_attribute(mesh, "material_index", "value", np.int32, faces),
        uvs=layer and read_column(layer.uv, "vector", np.float32, 2),
    )


def write_mesh(
    mesh: bpy.types.Mesh, vertices: Array, faces: Ragged[Array], uvs: Array | None = None, **face_numbers: Array
) -> None:
    """Replace the mesh's geometry. Each further keyword becomes an integer attribute on the faces."""
    # Through attributes alone: Mesh.update and its kin make Blender look at every object in the scene again.
    edges, corner_edges = edge_keys(faces.values, following(faces)), np.arange(len(faces.values))
    if len(vertices) != len(edges) or (faces.values != corner_edges).any():
        edges, corner_edges = np.unique(edges, return_inverse=True)
    mesh.clear_geometry()
    if not len(faces):
        return
    mesh.vertices.add(len(vertices))
    mesh.edges.add(len(edges))
    mesh.loops.add(len(faces.values))
    mesh.polygons.add(len(faces))
    mesh.polygons.foreach_set("loop_start", faces.starts.astype(np.uint32))
    attributes = mesh.attributes
    attributes["position"].data.foreach_set("vector", vertices.astype(np.float32).ravel())
    attributes[".edge_verts"].data.foreach_set("value", edges.view(np.int32))
    attributes[".corner_vert"].data.foreach_set("value", faces.values.astype(np.int32))
    attributes[".corner_edge"].data.foreach_set("value", corner_edges.astype(np.int32))
    attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", np.ones(len(faces), bool))
    for name, numbers in face_numbers.items():
        attributes.new(name, "INT", "FACE").data.foreach_set("value", numbers.astype(np.int32))
    if uvs is not None:
        attributes.new("UVMap", "FLOAT2", "CORNER").data.foreach_set("vector", uvs.astype(np.float32).ravel())


def rewrite_mesh(
    mesh: bpy.types.Mesh, vertices: Array, faces: Ragged[Array], uvs: Array | None = None, **face_numbers: Array
) -> None:
    """The same by way of a copy, since setting attributes on a mesh in use costs Blender time for every object."""
    with bpy.data.temp_data() as scratch:
        draft, carrier = scratch.meshes.new("Draft"), bmesh.new()
        write_mesh(draft, vertices, faces, uvs, **face_numbers)
        carrier.from_mesh(draft, face_normals=False, vertex_normals=False)
        carrier.to_mesh(mesh)
        carrier.free()


def materials_by_name() -> dict[str, bpy.types.Material]:
    """By the names that the graph has for them."""
    return {material.name_full: material for material in bpy.data.materials}


def set_materials(mesh: bpy.types.Mesh, materials: Sequence[bpy.types.Material | None]) -> None:
    """Call this before writing the faces: clearing slots resets their material indices."""
    if mesh.materials:
        mesh.materials.clear()
    for material in materials:
        mesh.materials.append(material)
