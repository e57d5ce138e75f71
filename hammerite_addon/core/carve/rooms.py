"""Rooms as the connected components of parts, and their ids."""

import numpy as np

from ..arrays.indexing import Mask, RowNumbers, among, components, find, group_rows, places, sum_by
from ..level.graph import Graph
from ..level.parts import Assembly
from ..level.tables import Brushes, Ids, Keys
from .gathering import is_roomy
from .id_matching import number_rooms


def find_rooms(level: Assembly, redone: Keys, brushes: Brushes, old: Graph, replaced: Mask) -> tuple[Ids, int]:
    """The room of every part, once those of the redone brushes are worked out again. Also the next unused id.

    Parts that were kept have their old rooms, and fresh ones none. Ids pass on from the replaced old rooms.
    """
    parts, own = level.parts, among(level.parts.brush, redone)
    seams = (own[level.seam_parts[:, 0]] & (level.seams.area > 0)).nonzero()[0]
    ends = places(own)[level.seam_parts[seams]]
    label = components(int(own.sum()), *ends.T)
    surfaces = sum_by(label, parts.surface[own], len(label))
    surfaces -= 2 * sum_by(label[ends[:, 0]], level.seams.area[seams], len(label))
    labels = np.zeros(len(parts), np.int64)
    labels[own] = (label + 1) * is_roomy(sum_by(label, parts.volume[own], len(label)), surfaces)[label]

    draft = Assembly(parts.having(room=labels), level.seams)
    rooms, next_id = number_rooms(
        draft.rooms, brushes, old, replaced.nonzero()[0], _mostly_kept(draft, parts.room, old)
    )
    return np.where(own, np.append(rooms.id, 0)[draft.room_rows], parts.room), next_id


def _mostly_kept(draft: Assembly, old_ids: Ids, old: Graph) -> tuple[RowNumbers, RowNumbers]:
    """The new and old rooms that share over half of each in parts that were not carved again."""
    kept = ((old_ids > 0) & (draft.room_rows >= 0)).nonzero()[0]
    pair, first = group_rows(draft.room_rows[kept], old_ids[kept])
    volumes = sum_by(pair, draft.parts.volume[kept], len(first))
    new, source = draft.room_rows[kept[first]], find(old.rooms.id, old_ids[kept[first]])
    most = 2 * volumes > np.maximum(draft.rooms.volume[new], old.rooms.volume[source])
    return new[most], source[most]
