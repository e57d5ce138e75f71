"""Carving again the blocks that an edit has spoilt."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Mask, among, batches, distinct
from ..arrays.splicing import without
from ..arrays.table import join
from ..geometry.boxes import aabb_overlaps, grown
from ..geometry.tolerances import TOUCH
from ..level.brush import Brush
from ..level.parts import Parts
from ..level.tables import Brushes, Keys
from ..steps import Steps, between
from .blocks import Blocks, divided, facets_in, islands_in, stale_blocks, whole_blocks
from .bsp import build_bsp
from .carving import Carving
from .facets import Extents, Islands
from .findings import Findings
from .gathering import gather_parts
from .islands import read_islands
from .operands import Operands
from .sculpting import strokes

_FACETS_AT_ONCE = 20_000
"""This bounds both memory and the length of a step."""


@dataclass(frozen=True, eq=False)
class Recarved:
    islands: Islands
    extents: Extents
    errors: Findings
    stale: Mask
    """Which of the old blocks go."""
    blocks: Blocks
    parts: Parts
    """The new blocks, and what is in them."""


def recarve(
    last: Carving, brushes: Mapping[int, Brush], table: Brushes, reshaped: Keys, gone: Keys, materials: dict[str, int]
) -> Steps[Recarved]:
    """Materials that are new get the next numbers in ``materials``."""
    changed, old_table = join([reshaped, gone]), last.graph.brushes
    new, errors = yield from between(0, 0.2, read_islands(reshaped, brushes, materials))
    islands = without(last.islands, among(last.islands.brush, changed), new)
    outdated = among(last.extents.brush, changed)
    extents = without(last.extents, outdated, Extents(new.brush, new.box))

    solids, sculpted = table.key[table.solid], strokes(last.brushes, brushes, last.islands, new)
    replaced = changed[~among(changed, sculpted.brush)]
    is_solid, is_sculpted, was = among(new.brush, solids), among(new.brush, sculpted.brush), last.extents[outdated]
    was_solid = among(was.brush, old_table.key[old_table.solid]) & ~among(was.brush, sculpted.brush)
    boxes = join([new.box[is_solid & ~is_sculpted], was.box[was_solid], sculpted.box])
    cutting = (is_solid | is_sculpted)[new.facets.owners]
    stale, afresh = stale_blocks(last.blocks, replaced, boxes, new.facets.values, cutting)
    air = whole_blocks(extents[among(extents.brush, join([afresh, new.brush[~is_solid & ~is_sculpted]]))])
    wanted = join([last.blocks[stale & ~among(last.blocks.brush, join([replaced, afresh]))], air])

    near = extents[among(extents.brush, solids)]
    needed = distinct(wanted.brush, near.brush[aabb_overlaps(grown(wanted.box, TOUCH), near.box)[1]])
    # After a file is opened, brushes are read as they come to be needed.
    if len(unread := needed[~among(needed, islands.brush)]):
        more, _ = yield from between(0.2, 0.3, read_islands(unread, brushes, materials))
        islands = without(islands, np.zeros(len(islands), bool), more)
    operands = Operands.of(islands, among(islands.brush, needed), table)
    carved, parts = yield from between(0.3, 1, carve_blocks(operands, wanted, last.blocks.key.max(initial=0) + 1))
    keys = last.level.parts.key.max(initial=0) + 1 + np.arange(len(parts))
    return Recarved(islands, extents, errors, stale, carved, parts.having(key=keys))


def carve_blocks(operands: Operands, wanted: Blocks, first_key: int) -> Steps[tuple[Blocks, Parts]]:
    block, island = islands_in(operands, wanted)
    contents = facets_in(operands, wanted, block, island)
    carved = divided(wanted, contents, operands.facets)
    carved = carved.having(key=first_key + np.arange(len(carved), dtype=np.int64))
    if len(carved) > len(wanted):
        block, island = islands_in(operands, carved)
        contents = facets_in(operands, carved, block, island)
    found, count = [], max(len(carved), 1)
    for batch in batches(contents.counts + 6, _FACETS_AT_ONCE):
        own = slice(*block.searchsorted([batch.start, batch.stop]))
        start, middle, stop = np.linspace(batch.start, batch.stop, 3) / count
        some, facets = carved[batch], contents[batch]
        steps = build_bsp(operands, some, (block[own] - batch.start, island[own]), facets)
        air = yield from between(start, middle, steps)
        found.append((yield from between(middle, stop, gather_parts(operands, some, facets, air))))
    return carved, join(found)
