"""The cells that each way of painting covers. They come as (n, 2) arrays, and are all on the map."""

import numpy as np

from ..arrays.indexing import Array
from .bands import Kind
from .grid import Cell, Grid
from .rooms import find_rooms
from .tilemap import TILE_BITS


class Stroke:
    """One drag of the mouse, whose kind is ``DRAW``, ``LINE``, ``RECTANGLE`` or ``FILL``."""

    def __init__(self, grid: Grid, tiles: Array, kind: str, start: Cell, filled: bool = False) -> None:
        self._grid, self._kind, self._filled = grid, kind, filled
        self._start = self._end = start
        self.cells = flood(grid, tiles, start) if kind == "FILL" else line(grid, start, start)

    def reach(self, cell: Cell) -> bool:
        """Drag on to a cell. Return whether that may have changed the stroke."""
        if cell == self._end or self._kind == "FILL":
            return False
        if self._kind == "DRAW":
            self.cells = np.unique(np.concatenate([self.cells, line(self._grid, self._end, cell)]), axis=0)
        elif self._kind == "LINE":
            self.cells = line(self._grid, self._start, cell)
        else:
            self.cells = rectangle(self._grid, self._start, cell, self._filled)
        self._end = cell
        return True


def line(grid: Grid, start: Cell, end: Cell) -> Array:
    """A line with no gap that a room could leak through."""
    ends = np.array([start, end])
    steps = min(int(np.abs(ends[1] - ends[0]).max()), 4 * sum(grid.size))
    first, last = grid.centers(ends)
    # The nudge keeps a line that runs along the cells' edges to one side of them.
    points = np.linspace(first, last, steps * (4 if grid.staggered else 1) + 1) + np.multiply(
        grid.cell_size, (1e-6, 2e-6)
    )
    cells = np.unique(grid.cells_at(points), axis=0)
    return cells[grid.contains(cells)]


def rectangle(grid: Grid, start: Cell, end: Cell, filled: bool = False) -> Array:
    low, high = np.minimum(start, end), np.maximum(start, end)
    spans = map(np.arange, np.maximum(low, grid.first), np.minimum(high + 1, np.add(grid.first, grid.size)))
    cells = np.stack(np.meshgrid(*spans), axis=-1).reshape(-1, 2)
    return cells if filled else cells[((cells == low) | (cells == high)).any(axis=1)]


def flood(grid: Grid, tiles: Array, start: Cell) -> Array:
    """The patch of one tile, or of none, that the cell is in."""
    cell = np.array([start])
    if not grid.contains(cell)[0]:
        return cell[:0]
    other = (tiles ^ tiles[grid.index(cell)]) & TILE_BITS != 0
    patches = find_rooms(grid, other * np.uint8(Kind.WALL))
    return grid.cells_where(patches.cell_ids == patches.ids_at(cell))
