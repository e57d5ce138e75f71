"""Which cells have their middles inside a polygon of any shape."""

import numpy as np

from ..arrays.indexing import Array, batches, owners_of, ranges, sum_by
from ..arrays.table import Ragged
from ..geometry.polygons import successors
from ..problems.errors import HammeriteError
from .grid import Grid
from .limits import MOST_ROWS_CROSSED

_SLACK = 1e-4
"""In cells. An edge through a cell's middle covers it."""
_CROSSINGS_AT_ONCE = 2**18


def cells_inside(grid: Grid, polygons: Ragged[Array]) -> Array:
    """A mask over the grid, from rings of (x, y) in the map's space. It is filled a row at a time, edge to edge."""
    # The middles of a column lie on one line where columns are staggered, so there the two change places.
    swapped = grid.staggered and grid.stagger_columns
    axes, (columns, rows) = ([1, 0], grid.size[::-1]) if swapped else ([0, 1], grid.size)
    first_cells = grid.first + np.column_stack([np.zeros(rows, np.intp), np.arange(rows)])[:, axes]
    first_middles = grid.places(grid.centers(first_cells))[:, axes]
    places = (grid.places(polygons.values)[:, axes] - (0, first_middles[0, 1])).T
    changes = np.zeros((rows, columns + 1), np.int32)
    for nudge in (-_SLACK, _SLACK):
        x, y, after = places[0], places[1] + nudge, successors(polygons)
        start, stop = np.sort(np.ceil([y, y[after]]).clip(0, rows).astype(np.intp), axis=0)
        if (stop - start).sum() > MOST_ROWS_CROSSED:
            raise HammeriteError(f"its objects' edges are over the limit of {MOST_ROWS_CROSSED:,} cells in length")
        for batch in batches(sum_by(polygons.owners, stop - start, len(polygons)), _CROSSINGS_AT_ONCE):
            edges = polygons.expand(np.arange(len(polygons))[batch])[1]
            counts = (stop - start)[edges]
            edge, row = edges[owners_of(counts)], ranges(start[edges], counts)
            share = (row - y[edge]) / (y[after[edge]] - y[edge])
            across = x[edge] + share * (x[after[edge]] - x[edge]) - first_middles[row, 0]
            order = np.lexsort((across, row, polygons.owners[edge]))
            enter, leave = order[::2], order[1::2]
            np.add.at(changes, (row[enter], np.ceil(across[enter] - _SLACK).clip(0, columns).astype(np.intp)), 1)
            np.add.at(changes, (row[leave], np.floor(across[leave] + _SLACK + 1).clip(0, columns).astype(np.intp)), -1)
    inside = changes.cumsum(axis=1, dtype=np.int32)[:, :-1] > 0
    return inside.T if swapped else inside
