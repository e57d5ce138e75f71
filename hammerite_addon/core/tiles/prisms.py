"""Rooms as solids of a given height, each made of a few convex parts."""

from itertools import pairwise

import numpy as np

from ..arrays.indexing import Array, run_heads
from ..arrays.table import Ragged
from .grid import Grid, Shape
from .rooms import TileRooms

WALL, FLOOR, CEILING = 0, 1, 2
"""What a face of a prism is."""


def footprints(rooms: TileRooms) -> Ragged[Array]:
    """For each room, (n, 4, 2) convex, anticlockwise polygons that cover it once. A triangle repeats a corner."""
    owners, cells = rooms.cells()
    if not len(cells):
        return Ragged(np.empty((0, 4, 2)), owners)
    owners, polygons = (_hex_strips if rooms.grid.shape == Shape.HEX else _rectangles)(rooms.grid, owners, cells)
    return Ragged.grouped(polygons, owners, len(rooms.id))


def prisms(polygons: Array, height: float) -> tuple[list[tuple[float, ...]], list[list[int]], list[int]]:
    """One closed island on each polygon: the vertices, the outward faces, and what each face is."""
    vertices: list[tuple[float, ...]] = []
    faces, roles = [], []
    for polygon in polygons.tolist():
        corners = list(dict.fromkeys(map(tuple, polygon)))
        count = len(corners)
        ring = list(range(len(vertices), len(vertices) + count))
        vertices += [(*corner, z) for z in (0, height) for corner in corners]
        walls = [[start, end, end + count, start + count] for start, end in pairwise([*ring, ring[0]])]
        faces += [ring[::-1], [corner + count for corner in ring], *walls]
        roles += [FLOOR, CEILING, *[WALL] * count]
    return vertices, faces, roles


def _rectangles(grid: Grid, owners: Array, cells: Array) -> tuple[Array, Array]:
    """Four-sided cells, joined along one of their sides and then the other."""
    corners = grid.centers(cells) + grid.outline[0]
    sides = grid.outline[[1, 3]] - grid.outline[0]
    low = np.rint((corners - corners[0]) @ np.linalg.inv(sides)).astype(np.int64)
    high = low + 1
    for along, across in ((0, 1), (1, 0)):
        firsts, lasts = _chains(low[:, along], high[:, along], owners, low[:, across], high[:, across])
        owners, low, high = owners[firsts], low[firsts], high[lasts]
    rectangles = np.where([(False, False), (True, False), (True, True), (False, True)], high[:, None], low[:, None])
    return owners, rectangles @ sides + corners[0]


def _hex_strips(grid: Grid, owners: Array, cells: Array) -> tuple[Array, Array]:
    """Each hex is a rectangle between two triangles, which interlock with the next row's. All join along the rows."""
    column, row = cells.T[::-1] if grid.stagger_columns else cells.T
    middle = np.tile(2 * column + 1 + grid.shifted(cells), 3)  # In half widths.
    part = np.repeat([0, 1, 2], len(cells))
    level, owners = np.tile(2 * row, 3) + part, np.tile(owners, 3)
    near, far = part != 0, part != 2
    firsts, lasts = _chains(2 * middle - near - far, 2 * middle + near + far, owners, level)
    start, end, level = middle[firsts], middle[lasts], level[firsts, None] + np.array([0, 1, 1, 0])
    along = np.stack([start - near[firsts], start - far[firsts], end + far[lasts], end + near[lasts]], axis=1) / 2
    down = level // 2 * (1 + grid.hex_side) / 2 + level % 2 * (1 - grid.hex_side) / 2
    points = np.stack([down, -along], axis=2)[:, ::-1] if grid.stagger_columns else np.stack([along, -down], axis=2)
    return owners[firsts], points * grid.cell_size


def _chains(starts: Array, ends: Array, *keys: Array) -> tuple[Array, Array]:
    """The first and last of each chain of intervals that have the same keys and lie end to end."""
    order = np.lexsort((starts, *keys))
    heads = np.logical_or.reduce([run_heads(key[order]) for key in keys])
    heads[1:] |= starts[order[1:]] != ends[order[:-1]]
    return order[heads], order[np.roll(heads, -1)]
