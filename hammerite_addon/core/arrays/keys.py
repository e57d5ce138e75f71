"""Several whole numbers packed into one, to sort and search by.

Pack them here and nowhere else. On Windows numpy 1 counts in 32 bits (``arange``, ``cumsum`` of a mask,
``astype(int)``), as Blender's own arrays do everywhere, and a shift or a product of those overflows without a word.
"""

import numpy as np
from numpy.typing import ArrayLike

from .indexing import Array

_PAIR_BITS = 32


def packed_keys(first: ArrayLike, *others: ArrayLike, bits: int = _PAIR_BITS) -> Array:
    """One 64-bit key for each row of these columns, which sorts as the rows do.

    Every column after the first holds numbers from 0 to ``2**bits - 1``. The first has the bits that remain.
    """
    keys = np.asarray(first, np.int64)
    for column in others:
        keys = keys << bits | np.asarray(column, np.int64)
    return keys


def unpacked_pairs(keys: Array) -> tuple[Array, Array]:
    """The two columns that ``packed_keys`` was given."""
    return keys >> _PAIR_BITS, keys & (1 << _PAIR_BITS) - 1


def edge_keys(one: Array, other: Array) -> Array:
    """Keys for pairs whose order does not matter, such as the two ends of an edge."""
    return packed_keys(np.minimum(one, other), np.maximum(one, other))


def mixed(*columns: Array) -> Array:
    """An unsigned 64-bit hash of each row of these columns of whole numbers."""
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        hashes = (hashes ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes
