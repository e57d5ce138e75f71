"""The rows of a table in groups, so that an edit has few groups to store, mesh or draw again."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, run_heads
from ..arrays.keys import mixed
from ..arrays.table import Ragged
from .graph import Graph
from .parts import Parts
from .tables import Keys

_MOST_BRUSHES = 512
MOST_POLYGONS = 1500
"""Blender is slow to make each object, and an edit is slow to write each polygon. This balances the two."""
_BITS = 16
_SQUARE = 4.0


@dataclass(frozen=True, eq=False)
class Chunks:
    names: list[str]
    rows: Ragged[RowNumbers]
    """No chunk is empty."""
    hashes: Array
    """One for each row of the table, which changes when the row does."""

    def marks(self, *traits: Array) -> dict[str, int]:
        """For each name, a number that changes when the chunk's rows do, or these traits of them."""
        hashes = mixed(self.hashes, *traits)[self.rows.values]
        return dict(zip(self.names, np.add.reduceat(hashes, self.rows.starts).tolist(), strict=True))

    def only(self, kept: Mask) -> "Chunks":
        """Of the rows that the mask keeps."""
        rows = self.rows.where(kept[self.rows.values])
        return Chunks(list(compress(self.names, rows.counts.tolist())), rows[rows.counts > 0], self.hashes)

    def rows_of(self, name: str) -> RowNumbers:
        return np.sort(self.rows.row(self.names.index(name)))


def chunks(centers: Array, loads: Array, *traits: Array) -> Chunks:
    """The ground is halved again and again along fixed lines, wherever the loads add up to more than one."""
    codes = _z_order(centers)
    order = codes.argsort()
    totals = np.concatenate([[0], loads[order].cumsum()])
    return _named(order, dict(_starts(codes[order].data, totals.data)), traits)


def part_chunks(parts: Parts) -> Chunks:
    return chunks(parts.center, parts.walls.counts / MOST_POLYGONS, parts.key, parts.revision, parts.room)


def portal_chunks(graph: Graph) -> Chunks:
    portals, revisions = graph.portals, graph.rooms.revision[graph.portal_rooms]
    return chunks(portals.center, portals.links.counts / MOST_POLYGONS, portals.id, *revisions.T)


def brush_chunks(brushes: Keys, *traits: Array) -> Chunks:
    """By the key of each row's brush."""
    order = brushes.argsort(kind="stable")
    numbers = brushes[order] // _MOST_BRUSHES
    starts = run_heads(numbers).nonzero()[0]
    return _named(order, dict(zip(numbers[starts].tolist(), starts.tolist(), strict=True)), (brushes, *traits))


def _named(order: RowNumbers, starts: dict[int, int], traits: tuple[Array, ...]) -> Chunks:
    counts = np.diff(np.array([*starts.values(), len(order)], np.intp))
    return Chunks([f"{number:x}" for number in starts], Ragged(order, counts), mixed(*traits))


def _z_order(points: Array) -> Array:
    squares = (points[:, :2] / _SQUARE + 2 ** (_BITS - 1)).clip(0, 2**_BITS - 1).astype(np.int64)
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        squares = (squares | squares << shift) & mask
    return 1 << 2 * _BITS | squares[:, 0] << 1 | squares[:, 1]


def _starts(codes: Sequence[int], totals: Sequence[float]) -> Iterator[tuple[int, int]]:
    """Each chunk's number and its first row, in the order of the rows."""
    waiting = [(0, len(codes), 1, 2 * _BITS)]
    while waiting:
        start, stop, prefix, bits = waiting.pop()
        if stop - start > 1 and bits and totals[stop] - totals[start] > 1:
            middle = bisect_left(codes, (2 * prefix + 1) << bits - 1, start, stop)
            waiting += [(middle, stop, 2 * prefix + 1, bits - 1), (start, middle, 2 * prefix, bits - 1)]
        elif stop > start:
            yield prefix, start
