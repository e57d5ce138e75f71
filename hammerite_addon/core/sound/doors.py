"""How much doors let through."""

from collections.abc import Sequence

import numpy as np

from ..arrays.indexing import Array
from ..level.entities import Door

_LOW_BAND_SHARE = 0.94
"""Of a door's ``loss_db``, what the low band loses, so that the three together lose about all of it."""


def portal_losses(doors: Sequence[Door], rows: Array, portal_count: int) -> Array:
    """The dB that the low band loses at each portal. A last entry, of zero, serves the row -1."""
    openness = np.array([door.openness for door in doors], float).clip(0, 1)
    shut = np.array([max(door.loss_db, 0) for door in doors], float) * _LOW_BAND_SHARE
    # The gap passes everything, and the leaf covers the rest.
    losses = -10 * np.log10(np.maximum(openness + (1 - openness) * 10 ** (-shut / 10), 1e-30))
    return np.bincount(rows[rows >= 0], losses[rows >= 0], portal_count + 1).astype(float)
