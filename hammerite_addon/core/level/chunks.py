"""Rooms and brushes in groups, so that an edit has few groups to store and to mesh again."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays.indexing import Array
from .tables import Brushes, Rooms

Chunks = dict[str, tuple[Array, int]]
"""For each chunk's name: its rows, and a number that changes when they or their traits do."""

_MOST_BRUSHES = 512
_MOST_WALLS = 1500
"""Blender is slow to make each object, and an edit is slow to write each wall. This balances the two."""
_BITS = 16
_SQUARE = 4.0
_layouts: WeakKeyDictionary[Rooms, dict[int, tuple[Array, list[tuple[int, slice]]]]] = WeakKeyDictionary()


def chunks(rooms: Rooms, *traits: Array, most_walls: int = _MOST_WALLS) -> Chunks:
    """The ground is halved again and again along fixed lines, wherever there are too many walls."""
    layouts = _layouts.setdefault(rooms, {})
    if most_walls not in layouts:
        codes = _z_order(rooms.center)
        order = np.lexsort((rooms.id, codes))
        loads = [0, *(rooms.walls.counts[order].cumsum() / most_walls).tolist()]
        layouts[most_walls] = order, list(_spans(codes[order].tolist(), loads))
    return _marked(*layouts[most_walls], rooms.revision, rooms.id, *traits)


def brush_chunks(brushes: Brushes) -> Chunks:
    """By key."""
    order = brushes.key.argsort(kind="stable")
    numbers, starts, counts = np.unique(brushes.key[order] // _MOST_BRUSHES, return_index=True, return_counts=True)
    spans = zip(numbers.tolist(), map(slice, starts, starts + counts), strict=True)
    return _marked(order, spans, brushes.stamp, brushes.key)


def _marked(order: Array, spans: Iterable[tuple[int, slice]], *columns: Array) -> Chunks:
    mixed = np.zeros(len(order), np.uint64)
    for column in columns:
        mixed = (mixed ^ mixed >> np.uint64(29) ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return {f"{number:x}": (order[span], int(mixed[order[span]].sum())) for number, span in spans}


def _z_order(points: Array) -> Array:
    squares = (points[:, :2] / _SQUARE + 2 ** (_BITS - 1)).clip(0, 2**_BITS - 1).astype(np.int64)
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        squares = (squares | squares << shift) & mask
    return 1 << 2 * _BITS | squares[:, 0] << 1 | squares[:, 1]


def _spans(codes: list[int], loads: list[float]) -> Iterator[tuple[int, slice]]:
    waiting = [(0, len(codes), 1, 2 * _BITS)]
    while waiting:
        start, stop, prefix, bits = waiting.pop()
        if stop - start > 1 and bits and loads[stop] - loads[start] > 1:
            middle = bisect_left(codes, (2 * prefix + 1) << bits - 1, start, stop)
            waiting += [(middle, stop, 2 * prefix + 1, bits - 1), (start, middle, 2 * prefix, bits - 1)]
        elif stop > start:
            yield prefix, slice(start, stop)
