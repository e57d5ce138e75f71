"""The rows of a table in groups, so that an edit has few groups to store, mesh or draw again."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from ..arrays.indexing import Array, RowNumbers, run_heads
from ..arrays.keys import mixed
from .graph import Graph
from .parts import Parts
from .tables import Keys

Chunks = dict[str, tuple[RowNumbers, int]]
"""For each chunk's name: its rows, and a number that changes when they or their traits do."""

_MOST_BRUSHES = 512
MOST_POLYGONS = 1500
"""Blender is slow to make each object, and an edit is slow to write each polygon. This balances the two."""
_BITS = 16
_SQUARE = 4.0


def chunks(centers: Array, loads: Array, *traits: Array) -> Chunks:
    """The ground is halved again and again along fixed lines, wherever the loads add up to more than one."""
    codes = _z_order(centers)
    order = codes.argsort(kind="stable")
    return _marked(order, dict(_starts(codes[order].tolist(), [0, *loads[order].cumsum().tolist()])), traits)


def part_chunks(parts: Parts, *traits: Array) -> Chunks:
    return chunks(parts.center, parts.walls.counts / MOST_POLYGONS, parts.key, parts.revision, parts.room, *traits)


def portal_chunks(graph: Graph) -> Chunks:
    portals, revisions = graph.portals, graph.rooms.revision[graph.portal_rooms]
    return chunks(portals.center, portals.links.counts / MOST_POLYGONS, portals.id, *revisions.T)


def brush_chunks(brushes: Keys, *traits: Array) -> Chunks:
    """By the key of each row's brush."""
    order = brushes.argsort(kind="stable")
    numbers = brushes[order] // _MOST_BRUSHES
    starts = run_heads(numbers).nonzero()[0]
    return _marked(order, dict(zip(numbers[starts].tolist(), starts.tolist(), strict=True)), (brushes, *traits))


def _marked(order: RowNumbers, starts: dict[int, int], traits: tuple[Array, ...]) -> Chunks:
    ends = [*starts.values(), len(order)]
    marks = np.add.reduceat(mixed(*traits)[order], np.array(ends[:-1], np.intp)).tolist()
    return {f"{number:x}": (order[ends[at] : ends[at + 1]], marks[at]) for at, number in enumerate(starts)}


def _z_order(points: Array) -> Array:
    squares = (points[:, :2] / _SQUARE + 2 ** (_BITS - 1)).clip(0, 2**_BITS - 1).astype(np.int64)
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        squares = (squares | squares << shift) & mask
    return 1 << 2 * _BITS | squares[:, 0] << 1 | squares[:, 1]


def _starts(codes: list[int], loads: list[float]) -> Iterator[tuple[int, int]]:
    """Each chunk's number and its first row, in the order of the rows."""
    waiting = [(0, len(codes), 1, 2 * _BITS)]
    while waiting:
        start, stop, prefix, bits = waiting.pop()
        if stop - start > 1 and bits and loads[stop] - loads[start] > 1:
            middle = bisect_left(codes, (2 * prefix + 1) << bits - 1, start, stop)
            waiting += [(middle, stop, 2 * prefix + 1, bits - 1), (start, middle, 2 * prefix, bits - 1)]
        elif stop > start:
            yield prefix, start
