"""Numbers as the file holds them: in its axes, and rounded so that the noise of arithmetic does not show."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array, run_heads
from ..arrays.keys import mixed
from ..arrays.table import take
from .axes import Up, to_axes

_LENGTH_DIGITS = 6
_DIRECTION_DIGITS = 10
"""A plane's normal is multiplied by coordinates of kilometres."""


def rounded(values: ArrayLike, digits: int = _LENGTH_DIGITS) -> Array:
    return np.round(np.asarray(values, float), digits) + 0.0


def positions(points: ArrayLike, up: Up) -> Array:
    return rounded(to_axes(points, up))


def directions(vectors: ArrayLike, up: Up) -> Array:
    return rounded(to_axes(vectors, up), _DIRECTION_DIGITS)


def planes(rows: Array, up: Up) -> Array:
    return np.column_stack([directions(rows[:, :3], up), rounded(rows[:, 3])])


def pooled(rows: Array) -> tuple[Array, Array]:
    """Number the distinct rows of floats in the order that they first occur. Return the numbers and the first rows.

    Sorting one hash is several times as fast as sorting by each column. A collision only leaves a row in twice.
    """
    order = mixed(*np.ascontiguousarray(rows.T).view(np.uint64)).argsort()
    heads = np.zeros(len(rows), bool)
    for column in take(rows, order).T:
        heads |= run_heads(column)
    firsts = np.minimum.reduceat(order, np.flatnonzero(heads))
    is_first = np.zeros(len(rows), bool)
    is_first[firsts] = True
    numbers = np.empty(len(rows), np.intp)
    numbers[order] = (is_first.cumsum() - 1)[firsts][heads.cumsum() - 1]
    return numbers, np.flatnonzero(is_first)
