"""Connected pieces of floor within a band of rows. Working band by band keeps an edit from touching the whole map."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

import numpy as np

from ..arrays.indexing import Array, components, flags
from .grid import Grid

_BAND_CELLS = 100_000


class Kind(IntEnum):
    """What a cell is to rooms. Files store these numbers."""

    FLOOR = 0
    WALL = 1
    OUTSIDE = 2


@dataclass(frozen=True, eq=False)
class Band:
    """Rows of a map that has a border of outside cells. A band's last row is also the first of the next band."""

    kinds: Array
    runs: Array
    """For each cell, the run of floor along its row that it is in, from 1, or 0 off the floor."""
    run_pieces: Array
    """The piece that each run is in, from 0."""
    area: Array
    """Of each piece, not counting the last row."""
    open: Array
    top: Array
    """The piece at each floor cell of the first row."""
    bottom: Array

    def spread(self, values: Array, out: Array | None = None) -> Array:
        """Give each cell, the last row aside, its piece's value, or 0 off the floor."""
        by_run = np.concatenate([np.zeros(1, values.dtype), values.take(self.run_pieces)])
        return by_run.take(self.runs[:-1], out=out, mode="clip")


def split(grid: Grid, kinds: Array, previous: tuple[Band, ...] = ()) -> tuple[Band, ...]:
    """Cut a map into bands, reusing those of the same grid's previous bands that have not changed."""
    bordered = np.full(np.add(kinds.shape, 2), Kind.OUTSIDE, np.uint8)
    bordered[1:-1, 1:-1] = kinds
    height = max(_BAND_CELLS // bordered.shape[1], 4)
    bands = []
    for number, start in enumerate(range(0, len(bordered) - 1, height)):
        rows = bordered[start : start + height + 1]
        if previous and np.array_equal(previous[number].kinds, rows):
            bands.append(previous[number])
        else:
            # Only whether the first cell is odd or even matters, so most bands share their links.
            first = ((grid.first[0] - 1) & 1, (grid.first[1] - 1 + start) & 1)
            bands.append(_band(replace(grid, first=first, size=(rows.shape[1], len(rows))), rows.copy()))
    return tuple(bands)


@lru_cache(maxsize=8)
def _links(grid: Grid) -> list[tuple[int, Array | None]]:
    """The grid's steps in a flattened array: how far each goes, and a mask of the cells that have it, unless all do."""
    shifted = grid.shifted(grid.cells_where(grid.full(True, bool))) if grid.staggered else None
    links = [(right + down * grid.size[0], kind) for right, down, kind in grid.steps]
    return [(far, None if kind is None or shifted is None else (shifted == kind)[:-far]) for far, kind in links]


def _band(grid: Grid, kinds: Array) -> Band:
    width, links = kinds.shape[1], _links(grid)
    floor, outside = kinds.ravel() == Kind.FLOOR.value, kinds.ravel() == Kind.OUTSIDE.value
    # Whether each cell carries on the run to its left. The border keeps runs from wrapping round.
    carries = np.zeros(len(floor), bool)
    lengths = None  # One cell each, where neighbours in a row share no side.
    if grid.steps[0] == (1, 0, None):
        np.logical_and(floor[1:], floor[:-1], out=carries[1:])
        ends = (floor[1:] != floor[:-1]).nonzero()[0]
        lengths = ends[1::2] - ends[::2]
    runs = (floor > carries).astype(np.int32)
    runs.cumsum(out=runs)
    run_count = int(runs[-1])
    runs *= floor

    exposed = np.zeros(len(floor), bool)
    uppers, lowers = [], []
    for far, having in links:
        joined, leaving, entering = floor[:-far] & floor[far:], outside[far:], outside[:-far]
        if having is not None:
            joined, leaving, entering = joined & having, leaving & having, entering & having
        exposed[:-far] |= leaving
        exposed[far:] |= entering
        if far > 1:
            # Two runs need joining only once, however far they lie side by side.
            joined[1:] = joined[1:] > (joined[:-1] & carries[1:-far] & carries[far + 1 :])
            at = joined.nonzero()[0]
            uppers.append(runs.take(at))
            lowers.append(runs[far:].take(at))
    pieces = components(run_count, *[np.concatenate(ends, dtype=np.intp) - 1 for ends in (uppers, lowers)])
    count = int(pieces.max(initial=-1)) + 1

    def pieces_at(cells: slice, mask: Array) -> Array:
        return pieces.take(runs[cells][mask[cells]] - 1)

    bottom = pieces_at(slice(-width, None), floor)
    return Band(
        kinds=kinds,
        runs=runs.reshape(kinds.shape),
        run_pieces=pieces,
        area=np.bincount(pieces, lengths, count).astype(np.int64) - np.bincount(bottom, minlength=count),
        open=flags(pieces_at(slice(None), exposed & floor), count),
        top=pieces_at(slice(width), floor),
        bottom=bottom,
    )
