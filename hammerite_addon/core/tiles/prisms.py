"""Rooms as solids of a given height."""

import numpy as np

from ..arrays import Array, run_heads
from ..table import Ragged
from .rooms import TileRooms


def footprints(rooms: TileRooms) -> Ragged[Array]:
    """For each room, convex anticlockwise polygons that cover it once: hexes, or rectangles of four-sided cells."""
    grid = rooms.grid
    owners, cells = rooms.cells()
    if len(grid.outline) != 4 or not len(cells):
        return Ragged.grouped(grid.corners(cells), owners, len(rooms.id))
    corners = grid.centers(cells) + grid.outline[0]
    sides = grid.outline[[1, 3]] - grid.outline[0]
    low = np.rint((corners - corners[0]) @ np.linalg.inv(sides)).astype(np.int64)
    high = low + 1
    for along, across in ((0, 1), (1, 0)):
        order = np.lexsort((low[:, along], high[:, across], low[:, across], owners))
        owners, low, high = owners[order], low[order], high[order]
        heads = run_heads(owners) | run_heads(low[:, across]) | run_heads(high[:, across])
        heads[1:] |= low[1:, along] != high[:-1, along]
        owners, low, high = owners[heads], low[heads], high[np.roll(heads, -1)]
    rectangles = np.where([(False, False), (True, False), (True, True), (False, True)], high[:, None], low[:, None])
    return Ragged.grouped(rectangles @ sides + corners[0], owners, len(rooms.id))


def prisms(polygons: Array, height: float) -> tuple[Array, list[list[int]]]:
    """The vertices and outward faces of one closed island for each polygon: its floor, its ceiling, then its walls."""
    count, sides = polygons.shape[:2]
    vertices = np.zeros((count, 2, sides, 3))
    vertices[..., :2] = polygons[:, None]
    vertices[:, 1, :, 2] = height
    ring = list(range(sides))
    walls = [[side, (side + 1) % sides, (side + 1) % sides + sides, side + sides] for side in ring]
    faces = [ring[::-1], [side + sides for side in ring], *walls]
    starts = range(0, count * 2 * sides, 2 * sides)
    return vertices.reshape(-1, 3), [[start + corner for corner in face] for start in starts for face in faces]
