"""The parts of different brushes that lie near each other."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, flags, places
from ..arrays.keys import edge_keys
from ..geometry.boxes import aabb_overlaps, grown
from ..geometry.tolerances import SUSPECT
from ..level.parts import Assembly, Parts


def near_pairs(parts: Parts, asking: Mask, eligible: Mask, reach: float = SUSPECT) -> RowNumbers:
    """(pairs, 2): each asking part, and each other part within reach of it. Both are in rooms, of different brushes."""
    first, second = (asking & (parts.room > 0)).nonzero()[0], (eligible & (parts.room > 0)).nonzero()[0]
    one, other = aabb_overlaps(grown(parts.box[first], reach), parts.box[second])
    one, other = first[one], second[other]
    apart = parts.brush[one] != parts.brush[other]
    return np.stack([one[apart], other[apart]], axis=1)


def couples(keys: Array) -> Array:
    """One number for each of (n, 2) pairs of keys or ids, whichever comes first."""
    return edge_keys(keys[:, 0], keys[:, 1])


@dataclass(frozen=True, eq=False)
class Vicinity:
    """Some parts of a level, with their unfinished walls, and where they belong in it."""

    parts: Parts
    rows: RowNumbers
    """Of each part in the level."""
    room: RowNumbers
    first_cell: Array
    pairs: RowNumbers
    """(pairs, 2) of these parts."""

    @staticmethod
    def of(level: Assembly, fresh: Mask, pairs: RowNumbers, wanted: Mask | None = None) -> "Vicinity":
        """The parts of these pairs, and any that are wanted besides."""
        if fresh.all():
            return Vicinity(level.parts, np.arange(len(fresh)), level.room_rows, level.first_cells, pairs)
        chosen = flags(pairs, len(fresh)) if wanted is None else flags(pairs, len(fresh)) | wanted
        rows = chosen.nonzero()[0]
        parts = level.parts[rows].unfinished()
        return Vicinity(parts, rows, level.room_rows[rows], level.first_cells[rows], places(chosen)[pairs])
