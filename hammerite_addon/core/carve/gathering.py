"""Gathering the cells of each block into parts, each with the links between its cells and its boundary."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, best_of_groups, best_of_runs, components, flags, places, sum_by
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds, unions
from ..geometry.tolerances import NO_AREA, ROUNDING, SAME_PLACE, SLIVER, TOUCH
from ..level.parts import BORDER, Parts, uncut_walls
from ..level.tables import Links
from ..steps import Steps
from .blocks import Blocks
from .boundary import boundary_walls
from .bsp import AirCells
from .contacts import Contacts, contacts
from .operands import Operands


def is_roomy(volumes: Array, surfaces: Array) -> Mask:
    """Whether each body of air is more than a sliver."""
    return volumes > surfaces * TOUCH / 4


def gather_parts(operands: Operands, blocks: Blocks, contents: Ragged[RowNumbers], air: AirCells) -> Steps[Parts]:
    """They have no keys or rooms yet, and their walls are whole boundaries."""
    faces, face_cell, count = air.faces, air.face_cells, len(air.cells)
    areas, boxes, on_border = poly.areas(faces.polygon), bounds(faces.polygon), faces.tag == BORDER
    depths = -poly.signed_distances(take(air.cells.center, face_cell), faces.plane)
    volumes, surfaces = sum_by(face_cell, areas * depths, count) / 3, sum_by(face_cell, areas, count)
    in_front = faces.tag & 1 == 1
    found = contacts(faces, boxes, faces.tag >> 1, ~in_front, in_front & ~on_border)
    yield 0.4

    ends = face_cell[found.faces]
    part = _label(volumes, surfaces, flags(face_cell[on_border], count), ends, found)
    cells = (part >= 0).nonzero()[0]
    cells = cells[np.lexsort((part[cells], air.cells.block[cells]))]
    heads = np.diff(part[cells], prepend=-1) != 0
    members = Ragged(cells, np.bincount(places(heads)))
    place, number = np.full(count, -1), np.zeros(count, np.intp)
    place[cells], part[cells] = np.arange(len(cells)), members.owners
    number[cells] = place[cells] - members.starts[members.owners]
    kept = (place[face_cell] >= 0).nonzero()[0]
    rows = Ragged.grouped(kept, place[face_cell[kept]], len(cells))

    inner = (part[ends[:, 0]] == part[ends[:, 1]]) & (part[ends[:, 0]] >= 0)
    found, ends = found[inner], ends[inner]
    links = Links(number[ends], take(faces.plane, found.faces[:, 0]), found.polygon)
    wide = (found.width > SAME_PLACE).nonzero()[0]
    passable = Ragged.grouped(wide, part[ends[wide, 0]], len(members))
    left = areas - sum_by(found.faces.ravel(), found.area.repeat(2), len(faces))
    walled = rows.values[((left > ROUNDING * areas + NO_AREA) & ~on_border)[rows.values]]
    walls, face = boundary_walls(operands, blocks, contents, air, boxes, walled, found)
    yield 0.9

    tags = np.where(on_border, BORDER, 0).astype(np.int8)
    shapes = Ragged(faces.having(tag=tags)[rows.values], rows.counts)
    largest, block = best_of_runs(volumes[cells].round(6), members.counts), air.cells.block[cells[heads]]
    nothing, wall_cell = np.zeros(len(members), np.int64), face_cell[face]
    return Parts(
        key=nothing,
        block=blocks.key[block],
        brush=blocks.brush[block],
        room=nothing,
        volume=sum_by(members.owners, volumes[cells], len(members)),
        surface=sum_by(members.owners, surfaces[cells], len(members))
        - 2 * sum_by(part[ends[:, 0]], found.area, len(members)),
        center=poly.middles(polyhedra.corners(shapes[largest])),
        largest_cell=volumes[cells[largest]],
        box=unions(Ragged(take(boxes, rows.values), np.add.reduceat(rows.counts, members.starts))),
        open_to_sky=np.zeros(len(members), bool),
        revision=nothing,
        cells=Ragged(shapes, members.counts),
        links=Ragged(links[passable.values], passable.counts),
        **uncut_walls(Ragged.grouped(walls.having(cell=number[wall_cell]), part[wall_cell], len(members))),
    )


def _label(volumes: Array, surfaces: Array, on_border: Mask, ends: RowNumbers, found: Contacts) -> RowNumbers:
    """Each cell's part, or -1. Only wide contacts connect, and a sliver goes unless the next block may want it."""
    wide, count = found.width > SLIVER, len(volumes)
    part = components(count, *ends[wide].T)
    outside = surfaces - sum_by(ends[wide].ravel(), found.area[wide].repeat(2), count)
    roomy = is_roomy(sum_by(part, volumes, count), sum_by(part, outside, count))[part]
    if roomy.all():
        return part
    # A sliver in the midst of a room belongs to it, or it would leave a speck of solid there.
    (sliver, host), areas = np.concatenate([ends, ends[:, ::-1]]).T, np.tile(found.area, 2)
    amid = sum_by(sliver, areas, count) > surfaces / 4
    leaning = (~roomy[sliver] & roomy[host] & amid[sliver]).nonzero()[0]
    best = leaning[best_of_groups(sliver[leaning], areas[leaning])]
    part[sliver[best]] = part[host[best]]
    return np.where(flags(part[roomy | on_border], count)[part], part, -1)
