"""A mesh's smooth normals, colours and further UV maps, to and from arrays with a row for each corner."""

import bpy
import numpy as np

from ..core.arrays.indexing import Array
from ..core.level.shading import COLOR, MAIN_COLOR, NORMALS, UV_MAP, Shading
from .meshes import read_column

_MAIN_COLOR = "Hammerite Color"
"""Brushes may each have their own name for the colours that a material gets when it names none."""


def read_shading(mesh: bpy.types.Mesh) -> Shading:
    """Empty for a plain mesh. The UV map that is active for rendering is not a further one."""
    found: Shading = {}
    if mesh.normals_domain != "FACE" and mesh.polygons:
        found[NORMALS] = read_column(mesh.corner_normals, "vector", np.float32, 3)
    for layer in mesh.uv_layers:
        if not layer.active_render:
            found[UV_MAP + layer.name] = read_column(layer.uv, "vector", np.float32, 2)
    for layer in mesh.color_attributes:
        colors = read_column(layer.data, "color", np.float32, 4)
        if (colors == 1).all() and not _may_show_colors(mesh):
            continue  # entering Vertex Paint adds such a layer, which is no edit
        if layer.domain == "POINT":
            colors = colors[read_column(mesh.loops, "vertex_index", np.int32)]
        found[COLOR + layer.name] = colors
        if layer.name == (mesh.color_attributes.default_color_name or mesh.color_attributes[0].name):
            found[MAIN_COLOR] = colors
    return {channel: np.nan_to_num(values, posinf=0, neginf=0) for channel, values in found.items()}


def _may_show_colors(mesh: bpy.types.Mesh) -> bool:
    trees = [material.node_tree for material in mesh.materials if material and material.node_tree]
    return any(node.type in ("VERTEX_COLOR", "ATTRIBUTE", "GROUP") for tree in trees for node in tree.nodes)


def write_shading(mesh: bpy.types.Mesh, shading: Shading) -> None:
    """Onto a mesh whose faces have just been written."""
    for channel, values in shading.items():
        if channel.startswith(UV_MAP):
            write_corners(mesh, channel.removeprefix(UV_MAP), values)
        elif channel.startswith(COLOR):
            write_corners(mesh, channel.removeprefix(COLOR), values)
        elif channel == MAIN_COLOR:
            colors = mesh.color_attributes
            colors.default_color_name = colors.active_color_name = write_corners(mesh, _MAIN_COLOR, values)
    if NORMALS in shading:
        # Zeros stand for a face's own normal, which only a face that stays flat is sure to get.
        flat = ~shading[NORMALS][read_column(mesh.polygons, "loop_start", np.int32)].any(axis=1)
        mesh.attributes["sharp_face"].data.foreach_set("value", flat)
        mesh.normals_split_custom_set(shading[NORMALS].tolist())


def write_corners(mesh: bpy.types.Mesh, name: str, values: Array) -> str:
    """Add a UV map of (corners, 2), or colours of (corners, 4). Return the name that Blender gives it."""
    kind, field = ("FLOAT2", "vector") if values.shape[1] == 2 else ("FLOAT_COLOR", "color")
    attribute = mesh.attributes.new(name, kind, "CORNER")
    attribute.data.foreach_set(field, values.astype(np.float32).ravel())
    return str(attribute.name)
