"""The BSP build: cutting blocks of air, less their solids, into convex cells.

Each block starts as one cell, and all cells are split together, a round at a time, along the facets that pass through
them. The level's tolerance decides only which facets count as one plane; a split itself is good to rounding, so cells
stay convex and fit each other. An island has a *claim* on a cell for as long as its surface passes through it. After
that the cell is wholly inside or outside the island, and one point tells which.

Each split is a *node*, and so is each side of a first cell. A face's tag is twice its node, plus one in the half in
front. Faces keep their tags as they are cut, so a face's neighbours are among the faces across its node, and its source
is among the facets that the node used up.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, flags, places
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.polyhedra import Bisection, Faces
from ..geometry.tolerances import ALIKE, CRACK, GRAZE, SLIGHT_ANGLE, TOUCH
from ..steps import Steps
from .blocks import Blocks
from .inside import are_inside
from .operands import Operands
from .roots import Sources, first_cells, first_fragments
from .splitting import Fragments, splitting_planes


class Cells(Table):
    block: RowNumbers
    center: Array
    """Some point well inside."""
    within_air: Mask
    before: Array
    """See ``splitting_planes``."""


@dataclass(frozen=True, eq=False)
class AirCells:
    """The cells of air. Their faces come in no order."""

    cells: Cells
    faces: Faces
    face_cells: RowNumbers
    sources: Sources


class _Claims(Table):
    cell: RowNumbers
    island: RowNumbers


class _Verdict(NamedTuple):
    finished: Mask
    busy: Mask
    """Of the cells: those that are done, and those that are split again. The rest are solid."""
    waiting: Mask
    kept: Mask
    """Of the claims: those that are decided at the end, and those that still have fragments."""


def build_bsp(
    operands: Operands, blocks: Blocks, islands: tuple[RowNumbers, RowNumbers], contents: Ragged[RowNumbers]
) -> Steps[AirCells]:
    """``islands`` pairs blocks with the islands that may shape them, and ``contents`` lists each block's facets."""
    build = _Build(operands, blocks, islands, contents)
    total = max(len(build.fragments), 1)
    while len(build.cells):
        yield 1 - min(len(build.fragments) / total, 1)
        build.split()
    return build.air_cells()


class _Build:
    """The cells that are still to be split, and what has come of the others."""

    cells: Cells
    faces: Faces
    face_cells: RowNumbers
    claims: _Claims
    fragments: Fragments
    """In the order of their cells."""

    def __init__(
        self, operands: Operands, blocks: Blocks, islands: tuple[RowNumbers, RowNumbers], contents: Ragged[RowNumbers]
    ) -> None:
        self._operands = operands
        self._done: list[tuple[Cells, Faces, RowNumbers, _Claims]] = []
        self._finished = 0
        shapes, convex, own = first_cells(operands, blocks)
        self._nodes = int(shapes.values.tag.max(initial=0)) // 2 + 1
        claims, block = _Claims(*islands), np.arange(len(blocks))
        self._origins, cell, lying = first_fragments(operands, shapes, blocks.box, convex, contents)
        self._sources = [own, lying]

        wanted = packed_keys(cell, operands.facet_islands[self._origins.facet])
        claim = packed_keys(claims.cell, claims.island).searchsorted(wanted)
        cells = Cells(block, poly.middles(polyhedra.corners(shapes)), convex, np.full(len(block), np.inf))
        verdict = self._settle(cells, np.ones(len(cells), bool), claims, claim)
        polygons = self._origins.polygon
        fragments = Fragments(places(verdict.kept)[claim], np.arange(len(claim)), polygons, poly.middles(polygons))
        self.fragments = fragments[verdict.kept[claim]]
        self._go_on(cells, shapes.values, shapes.owners, claims, verdict)

    def split(self) -> None:
        """Split each cell in two, and share out its claims and fragments. Those that lie in the plane are used up."""
        old, count, fragments = self.cells, len(self.cells), self.fragments
        cell = self.claims.cell.take(fragments.claim)
        planes, sculptures, before = splitting_planes(
            fragments, self._origins, self._operands.facets, np.bincount(cell), old.before
        )
        halves = Bisection(self.faces, self.face_cells, planes, GRAZE)
        behind, in_front = self._sides(cell, planes, sculptures)
        used = (~(behind | in_front)).nonzero()[0]
        origin = fragments.origin[used]
        alike = np.abs(poly.dot(take(self._origins.plane, origin)[:, :3], take(planes, cell[used])[:, :3])) > ALIKE
        self._sources.append(Sources(self._nodes + cell[used[alike]], self._origins.facet[origin[alike]]))

        cells = Cells(_twice(old.block), halves.centers, _twice(old.within_air), _twice(before))
        claims = _Claims(_twice(self.claims.cell, count), _twice(self.claims.island))
        claim = _twice(fragments.claim, len(self.claims))
        reaching = np.concatenate([behind, in_front]) & halves.exists.take(claims.cell.take(claim))
        verdict = self._settle(cells, halves.exists, claims, claim.compress(reaching))

        reaching &= verdict.kept.take(claim)
        rows, both = reaching.nonzero()[0], behind & in_front
        both = (both & (reaching[: len(both)] | reaching[len(both) :])).nonzero()[0]
        source, polygons, middles = _twice(np.arange(len(cell))), fragments.polygon, fragments.middle
        origin = fragments.origin.take(source.take(rows))
        if len(both):
            pieces = join(poly.split(polygons[both], take(planes, cell[both])))
            source[_twice(both, len(cell))] = len(cell) + np.arange(len(pieces))
            polygons, middles = join([polygons, pieces]), join([middles, poly.middles(pieces)])
        source = source.take(rows)
        claim = places(verdict.kept).take(claim.take(rows))
        self.fragments = Fragments(claim, origin, polygons[source], take(middles, source))

        faces, face_cells = halves.faces(
            verdict.finished | verdict.busy, _twice(2 * (self._nodes + np.arange(count)), 1)
        )
        self._nodes += count
        self._go_on(cells, faces, face_cells, claims, verdict)

    def _sides(self, cell: RowNumbers, planes: Array, sculptures: RowNumbers) -> tuple[Mask, Mask]:
        """Whether each fragment reaches behind its cell's plane, and whether in front, by more than the tolerance."""
        fragments, origins = self.fragments, self._origins
        low, high = poly.distance_ranges(fragments.polygon, np.arange(len(fragments)), take(planes, cell))
        behind, in_front = low < -TOUCH, high > TOUCH
        close = (((low < -GRAZE) & ~behind) | ((high > GRAZE) & ~in_front)).nonzero()[0]
        if not len(close):
            return behind, in_front
        # A facet that crosses the plane at a slight angle is close to it for a stretch, yet does not lie in it. Nor do
        # the neighbouring facets of a smooth surface count as one plane, which would leave steps in it.
        origin, cell = fragments.origin[close], cell[close]
        slight = np.abs(poly.dot(take(origins.plane, origin)[:, :3], take(planes, cell)[:, :3])) > SLIGHT_ANGLE
        kin = (sculptures[cell] >= 0) & (sculptures[cell] == origins.sculpture[origin])
        whole_low, whole_high = poly.distance_ranges(origins.polygon, origin, take(planes, cell))
        crossing = np.maximum(-whole_low, whole_high) > np.where(kin, CRACK, TOUCH)
        # Such a facet will cut off a thin wedge, and the rest of its island is needed to say where that ends.
        claim = fragments.claim[close]
        slight = flags(claim[crossing & slight], len(self.claims))[claim]
        close = close[crossing & (slight | self._wedged(flags(cell, len(planes)), planes)[cell])]
        behind[close], in_front[close] = low[close] < -GRAZE, high[close] > GRAZE
        return behind, in_front

    def _wedged(self, asked: Mask, planes: Array) -> Mask:
        """Which of the asked cells lose a thin wedge to their planes. What little of a facet is in one still counts."""
        rows = asked.take(self.face_cells).nonzero()[0]
        planes = take(planes, self.face_cells[rows])
        slight = np.abs(poly.dot(take(self.faces.plane, rows)[:, :3], planes[:, :3])) > SLIGHT_ANGLE
        low, high = poly.distance_ranges(self.faces.polygon, rows, planes)
        return flags(self.face_cells[rows[slight & (low < 2 * TOUCH) & (high > -2 * TOUCH)]], len(asked))

    def _settle(self, cells: Cells, exists: Mask, claims: _Claims, claimed: RowNumbers) -> _Verdict:
        """Decide the claims that have no fragments left, and note which cells are now within air."""
        count, islands = len(cells), self._operands.islands
        undecided, solid = flags(claimed, len(claims)), self._operands.solid.take(claims.island)
        due = ~undecided & exists.take(claims.cell)
        # Rays are far cheaper all at once, so those that can spare no splits wait for the end.
        waiting = due & ~islands.convex.take(claims.island) & ~flags(claims.cell[undecided], count).take(claims.cell)
        holds = self._holding(cells, claims, due & ~waiting)
        cells.within_air[claims.cell[holds & ~solid]] = True
        alive = exists & (cells.within_air | flags(claims.cell[(undecided | waiting) & ~solid], count))
        alive[claims.cell[holds & solid]] = False
        matters = alive.take(claims.cell) & (solid | ~cells.within_air.take(claims.cell))
        busy = flags(claims.cell[undecided & matters], count)
        return _Verdict(alive & ~busy, busy, waiting & matters, undecided & matters)

    def _holding(self, cells: Cells, claims: _Claims, asked: Mask) -> Mask:
        """Which of the asked claims' cells lie inside their islands."""
        rows = asked.nonzero()[0]
        if not len(rows):
            return asked
        inside = are_inside(self._operands.islands, claims.island[rows], take(cells.center, claims.cell[rows]))
        return flags(rows[inside], len(claims))

    def _go_on(self, cells: Cells, faces: Faces, face_cells: RowNumbers, claims: _Claims, verdict: _Verdict) -> None:
        finished, busy, waiting, kept = verdict
        done, leaf, place = finished.take(face_cells), self._finished + places(finished), places(busy)
        late = _Claims(leaf[claims.cell[waiting]], claims.island[waiting])
        self._done.append((cells[finished], faces[done], leaf.take(face_cells.compress(done)), late))
        self._finished += len(self._done[-1][0])
        going = busy.take(face_cells)
        self.cells, self.faces, self.face_cells = cells[busy], faces[going], place.take(face_cells.compress(going))
        self.claims = _Claims(place.take(claims.cell.compress(kept)), claims.island.compress(kept))

    def air_cells(self) -> AirCells:
        cells, faces, face_cells, claims = map(join, zip(*self._done, strict=True))
        holds, solid = self._holding(cells, claims, np.ones(len(claims), bool)), self._operands.solid[claims.island]
        air = cells.within_air | flags(claims.cell[holds & ~solid], len(cells))
        air[claims.cell[holds & solid]] = False
        kept = air.take(face_cells)
        return AirCells(cells[air], faces[kept], places(air).take(face_cells.compress(kept)), join(self._sources))


def _twice(values: Array, step: int = 0) -> Array:
    """For the halves behind, and again for those in front."""
    return np.concatenate([values, values + step if step else values])
