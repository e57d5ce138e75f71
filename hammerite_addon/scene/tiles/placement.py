"""Between the world and a tilemap's cells."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...core.tiles.grid import Cell
from .storage import grid_of


def world_matrix(obj: Object) -> Matrix:
    """Where an object is. Blender does not keep ``matrix_world`` up to date while it is disabled in viewports."""
    if obj.constraints or obj.parent_type != "OBJECT" or obj.visible_get():
        return obj.matrix_world.copy()
    if obj.parent:
        return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis
    return obj.matrix_basis.copy()


def cell_at(tilemap: Object, point: Sequence[float]) -> Cell:
    local = world_matrix(tilemap).inverted_safe() @ Vector(point).to_3d()
    column, row = grid_of(tilemap).cells_at(np.array([local[:2]]))[0].tolist()
    return column, row


def cell_center(tilemap: Object, cell: Cell) -> tuple[float, ...]:
    return (world_matrix(tilemap) @ Vector((*grid_of(tilemap).centers(np.array(cell)), 0)))[:]


def cell_on_ray(tilemap: Object, origin: Vector, direction: Vector) -> Cell | None:
    """The cell, on the map or off it, that a ray hits."""
    matrix = world_matrix(tilemap)
    normal = matrix.col[0].xyz.cross(matrix.col[1].xyz).normalized()
    approach = direction.normalized().dot(normal)
    if abs(approach) < 1e-6 or (distance := (matrix.translation - origin).dot(normal) / approach) < 0:
        return None
    return cell_at(tilemap, (origin + direction.normalized() * distance)[:])
