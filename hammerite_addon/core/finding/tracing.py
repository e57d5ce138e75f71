"""Brushes that follow their rooms' walls, where they have to.

A brush starts as its room's box, and is cut along the room's own walls. Solids will fill it again, so their walls
matter only where other air lies beyond them. A mesh fills nothing, so all its walls matter but those of furniture.
"""

import numpy as np

from ..arrays.indexing import Array, flags
from ..arrays.table import join
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.tolerances import TOUCH
from ..steps import Steps
from .boundary import Boundary, RoomAir, furniture_boxes
from .crevices import crevices, without_scraps
from .fragments import FLUSH, WallKind, WallParts, before_bumps, best_walls, first_fragments, shared_out
from .leeway import Leeway
from .slabs import WIDEST_CRACK
from .space import NO_CELL, UNCUT, CellFaces, Space
from .splitting import Splitter


def trace_rooms(boundary: Boundary, leeway: Leeway) -> Steps[tuple[CellFaces, Array]]:
    """Return the faces of the rooms' brushes, and the room of each."""
    air = leeway.air
    cells = polyhedra.from_boxes(air.boxes, 0)
    ends = np.column_stack([cells.owners, np.full(len(cells.owners), NO_CELL)])
    splitter = Splitter(Space(cells, CellFaces(ends, cells.values.plane, cells.values.polygon, ends[:, 1])))
    fragments, furniture = first_fragments(boundary, leeway), grown(furniture_boxes(boundary), WIDEST_CRACK)
    kept, total = np.ones(len(cells), bool), max(len(fragments), 1)
    while True:
        unsettled = _unsettled(splitter, fragments, air, furniture)
        kept &= ~crevices(splitter, fragments, leeway, unsettled & kept)
        if not len(fragments := fragments[(unsettled & kept)[fragments.cell]]):
            break
        yield max(0.0, 1 - len(fragments) / total)
        splitter.narrow_to(fragments.cell)
        rows, turn = np.unique(fragments.cell, return_inverse=True)
        chosen = best_walls(fragments, turn, len(rows))
        planes, weights = before_bumps(fragments, turn, chosen)
        low, high = splitter.ranges(rows, planes)
        # A plane that is drawn back out of its cell would get nowhere.
        stuck = np.flatnonzero(low >= -FLUSH)
        drawn, planes[stuck] = fragments.plane[chosen[stuck], 3] - planes[stuck, 3], fragments.plane[chosen[stuck]]
        low[stuck], high[stuck] = low[stuck] - drawn, high[stuck] - drawn
        cut = (low < -FLUSH) & (high > FLUSH)
        # A plane that only grazes its cell leaves it whole, on the side where it is.
        back = np.where(cut | (low + high < 0), rows, NO_CELL)
        front = np.where(back == NO_CELL, rows, NO_CELL)
        front[cut] = splitter.split(rows[cut], planes[cut])
        fragments = shared_out(fragments.having(weight=weights), turn, planes, back, front)
        # Beyond a wall of the room, with none of its others, there is nothing of the room.
        kept, ahead = np.append(kept, np.zeros(cut.sum(), bool)), front[front != NO_CELL]
        kept[ahead] = flags(fragments.cell[fragments.kind < WallKind.OTHER], len(kept))[ahead]
        _settle(splitter, fragments, air, kept, np.stack([back, front])[:, leeway.rooms[splitter.parents[rows]] > 0])
    cells_of_brushes = splitter.space()
    kept = without_scraps(cells_of_brushes, splitter.parents, kept, leeway)
    brushes = cells_of_brushes.only(kept, UNCUT)
    skin = brushes.faces[brushes.is_wall]
    return skin, splitter.parents[kept][skin.cells[:, 0]]


def _settle(splitter: Splitter, fragments: WallParts, air: RoomAir, kept: Array, cells: Array) -> None:
    """A cut that is drawn back says nothing of what lies beside it, so look at the cells that are left with no wall."""
    cells = np.setdiff1d(cells, np.append(fragments.cell[fragments.kind < WallKind.OTHER], NO_CELL))
    if len(cells):
        middles = poly.middles(polyhedra.corners(splitter.shapes(cells)))
        kept[cells] = air.cells_of(splitter.parents[cells], middles) != NO_CELL


def _unsettled(splitter: Splitter, fragments: WallParts, air: RoomAir, furniture: Array) -> Array:
    """Flag the cells that must be cut again, given a box round each piece of furniture."""
    holds = np.zeros((len(WallKind), len(splitter)), bool)
    holds[fragments.kind, fragments.cell] = True
    unsettled = holds[WallKind.NEEDED] | (holds[WallKind.OTHER] & (holds[WallKind.SOLID] | holds[WallKind.FURNITURE]))
    cells = np.flatnonzero(holds[WallKind.FURNITURE] & ~unsettled)
    if len(cells):
        # Furniture may be all that bounds a cell. Then some of the cell is neither in it nor in the room.
        corners = polyhedra.corners(splitter.shapes(cells))
        inward = poly.middles(corners)[corners.owners] - corners.values
        tips = join([corners.values + poly.unit(inward) * TOUCH, corners.values + inward / 4, corners.values + inward])
        clear = ~flags(aabb_overlaps(point_boxes(tips), furniture)[0], len(tips))
        cell = np.tile(cells[corners.owners], 3)[clear]
        unsettled[cell[air.cells_of(splitter.parents[cell], tips[clear]) == NO_CELL]] = True
    return unsettled
