"""The rooms that walls make on a grid, and their ids."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays.indexing import Array, components, find, flags, run_heads, starts_of
from ..arrays.keys import packed_keys, unpacked_pairs
from ..level.ids import inherit_ids
from .bands import Band, split
from .grid import Cell, Grid


@dataclass(frozen=True, eq=False)
class TileRooms:
    """Never changed once made. ``id``, ``area`` and ``open`` list the rooms by first cell, in reading order."""

    grid: Grid
    kinds: Array
    """The ``Kind`` of each cell."""
    id: Array
    area: Array
    open: Array
    next_id: int
    bands: tuple[Band, ...]
    band_rooms: tuple[Array, ...]
    """For each band, the room that each of its pieces is in."""

    @property
    def closed(self) -> int:
        return int((~self.open).sum())

    def spread(self, values: Array) -> Array:
        """An array over the grid that holds the value of each cell's room, or 0 in none."""
        columns, rows = self.grid.size
        bordered, row = np.empty((rows + 1, columns + 2), values.dtype), 0
        for band, rooms in zip(self.bands, self.band_rooms, strict=True):
            row += len(band.spread(values.take(rooms), out=bordered[row : row + len(band.runs) - 1]))
        return bordered[1:, 1:-1]

    @cached_property
    def cell_ids(self) -> Array:
        return self.spread(self.id.astype(np.int32))

    def ids_at(self, cells: Array) -> Array:
        """The room id at each of (n, 2) cells: 0 on a wall, outside or off the map."""
        inside = self.grid.contains(cells)
        ids = np.zeros(len(cells), np.int64)
        ids[inside] = self.cell_ids[self.grid.index(cells[inside])]
        return ids

    def room(self, room_id: int) -> TileRoom | None:
        rows = np.flatnonzero(self.id == room_id)
        return TileRoom(int(room_id), int(self.area[rows[0]]), bool(self.open[rows[0]]), self) if len(rows) else None

    def room_at(self, cell: Cell) -> TileRoom | None:
        return self.room(self.ids_at(np.array([cell]))[0])

    def all(self) -> list[TileRoom]:
        """In order of id."""
        rows = zip(self.id.tolist(), self.area.tolist(), self.open.tolist(), strict=True)
        return [TileRoom(*row, self) for row in sorted(rows)]

    def cells(self) -> tuple[Array, Array]:
        """Every floor cell, in reading order: its room's place in the list, and its (column, row)."""
        floor = self.cell_ids != 0
        return find(self.id, self.cell_ids[floor]), self.grid.cells_where(floor)

    def matches(self, other: TileRooms) -> bool:
        """Whether both have the same walls, and the same rooms under the same ids."""
        if self is other:
            return True
        arrays = (
            (self.grid.first, other.grid.first),
            (self.id, other.id),
            (self.open, other.open),
            (self.area, other.area),
            (self.kinds, other.kinds),
        )
        return all(np.array_equal(*pair) for pair in arrays)

    def runs(self) -> tuple[Array, Array]:
        """The stretches of floor along rows, in reading order: each one's room, and its (column, row, length)."""
        ids = np.pad(self.cell_ids, ((0, 0), (0, 1)))
        starts = np.flatnonzero(run_heads(ids.ravel()))
        row, column = np.divmod(starts, ids.shape[1])
        runs = np.stack([column + self.grid.first[0], row + self.grid.first[1], np.diff(starts, append=ids.size)], 1)
        floor = ids[row, column] != 0
        return find(self.id, ids[row, column][floor]), runs[floor]


@dataclass(frozen=True)
class TileRoom:
    """One room as it was when it was asked for."""

    id: int
    area: int
    open: bool
    _rooms: TileRooms = field(repr=False, compare=False)

    @property
    def cells(self) -> list[tuple[int, int]]:
        """(column, row) pairs, in reading order."""
        return [(column, row) for column, row in self._rooms.grid.cells_where(self._rooms.cell_ids == self.id).tolist()]


def find_rooms(grid: Grid, kinds: Array, previous: TileRooms | None = None) -> TileRooms:
    """Find the rooms of a map. Given its previous rooms, redo only what has changed, and pass their ids on."""
    alike = previous is not None and previous.grid == grid
    bands = split(grid, kinds, previous.bands if previous and alike else ())
    counts = np.array([len(band.area) for band in bands])
    starts = starts_of(counts)
    above = [band.bottom + start for band, start in zip(bands, starts, strict=True)]
    below = [band.top + start for band, start in zip(bands, starts, strict=True)]
    # The map's first and last rows are border, so they add nothing and the two lists line up.
    piece_rooms = components(int(counts.sum()), np.concatenate(above), np.concatenate(below))
    count = int(piece_rooms.max(initial=-1)) + 1
    rooms = TileRooms(
        grid=grid,
        kinds=kinds,
        id=np.arange(1, count + 1),
        area=np.bincount(piece_rooms, np.concatenate([band.area for band in bands]), count).astype(np.int64),
        open=flags(piece_rooms[np.concatenate([band.open for band in bands])], count),
        next_id=count + 1,
        bands=bands,
        band_rooms=tuple(piece_rooms[start:stop] for start, stop in pairwise([*starts, len(piece_rooms)])),
    )
    if previous is None:
        return rooms
    if alike:
        heirs, old_ids, shares = map(np.concatenate, zip(*_band_shares(rooms, previous), strict=True))
    else:
        heirs, old_ids, shares = _cell_shares(rooms.cell_ids, grid.reframed(previous.cell_ids, previous.grid.first))
    pairs, pair = np.unique(packed_keys(heirs, old_ids), return_inverse=True)
    totals = np.bincount(pair, shares, len(pairs))
    heirs, old_ids = unpacked_pairs(pairs[totals > 0])
    ids, next_id = inherit_ids(count, heirs, old_ids, totals[totals > 0], previous.next_id)
    return replace(rooms, id=ids, next_id=next_id)


def _band_shares(rooms: TileRooms, previous: TileRooms) -> Iterator[tuple[Array, Array, Array]]:
    """For each band: new rooms, old ids, and how many cells they have in common."""
    for band, new, old_band, old in zip(
        rooms.bands, rooms.band_rooms, previous.bands, previous.band_rooms, strict=True
    ):
        if band is old_band:
            yield new, previous.id.take(old), band.area
        else:
            yield _cell_shares(
                band.spread(new.astype(np.int32) + 1), old_band.spread(previous.id[old].astype(np.int32))
            )


def _cell_shares(numbers: Array, old_ids: Array) -> tuple[Array, Array, Array]:
    """The same, from each cell's new room, counted from 1, and its old id."""
    numbers, old_ids = numbers.ravel(), old_ids.ravel()
    both = (numbers != 0) & (old_ids != 0)
    numbers, old_ids = numbers.compress(both), old_ids.compress(both)
    starts = np.flatnonzero(run_heads(numbers) | run_heads(old_ids))
    return numbers[starts].astype(np.int64) - 1, old_ids[starts], np.diff(starts, append=len(numbers))
