"""Which meshes are a tilemap's to write."""

import bpy
from bpy.types import Mesh, Object

GRID_MARK, ROOMS_MARK = "hammerite_grid", "hammerite_rooms"
"""Custom properties that mark a mesh of cells, and say what it was last written from."""


def new_cell_mesh(name: str) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh[GRID_MARK] = mesh[ROOMS_MARK] = ""
    return mesh


def has_cell_mesh(tilemap: Object) -> bool:
    return tilemap.type == "MESH" and GRID_MARK in tilemap.data and not tilemap.data.library


def is_shared(mesh: Mesh) -> bool:
    return mesh.users - mesh.use_fake_user > 1


def unshare_cell_mesh(tilemap: Object) -> None:
    """Give a linked duplicate its own mesh. Never call this from a handler: undo would not know of the copy."""
    if has_cell_mesh(tilemap) and is_shared(tilemap.data) and not tilemap.data.is_editmode:
        tilemap.data = tilemap.data.copy()
