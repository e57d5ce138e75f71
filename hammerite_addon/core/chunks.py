"""Rooms in groups by where they are, so that an edit has few groups to store and to mesh again."""

import numpy as np

from .arrays import Array, group_rows
from .table import Ragged
from .tables import Rooms

_SIDE = 32.0


def chunks(rooms: Rooms, *traits: Array, side: float = _SIDE) -> dict[str, tuple[Array, int]]:
    """For each chunk's name: its rooms' rows in order of id, and a number that changes when they or their traits do."""
    # Off the round numbers, so that a small level about the origin is one chunk.
    squares = np.floor(rooms.center[:, :2] / side + 0.499).astype(np.int64)
    chunk, first = group_rows(*squares.T)
    by_id = rooms.id.argsort()
    members = Ragged.grouped(by_id, chunk[by_id], len(first))
    mixed = rooms.revision.astype(np.uint64)
    for column in (rooms.id, *traits):
        mixed = (mixed ^ mixed >> np.uint64(29) ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    signatures = np.add.reduceat(mixed[members.values], members.starts)
    spans = zip(
        squares[first].tolist(), members.starts.tolist(), members.counts.tolist(), signatures.tolist(), strict=True
    )
    return {f"{x} {y}": (members.values[start : start + count], signature) for (x, y), start, count, signature in spans}
