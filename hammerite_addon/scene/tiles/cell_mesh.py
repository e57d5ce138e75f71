"""A tilemap's mesh: one face for each cell, with the attributes that Geometry Nodes read."""

import numpy as np
from bpy.types import Mesh, Object

from ...core.arrays.indexing import Array
from ...core.arrays.table import Ragged
from ...core.tiles.bands import Kind
from ...core.tiles.grid import Grid
from ...core.tiles.rooms import TileRooms
from ..meshes import write_mesh
from .ownership import GRID_MARK, ROOMS_MARK, has_cell_mesh, is_shared

_MOST_FACES_DRAWN = 2**18


def update_cell_mesh(tilemap: Object, rooms: TileRooms, stamp: str) -> None:
    """Write the mesh unless it holds the rooms with this stamp. A user's own, or a shared one, is left alone."""
    mesh, grid = tilemap.data, rooms.grid
    if not has_cell_mesh(tilemap) or is_shared(mesh) or mesh.is_editmode:
        return
    laid_out = mesh[GRID_MARK] == repr(grid) and _is_intact(mesh, grid)
    if laid_out and mesh.get(ROOMS_MARK) == stamp:
        return
    if not laid_out:
        _lay_out(mesh, grid)
        if len(mesh.polygons) > _MOST_FACES_DRAWN:
            tilemap.display_type = "BOUNDS"
    _write(mesh, "wall", rooms.kinds == Kind.WALL)
    _write(mesh, "room_id", rooms.cell_ids)
    _write(mesh, "room_area", rooms.spread(rooms.area.astype(np.int32)))
    _write(mesh, "room_closed", rooms.spread(~rooms.open))
    _write(mesh, "closed", grid.full(rooms.closed, np.int32))
    mesh[GRID_MARK], mesh[ROOMS_MARK] = repr(grid), stamp
    mesh.update_tag()


def _is_intact(mesh: Mesh, grid: Grid) -> bool:
    """Whether the faces are still where the cells are, which Edit Mode or applying a transform can end."""
    if len(mesh.polygons) != grid.size[0] * grid.size[1]:
        return False
    found = [mesh.vertices[mesh.polygons[face].vertices[0]].co[:] for face in (0, -1)]
    corners = grid.corners(np.array([grid.first, np.add(grid.first, grid.size) - 1]))[:, 0]
    return np.allclose(found, np.pad(corners, ((0, 0), (0, 1))), atol=min(grid.cell_size) / 100)


def _lay_out(mesh: Mesh, grid: Grid) -> None:
    points, corners = grid.lattice()
    faces = Ragged(corners.ravel(), np.full(len(corners), corners.shape[1]))
    write_mesh(mesh, np.pad(points, ((0, 0), (0, 1))), faces)


def _write(mesh: Mesh, name: str, values: Array) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(
        name, "BOOLEAN" if values.dtype == bool else "INT", "FACE"
    )
    attribute.data.foreach_set("value", values.ravel())
