"""Packing rectangles of whole units side by side, in plain Python: each place depends on the one before."""

from bisect import bisect_right
from math import inf, isqrt

import numpy as np

from ..arrays.indexing import Array, starts_of

_TRIES = 12
"""How many rectangles are tried in a space before it is left empty."""


def pack(sizes: Array, groups: Array, count: int) -> tuple[Array, Array]:
    """Pack each group's (n, 2) widths and heights into a rough square. Return their low corners, and each square."""
    order = np.lexsort((sizes[:, 0], sizes[:, 1], groups))
    counts = np.bincount(groups, minlength=count)
    rows = np.column_stack([sizes[order, ::-1], order]).tolist()
    placed: list[tuple[int, int, int]] = []
    for start, own in zip(starts_of(counts).tolist(), counts.tolist(), strict=True):
        if own:
            placed += _shelved(rows[start : start + own])
    corners, extents = np.empty_like(sizes), np.zeros((count, 2), sizes.dtype)
    found = np.array(placed, sizes.dtype).reshape(-1, 3)
    corners[found[:, 0]] = found[:, 1:]
    np.maximum.at(extents, groups, corners + sizes)
    return corners, extents


def _shelved(waiting: list[list[int]]) -> list[tuple[int, int, int]]:
    """From ``[height, width, number]`` in rising order, each one's number and corner.

    The tallest that fits goes into the corner of a space, and leaves one space beside it and one above.
    """
    heights, widths = [row[0] for row in waiting], [row[1] for row in waiting]
    area, narrowest = sum(map(int.__mul__, heights, widths)), min(widths)
    placed, spaces = [], [(0, 0, max(*widths, isqrt(area * 11 // 10)), inf)]
    while waiting:
        x, y, space_width, space_height = spaces.pop()
        tallest = bisect_right(heights, space_height)
        for index in range(tallest - 1, max(tallest - _TRIES, 0) - 1, -1):
            height, width, number = waiting[index]
            if width <= space_width:
                del waiting[index], heights[index]
                placed.append((number, x, y))
                spaces.append((x, y + height, space_width, space_height - height))
                if space_width - width >= narrowest:
                    spaces.append((x + width, y, space_width - width, height))
                break
    return placed
