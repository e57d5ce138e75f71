"""How ids pass from old things to new ones: carved rooms, tile rooms and portals alike."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags


def inherit_ids(count: int, heirs: Array, old_ids: Array, shares: Array, next_id: int) -> tuple[Array, int]:
    """Return the ids of ``count`` new things, and the next id that has never been used.

    New thing ``heirs[i]`` holds ``shares[i]`` of the old thing ``old_ids[i]``. The largest shares are served
    first, and the earlier entry on a tie. So the bigger part of a split keeps the id, and a merge takes the id that
    it holds most of.
    """
    ids = np.zeros(count, np.int64)
    while len(heirs):
        agreed = flags(best_of_groups(heirs, shares), len(heirs)) & flags(best_of_groups(old_ids, shares), len(heirs))
        ids[heirs[agreed]] = old_ids[agreed]
        unserved = (ids[heirs] == 0) & ~np.isin(old_ids, old_ids[agreed])
        heirs, old_ids, shares = heirs[unserved], old_ids[unserved], shares[unserved]
    fresh = np.flatnonzero(ids == 0)
    ids[fresh] = next_id + np.arange(len(fresh))
    return ids, next_id + len(fresh)
