"""Which cells have their middles under a mesh."""

import numpy as np

from ..arrays.indexing import Array, batches, owners_of, ranges
from .grid import Grid

_CELLS_AT_ONCE = 2**18
_SLACK = 1e-4
"""In cells. An edge through a cell's middle covers it, however the map is turned."""


def covered_cells(grid: Grid, triangles: Array) -> Array:
    """A mask over the grid, from (n, 3, 2) triangles in the map's space."""
    covered = grid.full(False, bool)
    triangles = triangles[np.isfinite(triangles).all(axis=(1, 2))]
    sides = np.roll(triangles, -1, axis=1) - triangles
    turn = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
    facing = np.abs(turn) > 1e-12
    triangles, sides, turn = triangles[facing], sides[facing], turn[facing]
    inward = sides[..., ::-1] * (-1, 1) * np.sign(turn)[:, None, None] / np.linalg.norm(sides, axis=2, keepdims=True)
    limits = (inward * triangles).sum(axis=2) - _SLACK * min(grid.cell_size)

    places, end = grid.places(triangles), np.add(grid.first, grid.size)
    low = np.ceil(places.min(axis=1) - 1 - _SLACK).clip(grid.first, end).astype(np.int64)
    high = np.floor(places.max(axis=1) + 0.5 + _SLACK).clip(grid.first, end).astype(np.int64)
    # Each row of each triangle's box is one strip, so that a huge triangle is worked through in parts.
    owner, strip_rows = owners_of(high[:, 1] - low[:, 1]), ranges(low[:, 1], high[:, 1] - low[:, 1])
    widths = (high[:, 0] - low[:, 0])[owner]
    for batch in batches(widths, _CELLS_AT_ONCE):
        triangle = owner[batch].repeat(widths[batch])
        cells = np.stack([ranges(low[owner[batch], 0], widths[batch]), strip_rows[batch].repeat(widths[batch])], axis=1)
        inside = (np.einsum("nsk,nk->ns", inward[triangle], grid.centers(cells)) >= limits[triangle]).all(axis=1)
        covered[grid.index(cells[inside])] = True
    return covered
