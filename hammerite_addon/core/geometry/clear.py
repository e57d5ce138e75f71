"""The largest upright rectangle that fits in a flat shape, which may be concave and have holes."""

import numpy as np

from ..arrays.indexing import Array, owners_of, ranges

_SAMPLES = 96
"""A slanted or curved side is followed in this many steps."""
_MOST_LINES = 400


def largest_rectangle(starts: Array, ends: Array) -> Array:
    """``(left, bottom, right, top)`` of the one with the most area, or zeros. Of equals, the lowest wins.

    The (n, 2) edges run anticlockwise round what is clear, and clockwise round what is in the way.
    """
    slanted = (starts != ends).all(axis=1).any()
    levels = _lines(starts[:, 1], _SAMPLES if slanted else 0)
    low, high = np.minimum(starts[:, 1], ends[:, 1]), np.maximum(starts[:, 1], ends[:, 1])
    first = levels.searchsorted(low, "right") - 1
    counts = np.maximum(levels.searchsorted(high, "left") - first, 0)
    edge, row = owners_of(counts), ranges(first, counts)
    start, end, low, high = starts[edge], ends[edge], low[edge], high[edge]

    def across_at(height: Array, if_level: float) -> Array:
        rise = end[:, 1] - start[:, 1]
        share = np.where(rise == 0, if_level, (height - start[:, 1]) / np.where(rise == 0, 1, rise))
        return start[:, 0] + share.clip(0, 1) * (end[:, 0] - start[:, 0])

    left, right = np.sort([across_at(levels[row], 0), across_at(levels[row + 1], 1)], axis=0)
    columns = _lines(np.concatenate([left, right]), 0)
    if len(columns) < 2:
        return np.zeros(4)
    before, after = columns.searchsorted(left, "right") - 1, columns.searchsorted(right, "left")

    def running_sum(column: Array, steps: Array) -> Array:
        sums = np.bincount(row * len(columns) + column, steps, (len(levels) - 1) * len(columns))
        return sums.reshape(-1, len(columns)).cumsum(axis=1)[:, :-1]

    middle, ones = (levels[row] + levels[row + 1]) / 2, np.ones(len(row))
    winding = running_sum(after, np.sign(start[:, 1] - end[:, 1]) * ((low <= middle) & (middle < high)))
    return _largest_block((winding > 0) & (running_sum(before, ones) == running_sum(after, ones)), columns, levels)


def _lines(values: Array, samples: int) -> Array:
    """Grid lines through the values, with so many more spread between. Too many values give way to an even grid."""
    values = np.unique(values)
    if len(values) > _MOST_LINES:
        return np.linspace(values[0], values[-1], _MOST_LINES)
    return np.union1d(values, np.linspace(values[0], values[-1], samples + 1)) if len(values) else values


def _largest_block(free: Array, columns: Array, levels: Array) -> Array:
    """Each free cell tops a batch that goes down as far as it can, and then as wide as all those rows allow."""
    if not free.any():
        return np.zeros(4)
    row, column = np.indices(free.shape)
    count = free.shape[1]
    bottom = np.maximum.accumulate(np.where(free, 0, row + 1), axis=0)
    # A rising offset makes each running maximum start afresh above every blocked cell.
    offset = bottom * (count + 1)

    def margin(cells: Array, offsets: Array) -> Array:
        own = np.maximum.accumulate(np.where(cells, 0, column + 1), axis=1)
        return np.maximum.accumulate(own * cells + offsets, axis=0) - offsets

    left, right = margin(free, offset), count - margin(free[:, ::-1], offset[:, ::-1])[:, ::-1]
    blocks = np.stack([columns[left], levels[bottom], columns[right], levels[row + 1]], axis=-1)[free]
    areas = ((blocks[:, 2] - blocks[:, 0]) * (blocks[:, 3] - blocks[:, 1])).round(6)
    best = blocks[areas == areas.max()]
    return best[best[:, 1].argmin()]
