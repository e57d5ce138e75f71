"""Stacks of small matrices, worked on in pieces that are too small for BLAS to share among threads.

On a busy machine, waiting for those threads takes several times as long as the arithmetic.
"""

import numpy as np

from ..arrays.indexing import Array

_LONGEST_SIDE = 60
_MOST_DOUBLINGS = 20


def applied(matrices: Array, vectors: Array) -> Array:
    return np.einsum("bij,bj->bi", matrices, vectors)


def product(first: Array, second: Array) -> Array:
    rows, shared, columns = *first.shape[1:], second.shape[2]
    if rows * shared * columns <= _LONGEST_SIDE**3:
        return first @ second
    if rows >= columns and rows >= shared:
        return np.concatenate([product(half, second) for half in np.array_split(first, 2, axis=1)], axis=1)
    if columns >= shared:
        return np.concatenate([product(first, half) for half in np.array_split(second, 2, axis=2)], axis=2)
    half = shared // 2
    return product(first[:, :, :half], second[:, :half]) + product(first[:, :, half:], second[:, half:])


def inverse(matrices: Array) -> Array:
    """Of matrices that are the identity less shares, which add up to under 1 in each row. They need no pivoting."""
    if matrices.shape[1] <= _LONGEST_SIDE // 2:
        return _series(np.eye(matrices.shape[1]) - matrices)
    half = matrices.shape[1] // 2
    corner, below = inverse(matrices[:, :half, :half]), matrices[:, half:, :half]
    right, left = product(corner, matrices[:, :half, half:]), product(below, corner)
    rest = inverse(matrices[:, half:, half:] - product(below, right))
    upper, lower = -product(right, rest), -product(rest, left)
    return np.block([[corner - product(upper, left), upper], [lower, rest]])


def _series(shares: Array) -> Array:
    """The sum of all powers, with twice as many each time. ``numpy.linalg.inv`` uses threads at any size."""
    total = np.eye(shares.shape[1]) + shares
    for _ in range(_MOST_DOUBLINGS):
        shares = shares @ shares
        total += total @ shares
        if shares.max(initial=0) < 1e-10:
            break
    return total
