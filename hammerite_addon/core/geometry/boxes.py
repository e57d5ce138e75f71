"""Axis-aligned boxes, as rows of ``(low x, y, z, high x, y, z)``, and the search for those that meet."""

import numpy as np

from ..arrays import Array, blocks, owners_of, ranges, starts_of, sum_by
from ..table import Ragged, take

_TESTS_FOR_EACH_BOX = 12
_TESTS_WORTH_A_SPLIT = 20_000
_TESTS_AT_ONCE = 2_000_000


def bounds(points: Ragged[Array]) -> Array:
    """The box round each row of points. No row may be empty."""
    low, high = np.minimum.reduceat(points.values, points.starts), np.maximum.reduceat(points.values, points.starts)
    return np.concatenate([low, high], axis=1)


def grown(boxes: Array, margin: float) -> Array:
    return boxes + np.array([-margin] * 3 + [margin] * 3)


def point_boxes(points: Array) -> Array:
    return np.concatenate([points, points], axis=1)


def meeting_pairs(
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
    members = [np.arange(len(first)), np.arange(len(second))]
    if first_groups is None or second_groups is None:
        first_groups, second_groups = np.zeros(len(first), np.intp), np.zeros(len(second), np.intp)
    groups = [first_groups, second_groups]
    count = max(first_groups.max(initial=0), second_groups.max(initial=0)) + 1
    columns = [np.ascontiguousarray(grown(first, -depth).T), np.ascontiguousarray(second.T)]
    found = []
    while True:
        sizes = [np.bincount(group, minlength=count) for group in groups]
        tests = sizes[0] * sizes[1]
        crowded = tests > _TESTS_FOR_EACH_BOX * (sizes[0] + sizes[1])
        if tests[crowded].sum() < _TESTS_WORTH_A_SPLIT:
            found += _test_all(columns, members, groups, sizes[1])
            break
        inner = [crowded[group] for group in groups]
        number = crowded.cumsum() - 1
        halves, useful = _halve(
            [take(boxes, member[mask]) for boxes, member, mask in zip((first, second), members, inner, strict=True)],
            [number[group[mask]] for group, mask in zip(groups, inner, strict=True)],
            tests[crowded],
        )
        halved = crowded & useful[number]
        rest = [~halved[group] for group in groups]
        found += _test_all(columns, _masked(members, rest), _masked(groups, rest), sizes[1] * ~halved)
        members = [member[mask][rows] for member, mask, (rows, _) in zip(members, inner, halves, strict=True)]
        groups, count = [group for _, group in halves], 2 * len(useful)
    return np.divmod(_distinct(np.concatenate(found)), max(len(second), 1))


def _masked(arrays: list[Array], masks: list[Array]) -> list[Array]:
    return [array[mask] for array, mask in zip(arrays, masks, strict=True)]


def _distinct(keys: Array) -> Array:
    keys.sort()
    return keys[np.diff(keys, prepend=-1) != 0]


def _halve(boxes: list[Array], groups: list[Array], tests: Array) -> tuple[list[tuple[Array, Array]], Array]:
    """Cut each group across its best axis. Return both sides' rows and new groups, and where the cut saves work."""
    count = len(tests)
    both, owners = np.concatenate(boxes), np.concatenate(groups)
    middle = sum_by(owners, both[:, :3] + both[:, 3:], count) / (2 * np.bincount(owners))[:, None]
    below = [box[:, :3] <= take(middle, group) for box, group in zip(boxes, groups, strict=True)]
    above = [box[:, 3:] > take(middle, group) for box, group in zip(boxes, groups, strict=True)]
    after = sum(sum_by(groups[0], side[0], count) * sum_by(groups[1], side[1], count) for side in (below, above))
    axis = np.argmin(after, axis=1)
    useful = np.min(after, axis=1) < 0.9 * tests
    halves = []
    for group, low, high in zip(groups, below, above, strict=True):
        cell = 3 * np.arange(len(group)) + axis[group]
        lower, upper = (np.flatnonzero(side.ravel()[cell] & useful[group]) for side in (low, high))
        halves.append((np.concatenate([lower, upper]), np.concatenate([2 * group[lower], 2 * group[upper] + 1])))
    return halves, useful


def _test_all(columns: list[Array], members: list[Array], groups: list[Array], second_sizes: Array) -> list[Array]:
    """Test each first box against every second box of its group. Return each meeting pair as one number."""
    partners = members[1][groups[1].argsort(kind="stable")]
    starts, counts = starts_of(second_sizes)[groups[0]], second_sizes[groups[0]]
    found = []
    for block in blocks(counts, _TESTS_AT_ONCE):
        one, other = members[0][block][owners_of(counts[block])], partners[ranges(starts[block], counts[block])]
        for axis in range(3):
            meet = columns[0][axis][one] <= columns[1][axis + 3][other]
            meet &= columns[1][axis][other] <= columns[0][axis + 3][one]
            one, other = one.compress(meet), other.compress(meet)
        found.append(one * columns[1].shape[1] + other)
    return found
