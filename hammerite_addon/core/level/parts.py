"""Rooms as they are carved and stored: in parts, one for each connected piece of air in each block.

Most air brushes are one block, and then a part is a whole room.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays.deferred import Deferred
from ..arrays.indexing import Array, Mask, RowNumbers, best_of_runs, find, run_heads, starts_of, sum_by
from ..arrays.keys import mixed
from ..arrays.table import Ragged, Table, join, take
from ..geometry.boxes import unions
from ..geometry.polygons import Polygons
from ..geometry.polyhedra import Polyhedra
from .tables import Ids, Keys, Links, Rooms, Walls, WallState

BORDER = -1
"""The tag of a cell's face that lies on the border between two blocks."""


class Parts(Table):
    """Columns that ``Rooms`` has too mean the same, but cells are counted within the part."""

    key: Keys
    """The parts of a room come in the order of these."""
    block: Keys
    brush: Keys
    room: Ids
    """Zero for a sliver that is in no room."""
    volume: Array
    surface: Array
    """Its area, borders included."""
    center: Array
    largest_cell: Array
    """The volume of the cell that the centre is in."""
    box: Array
    open_to_sky: Mask
    revision: Array
    cells: Ragged[Polyhedra]
    links: Ragged[Links]
    walls: Ragged[Walls]
    pieces: Ragged[Array]
    """How many walls in a row each wall became, when openings and other rooms had their say."""
    uncut: Ragged[Polygons]
    """Those that became several, as they were."""

    def unfinished(self) -> "Parts":
        """With the walls that their own brushes give them, as if no other room were near."""
        pieces, walls = self.pieces.values, self.walls.values
        first, cut = starts_of(pieces), (pieces > 1).nonzero()[0]
        shapes = first.copy()
        shapes[cut] = len(walls) + np.arange(len(cut))
        states = np.full(len(first), WallState.SHOWN, np.int8)
        whole = walls.picked(first, polygon=join([walls.polygon, self.uncut.values])[shapes], state=states)
        return self.having(**uncut_walls(Ragged(whole, self.pieces.counts)))


def uncut_walls(walls: Ragged[Walls]) -> dict[str, Any]:
    """The three columns of parts whose walls nothing has cut."""
    pieces = Ragged(np.ones(len(walls.values), np.intp), walls.counts)
    return {"walls": walls, "pieces": pieces, "uncut": Ragged(walls.values.polygon[:0], np.zeros(len(walls), np.intp))}


class Seams(Table):
    """Where two parts meet across the border between their blocks."""

    parts: Keys
    """(seams, 2), in the order of the links' cells."""
    area: Array
    """Of the links that are wide enough to connect."""
    center: Array
    revision: Array
    links: Ragged[Links]


@dataclass(frozen=True, eq=False)
class Assembly:
    """The rooms that parts make. A large room's cells and walls are put end to end only when they are asked for."""

    parts: Parts
    seams: Seams

    @cached_property
    def members(self) -> Ragged[RowNumbers]:
        """The parts of each room."""
        rows = self.parts.room.nonzero()[0]
        rows = rows[np.lexsort((self.parts.key[rows], self.parts.room[rows]))]
        starts = run_heads(self.parts.room[rows]).nonzero()[0]
        return Ragged(rows, np.diff(starts, append=len(rows)))[rows[starts].argsort(kind="stable")]

    @cached_property
    def room_rows(self) -> RowNumbers:
        """For each part, or -1."""
        rows = np.full(len(self.parts), -1, np.intp)
        rows[self.members.values] = self.members.owners
        return rows

    @cached_property
    def first_cells(self) -> Array:
        """For each part, the number that its first cell has in its room."""
        first, members = np.zeros(len(self.parts), np.intp), self.members
        first[members.values] = self._cell_starts - self._cell_starts[members.starts][members.owners]
        return first

    @cached_property
    def _cell_starts(self) -> Array:
        return starts_of(self.parts.cells.counts[self.members.values])

    def parts_at(self, rooms: RowNumbers, cells: Array) -> RowNumbers:
        """The part that holds each of these cells, which are counted within these rooms."""
        starts = self._cell_starts
        return self.members.values[starts.searchsorted(starts[self.members.starts[rooms]] + cells, "right") - 1]

    @cached_property
    def seam_parts(self) -> RowNumbers:
        return find(self.parts.key, self.seams.parts)

    @cached_property
    def rooms(self) -> Rooms:
        parts, rows, first = self.parts, self.members.values, self.members.values[self.members.starts]
        # The lists that wait hold on to a twin, so that no cycle keeps a large level in memory.
        twin = Assembly(parts, self.seams)
        vars(twin).update(members=self.members, seam_parts=self.seam_parts)
        ends = self.room_rows[self.seam_parts]
        inner = ((ends[:, 0] == ends[:, 1]) & (ends[:, 0] >= 0)).nonzero()[0]
        seams = Ragged.grouped(inner, ends[inner, 0], len(first))
        across = sum_by(ends[inner, 0], self.seams.links.counts[inner], len(first)).astype(np.intp)
        return Rooms(
            id=parts.room[first],
            brush=parts.brush[first],
            volume=self._totals(parts.volume),
            center=take(parts.center, rows[best_of_runs(parts.largest_cell[rows].round(6), self.members.counts)]),
            box=unions(Ragged(take(parts.box, rows), self.members.counts)),
            open_to_sky=self._totals(parts.open_to_sky) > 0,
            revision=(self._totals(mixed(parts.revision, parts.key)) >> np.uint64(2)).astype(np.int64),
            cells=Deferred(self._totals(parts.cells.counts), lambda some: twin._listed(parts.cells, some)[0]),
            links=Deferred(self._totals(parts.links.counts) + across, lambda some: twin._links(some, seams)),
            walls=Deferred(self._totals(parts.walls.counts), twin._walls),
        )

    def _totals(self, values: Array) -> Array:
        return np.add.reduceat(values[self.members.values], self.members.starts)

    def _listed(self, column: Ragged[Any], rooms: RowNumbers) -> tuple[Any, RowNumbers]:
        """The values that the parts of these rooms have in a column, and the part of each."""
        rows = self.members[rooms].values
        chosen = column if np.array_equal(rows, np.arange(len(column))) else column[rows]
        return chosen.values, rows.repeat(chosen.counts)

    def _walls(self, rooms: RowNumbers) -> Walls:
        walls, part = self._listed(self.parts.walls, rooms)
        renumbered: Walls = walls.having(cell=walls.cell + self.first_cells[part])
        return renumbered

    def _links(self, rooms: RowNumbers, seams: Ragged[RowNumbers]) -> Links:
        own, part = self._listed(self.parts.links, rooms)
        seams = seams[rooms]
        # In an order of their own, whichever edits made them.
        rows = seams.values[np.lexsort((*self.seams.parts[seams.values].T, seams.owners))]
        across, counts = self.seams.links[rows], self.members.counts[rooms]
        room = np.arange(len(rooms)).repeat(counts).repeat(self.parts.links.counts[self.members[rooms].values])
        links = [
            own.having(cells=own.cells + self.first_cells[part, None]),
            across.values.having(cells=across.values.cells + self.first_cells[self.seam_parts[rows]][across.owners]),
        ]
        return Ragged.grouped(join(links), join([room, seams.owners[across.owners]]), len(rooms)).values
