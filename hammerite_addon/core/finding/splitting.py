"""Splitting a space's cells, many at a time, round after round."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import ON_PLANE
from ..steps import Steps
from .space import UNCUT, CellFaces, Space

ASIDE = 1.37e-4
"""Moves a plane off the round numbers where cells' own faces lie, so that it passes through cells or misses them."""


class Splitter:
    """A space while it is being split. Cells keep their numbers, and a round costs only as much as those in work."""

    def __init__(self, space: Space) -> None:
        self.parents = np.arange(len(space))
        """For each cell, the first cell that it is a part of."""
        self._numbers, self._cells, self._faces = self.parents, space.cells, space.faces
        self._done: list[tuple[Array, Polyhedra, CellFaces]] = []

    def __len__(self) -> int:
        return len(self.parents)

    def shapes(self, cells: Array) -> Polyhedra:
        return self._cells[self._numbers.searchsorted(cells)]

    def ranges(self, cells: Array, planes: Array) -> tuple[Array, Array]:
        """The least and greatest distance of each cell in front of its own plane."""
        return poly.distance_ranges(polyhedra.corners(self._cells), self._numbers.searchsorted(cells), planes)

    def narrow_to(self, cells: Array) -> None:
        """No other cell will be split or asked about again."""
        busy = flags(cells, len(self) + 1)
        rows, touched = busy[self._numbers], busy[self._faces.cells].any(axis=1)
        self._done.append((self._numbers[~rows], self._cells[~rows], self._faces[~touched]))
        self._numbers, self._cells, self._faces = self._numbers[rows], self._cells[rows], self._faces[touched]

    def split(self, cells: Array, planes: Array, tags: Array | int = UNCUT) -> Array:
        """Split each cell by a plane that passes through it. Return the new numbers of the halves in front."""
        rows, each, count = self._numbers.searchsorted(cells), np.arange(len(cells)), len(self._numbers)
        whole, fronts = self._cells[rows], len(self) + each
        whole = Ragged(whole.values.having(tag=np.zeros(len(whole.values), np.intp)), whole.counts)
        back, front = polyhedra.split(whole, planes, np.ones(len(cells), np.intp))
        order = np.concatenate([np.arange(count), count + len(cells) + each])
        order[rows] = count + each

        turn = np.full(len(self) + 1, -1)
        turn[cells] = each
        touched = (turn[self._faces.cells] >= 0).any(axis=1)
        faces = self._faces[touched]
        for end in (0, 1):
            faces = _shared_out(faces, end, turn[faces.cells[:, end]], planes, len(self))
        caps = back.values.tag == 1
        capped, tags = back.owners[caps], np.broadcast_to(tags, len(cells))
        links = CellFaces(
            np.column_stack([cells, fronts])[capped], planes[capped], back.values.polygon[caps], tags[capped]
        )
        self._numbers, self._cells = np.append(self._numbers, fronts), join([self._cells, back, front])[order]
        self._faces = join([self._faces[~touched], faces, links])
        self.parents = np.append(self.parents, self.parents[cells])
        return fronts

    def space(self) -> Space:
        numbers, cells, faces = zip(*self._done, (self._numbers, self._cells, self._faces), strict=True)
        return Space(join(cells)[join(numbers).argsort()], join(faces))


def _shared_out(faces: CellFaces, end: int, turn: Array, planes: Array, first_new: int) -> CellFaces:
    """Give the faces to the halves of the cells at one of their ends. ``turn`` is each cell's plane, or -1."""
    rows = np.flatnonzero(turn >= 0)
    low, high = poly.distance_ranges(faces.polygon, rows, take(planes, turn[rows]))
    across = (low < -ON_PLANE) & (high > ON_PLANE)
    both, cells = rows[across], faces.cells.copy()
    moved = rows[~across & (low + high > 0)]
    cells[moved, end] = first_new + turn[moved]
    ahead = cells[both]
    ahead[:, end] = first_new + turn[both]
    whole = ~flags(both, len(faces))
    order = np.concatenate([np.flatnonzero(whole), both, both])
    polygons = join([faces.polygon[whole], *poly.split(faces.polygon[both], take(planes, turn[both]))])
    return CellFaces(join([cells[whole], cells[both], ahead]), take(faces.plane, order), polygons, faces.tag[order])


class Cuts(Table):
    """Planes to split cells along. Each reaches only as far as its box, and tags the links that it makes."""

    cell: Array
    plane: Array
    box: Array
    tag: Array


def cut(space: Space, cuts: Cuts) -> Steps[tuple[Space, Array]]:
    """Make all the cuts. Also return the cell that each new one is a part of."""
    splitter, total = Splitter(space), len(cuts)
    while True:
        splitter.narrow_to(cuts.cell)
        low, high = splitter.ranges(cuts.cell, cuts.plane)
        cells, cell = np.unique(cuts.cell, return_inverse=True)
        boxes = bounds(polyhedra.corners(splitter.shapes(cells)))[cell]
        near = ((boxes[:, :3] < cuts.box[:, 3:]) & (boxes[:, 3:] > cuts.box[:, :3])).all(axis=1)
        live = np.flatnonzero(near & (low < -10 * ON_PLANE) & (high > 10 * ON_PLANE))
        if not len(live):
            return splitter.space(), splitter.parents
        # The cut nearest the middle leaves the fewest for each half. Of two in one place, the first is made.
        now = live[best_of_groups(cuts.cell[live], np.minimum(-low, high)[live].round(3))]
        made, later = cuts[now], cuts[np.setdiff1d(live, now)]
        fronts = splitter.split(made.cell, made.plane, made.tag)
        cuts = join([later, later.having(cell=fronts[made.cell.searchsorted(later.cell)])])
        yield max(0.0, 1 - len(cuts) / total)
