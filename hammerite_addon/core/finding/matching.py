"""Telling which found rooms the level has brushes for already."""

from collections.abc import Mapping, Sequence, Set

import numpy as np

from ..arrays.indexing import group_rows, owners_of, sum_by
from ..arrays.table import join
from ..carve import carve
from ..level.brush import Brush
from .rooms import FoundRoom


def match_rooms(
    rooms: Sequence[FoundRoom], brushes: Mapping[int, Brush], replaceable: Set[int]
) -> dict[int, int | None]:
    """For each room that needs a brush, by its row: the key of the one that it takes over, or None for a new one.

    A room needs none if most of it lies in brushes that are not replaceable. Otherwise the largest shares go first.
    """
    if not brushes:
        return dict.fromkeys(range(len(rooms)))
    room = owners_of(np.array([len(each.points) for each in rooms]))
    points, volumes = join([each.points for each in rooms]), join([each.volumes for each in rooms])
    fixed, loose = (
        carve({key: brush for key, brush in brushes.items() if (key in replaceable) == wanted}).graph
        for wanted in (False, True)
    )
    covered = sum_by(room, volumes * (fixed.rooms_at(points) > 0), len(rooms)) > sum_by(room, volumes, len(rooms)) / 2
    matches: dict[int, int | None] = dict.fromkeys(np.flatnonzero(~covered).tolist())
    holder = loose.room_rows(loose.rooms_at(points))
    held = np.flatnonzero((holder >= 0) & ~covered[room])
    room, key = room[held], loose.rooms.brush[holder[held]]
    pair, first = group_rows(room, key)
    order, taken = first[np.argsort(-sum_by(pair, volumes[held], 0), kind="stable")], set()
    for row, brush in zip(room[order].tolist(), key[order].tolist(), strict=True):
        if matches[row] is None and brush not in taken:
            matches[row] = brush
            taken.add(brush)
    return matches
