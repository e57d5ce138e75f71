"""Dividing a heavy air brush into blocks, so that an edit has little to carve again.

A block is a box. Its borders with other blocks keep clear of facets that are parallel to them, so no wall lies on a
border, and each block can be carved without knowing what is in the next. Blocks stay as they are from edit to edit.
"""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, among, distinct, flags, group_rows, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry.boxes import aabb_overlaps, centers, grown, unions
from ..geometry.tolerances import CLEARANCE, LEAST_CLEARANCE, PARALLEL, TOUCH
from ..level.tables import Keys
from .facets import Extents, Facets
from .operands import Operands

MOST_FACETS = 320
"""In a block. Fewer make an edit quicker, but each border adds cells."""
_OFFSETS = np.array([0.1137, -0.1371, 0.3813, -0.3589, 0.1729, -0.0683, 0.6317, -0.6143, 0.0471, -0.2029])
"""Where a border may lie, from a multiple of 25 cm. Designers' grids have no lines there."""
_OUTWARD = np.array([-1, -1, -1, 1, 1, 1])


class Blocks(Table):
    key: Keys
    brush: Keys
    box: Array
    borders: Mask
    """(blocks, 6): which sides of the box lie against other blocks."""
    load: Array
    """How many facets reach into it."""


def stale_blocks(blocks: Blocks, replaced: Keys, boxes: Array, new: Facets, cutting: Mask) -> tuple[Mask, Keys]:
    """The blocks that an edit spoils, and the air brushes that are best divided afresh.

    All blocks of the replaced brushes go, and any that meet the boxes. The mask picks the facets that may be in those.
    """
    own = among(blocks.brush, replaced)
    stale = own | flags(aabb_overlaps(grown(boxes, TOUCH), blocks.box)[1], len(blocks))
    rows = (stale & ~own).nonzero()[0]
    rows = rows[blocks.borders[rows].any(axis=1)]
    if not len(rows):
        return stale, replaced[:0]
    block, side = blocks.borders[rows].nonzero()
    sheets = blocks.box[rows[block]]
    sheets[np.arange(len(block)), (side + 3) % 6] = sheets[np.arange(len(block)), side]
    sheet, facet = aabb_overlaps(grown(sheets, LEAST_CLEARANCE / 2), new.box)
    blocked = rows[block[sheet[cutting[facet] & (np.abs(new.plane[facet, side[sheet] % 3]) > PARALLEL)]]]

    kin = among(blocks.brush, blocks.brush[rows]).nonzero()[0]
    brush, first = group_rows(blocks.brush[kin])
    spared = sum_by(brush, blocks.load[kin] * ~stale[kin], len(first))
    afresh = distinct(blocks.brush[blocked], blocks.brush[kin[first[spared <= MOST_FACETS / 4]]])
    return stale | among(blocks.brush, afresh), afresh


def whole_blocks(air: Extents) -> Blocks:
    """One for each of these brushes. They have no keys yet."""
    brush, first = group_rows(air.brush)
    count, boxes = len(first), unions(Ragged.grouped(air.box, brush, len(first)))
    return Blocks(np.zeros(count, np.int64), air.brush[first], boxes, np.zeros((count, 6), bool), np.zeros(count))


def are_cells(operands: Operands, blocks: Blocks) -> Mask:
    """Which blocks are the whole of a brush that is one convex island."""
    return operands.is_convex[operands.air_rows(blocks.brush)] & ~blocks.borders.any(axis=1)


def _reaches(operands: Operands, blocks: Blocks) -> Array:
    """The boxes that a solid must meet to count. One that only touches a bare face lends it its material."""
    bare = operands.is_bare[operands.air_rows(blocks.brush), None]
    return blocks.box + _OUTWARD * np.where(blocks.borders, 0, np.where(bare, TOUCH, -TOUCH))


def islands_in(operands: Operands, blocks: Blocks) -> tuple[RowNumbers, RowNumbers]:
    """Each block and island that may shape it, in sorted order. A cell needs no shaping by its own brush."""
    islands, air = operands.islands, operands.air_rows(blocks.brush)
    first_solid, concave = len(operands.air.values), (~are_cells(operands, blocks)).nonzero()[0]
    own_block, own = aabb_overlaps(blocks.box[concave], islands.box[:first_solid], air[concave], operands.air.owners)
    block, solid = aabb_overlaps(_reaches(operands, blocks), islands.box[first_solid:])
    fills = operands.order[solid + first_solid] >= operands.order[operands.air.starts[air[block]]]
    block, island = join([concave[own_block], block[fills]]), join([own, solid[fills] + first_solid])
    order = block.argsort(kind="stable")
    return block[order], island[order]


def facets_in(operands: Operands, blocks: Blocks, block: RowNumbers, island: RowNumbers) -> Ragged[RowNumbers]:
    """The facets of those islands that reach into each block."""
    boxes = np.where(operands.solid[island, None], _reaches(operands, blocks)[block], blocks.box[block])
    pair, facet = aabb_overlaps(boxes, operands.facets.box, island, operands.facet_islands)
    return Ragged(facet, np.bincount(block[pair], minlength=len(blocks)))


def divided(blocks: Blocks, contents: Ragged[RowNumbers], facets: Facets) -> Blocks:
    """Halve blocks until few facets reach into each."""
    done = []
    while True:
        heavy = contents.counts > MOST_FACETS
        if heavy.any():
            halves, shares, heavy[heavy] = _halved(blocks[heavy], contents[heavy], facets)
        done.append(blocks.having(load=contents.counts)[~heavy])
        if not heavy.any():
            # Neighbours stay together, so that each batch of blocks has few facets to look at.
            found = join(done)
            return found[np.lexsort((*found.box[:, :3].T[::-1], found.brush))] if len(done) > 1 else found
        blocks, contents = halves, shares


def _halved(blocks: Blocks, contents: Ragged[RowNumbers], facets: Facets) -> tuple[Blocks, Ragged[RowNumbers], Mask]:
    """The halves of the blocks that it helps to halve, with their facets, and which blocks those are."""
    count, block, facet = len(blocks), contents.owners, contents.values
    boxes, limits = take(facets.box, facet), take(blocks.box, block)
    middles = np.minimum(np.maximum(centers(boxes), limits[:, :3]), limits[:, 3:])
    means = np.add.reduceat(middles, contents.starts) / contents.counts[:, None]
    axis = np.add.reduceat(np.abs(middles - take(means, block)), contents.starts).argmax(axis=1)
    rows, items, along = np.arange(count), np.arange(len(facet)), axis[block]
    low, high = boxes[items, along], boxes[items, along + 3]

    tried = (means[rows, axis] * 4).round()[:, None] / 4 + _OFFSETS
    clear = np.minimum(tried - blocks.box[rows, axis, None], blocks.box[rows, axis + 3, None] - tried)
    near = ((np.abs(facets.plane[facet, along]) > PARALLEL) & (low < tried[block, 0] + 1)).nonzero()[0]
    near = near[high[near] > tried[block[near], 0] - 1]
    gaps = np.maximum(low[near, None] - tried[block[near]], tried[block[near]] - high[near, None])
    walled = Ragged(gaps, np.bincount(block[near], minlength=count))
    some = walled.counts > 0
    clear[some] = np.minimum(clear[some], np.minimum.reduceat(gaps, walled.starts[some]))
    choice = np.minimum(clear, CLEARANCE).argmax(axis=1)
    level = tried[rows, choice]

    sides = low < level[block], high > level[block]
    loads = [np.bincount(block[side], minlength=count) for side in sides]
    helps = (clear[rows, choice] > LEAST_CLEARANCE) & (np.maximum(*loads) < contents.counts)
    helps &= loads[0] + loads[1] < 1.7 * contents.counts
    parents = helps.nonzero()[0]
    halves, bordering = blocks[np.tile(parents, 2)], join([axis[parents] + 3, axis[parents]])
    halves.box[np.arange(len(halves)), bordering] = np.tile(level[parents], 2)
    halves.borders[np.arange(len(halves)), bordering] = True
    shares = [Ragged(facet[side & helps[block]], load[helps]) for side, load in zip(sides, loads, strict=True)]
    return halves, join(shares), helps
