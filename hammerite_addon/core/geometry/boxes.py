"""Axis-aligned boxes, as rows of ``(low x, y, z, high x, y, z)``, and the search for those that meet."""

import numpy as np

from ..arrays.indexing import Array, RowNumbers, batches, ranges, run_heads
from ..arrays.keys import packed_keys, unpacked_pairs
from ..arrays.table import Ragged
from .polygons import measure

_TESTS_FOR_EACH_BOX = 12
_TESTS_WORTH_A_SPLIT = 20_000
_TESTS_AT_ONCE = 30_000


def bounds(points: Ragged[Array], rows: RowNumbers | None = None) -> Array:
    """The box round each row of points, or each listed one. No row may be empty."""
    return measure(
        points,
        lambda four: _boxes(four.min(axis=0), four.max(axis=0)),
        lambda own: _boxes(*[each.reduceat(own.values, own.starts) for each in (np.minimum, np.maximum)]),
        rows,
    )


def _boxes(low: Array, high: Array) -> Array:
    return np.concatenate([low, high], axis=1)


def unions(boxes: Ragged[Array]) -> Array:
    """The box round each row of boxes. No row may be empty."""
    low, high = boxes.values[:, :3], boxes.values[:, 3:]
    return _boxes(np.minimum.reduceat(low, boxes.starts), np.maximum.reduceat(high, boxes.starts))


def centers(boxes: Array) -> Array:
    return (boxes[:, :3] + boxes[:, 3:]) / 2


def along_normals(boxes: Array, planes: Array, reach: float, inset: float) -> Array:
    """The boxes of flat things, drawn in at their edges and grown to both sides. Those that only abut then miss."""
    margins = np.abs(planes[:, :3]) * reach - inset
    return _boxes(boxes[:, :3] - margins, boxes[:, 3:] + margins)


def grown(boxes: Array, margin: float | Array) -> Array:
    """By one margin, or by one for each."""
    return boxes + np.multiply.outer(margin, (-1, -1, -1, 1, 1, 1))


def are_within(points: Array, boxes: Array) -> Array:
    """Whether each point is in its own box, or on it."""
    return ((points >= boxes[:, :3]) & (points <= boxes[:, 3:])).all(axis=1)


def point_boxes(points: Array) -> Array:
    return np.concatenate([points, points], axis=1)


def aabb_overlaps(
    first: Array,
    second: Array,
    first_groups: Array | None = None,
    second_groups: Array | None = None,
    depth: float = 0.0,
) -> tuple[Array, Array]:
    """Every pair of a first and a second box that meet, in sorted order. With groups, only pairs within one group.

    With a depth, each box must reach that far past the other's near side along every axis.
    Crowded groups are halved in space until testing all that is left in each is cheap.
    """
    if len(first) * len(second) <= _TESTS_WORTH_A_SPLIT:
        meet = True if first_groups is None else first_groups[:, None] == second_groups
        for axis in range(3):
            meet &= (first[:, axis, None] + depth <= second[:, axis + 3]) & (
                second[:, axis] <= first[:, axis + 3, None] - depth
            )
        one, other = np.nonzero(meet)
        return one, other
    if first_groups is None or second_groups is None:
        first_groups, second_groups = np.zeros(len(first), np.intp), np.zeros(len(second), np.intp)
    count = max(first_groups.max(), second_groups.max()) + 1
    members = [Ragged.grouped(np.arange(len(groups)), groups, count) for groups in (first_groups, second_groups)]
    columns = [np.ascontiguousarray(first.T), np.ascontiguousarray(second.T)]
    tested = [np.ascontiguousarray(grown(first, -depth).T) if depth else columns[0], columns[1]]
    found = []
    while True:
        tests = members[0].counts * members[1].counts
        crowded = tests > _TESTS_FOR_EACH_BOX * (members[0].counts + members[1].counts)
        if tests[crowded].sum() < _TESTS_WORTH_A_SPLIT:
            break
        halves, useful = _halve(columns, [each[crowded] for each in members])
        crowded[crowded] = useful
        found += _test_all(tested, *[each[~crowded] for each in members])
        members = halves
    keys = np.concatenate([*found, *_test_all(tested, *members)])
    # Unless groups were halved, they are nearly in order already.
    keys.sort(kind="quicksort" if found else "stable")
    return unpacked_pairs(keys[run_heads(keys)])


def _halve(columns: list[Array], members: list[Ragged[Array]]) -> tuple[list[Ragged[Array]], Array]:
    """Cut each group across its best axis. Return the halves of those where that saves work, and which they are."""
    boxes = [column.take(group.values, axis=1) for column, group in zip(columns, members, strict=True)]
    sums = sum(np.add.reduceat(box, group.starts, axis=1) for box, group in zip(boxes, members, strict=True))
    middle = np.add(*np.split(sums, 2)) / (2 * (members[0].counts + members[1].counts))
    sides, sizes = [], []
    for box, group in zip(boxes, members, strict=True):
        level = middle.repeat(group.counts, axis=1)
        sides.append(np.stack([box[:3] <= level, box[3:] > level]))
        sizes.append(np.add.reduceat(sides[-1], group.starts, axis=2, dtype=np.intp))
    tests = (sizes[0] * sizes[1]).sum(axis=0)
    useful = tests.min(axis=0) < 0.9 * members[0].counts * members[1].counts
    chosen = (tests.argmin(axis=0) == np.arange(3)[:, None]) & useful
    halves = []
    for side, size, group in zip(sides, sizes, members, strict=True):
        kept = (side & chosen.repeat(group.counts, axis=1)).any(axis=1)
        values = np.concatenate([group.values.compress(mask) for mask in kept])
        halves.append(Ragged(values, (size * chosen).sum(axis=1)[:, useful].ravel()))
    return halves, useful


def _test_all(columns: list[Array], first: Ragged[Array], second: Ragged[Array]) -> list[Array]:
    """Test each first box against every second box of its group. Return each meeting pair as one number."""
    starts, counts = second.starts.repeat(first.counts), second.counts.repeat(first.counts)
    found = []
    for batch in batches(counts, _TESTS_AT_ONCE):
        one = first.values[batch].repeat(counts[batch])
        other = second.values.take(ranges(starts[batch], counts[batch]))
        for axis in range(3):
            meet = columns[0][axis].take(one) <= columns[1][axis + 3].take(other)
            meet &= columns[1][axis].take(other) <= columns[0][axis + 3].take(one)
            kept = meet.nonzero()[0]
            one, other = one.take(kept), other.take(kept)
        found.append(packed_keys(one, other))
    return found
