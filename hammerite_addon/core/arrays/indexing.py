"""Index arithmetic on flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
RowNumbers = Array
"""Positions in a table. They mean nothing once its rows have changed."""
Mask = Array
"""One flag for each row of a table."""
_FEW = 12


def starts_of(counts: Array) -> Array:
    """Where each run begins when runs of these lengths lie end to end."""
    return counts.cumsum() - counts


def owners_of(counts: Array) -> Array:
    """For each item of such runs, the run that it is in."""
    return np.arange(len(counts)).repeat(counts)


def ranges(starts: Array, counts: Array, new_starts: Array | None = None) -> Array:
    """All of ``arange(start, start + count)``, end to end. ``new_starts`` is ``starts_of(counts)``, if known."""
    shifts = (starts - (starts_of(counts) if new_starts is None else new_starts)).repeat(counts)
    shifts += np.arange(len(shifts))
    return shifts


def run_heads(keys: Array) -> Array:
    """Whether each key differs from the one before it."""
    heads = np.empty(len(keys), bool)
    heads[:1], heads[1:] = True, keys[1:] != keys[:-1]
    return heads


def distinct(*arrays: Array) -> Array:
    """The values that occur, in rising order. ``np.unique`` hashes them in numpy 2, which is several times slower."""
    values = np.sort(np.concatenate(arrays))
    return values[run_heads(values)]


def group_rows(*columns: Array) -> tuple[Array, Array]:
    """Number the distinct rows in sorted order. Return each row's number, and each number's first row."""
    order = np.lexsort(columns[::-1])
    heads = np.zeros(len(order), bool)
    for column in columns:
        heads |= run_heads(column[order])
    numbers = np.empty(len(order), np.intp)
    numbers[order] = heads.cumsum() - 1
    return numbers, order[heads]


def best_of_groups(groups: Array, scores: Array) -> Array:
    """The index of the highest score in each group that occurs, in group order. The first wins a tie."""
    order = np.lexsort((-scores, groups))
    return order[run_heads(groups[order])]


def ranks_in_groups(groups: Array, scores: Array) -> Array:
    """For each row, how many of its group come before it, the highest scores being first."""
    order = np.lexsort((-scores, groups))
    heads, ranks = run_heads(groups[order]), np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order)) - heads.nonzero()[0][heads.cumsum() - 1]
    return ranks


def best_of_runs(scores: Array, counts: Array) -> Array:
    """The same for groups that lie end to end, none of them empty, which needs no sort."""
    starts = starts_of(counts)
    best = (scores == np.maximum.reduceat(scores, starts).repeat(counts)).nonzero()[0]
    return best if len(best) == len(counts) else best[best.searchsorted(starts)]


def matches(first: Array, second: Array) -> tuple[Array, Array]:
    """Every pair of positions at which the two arrays hold the same value."""
    order = second.argsort(kind="stable")
    starts, stops = (second[order].searchsorted(first, side) for side in ("left", "right"))
    return owners_of(stops - starts), order[ranges(starts, stops - starts)]


def sum_by(groups: Array, values: Array, count: int) -> Array:
    """Add up numbers or vectors by group. There are at least ``count`` sums."""
    if values.ndim == 1:
        return np.bincount(groups, values, count).astype(float, copy=False)
    sums = np.empty((max(count, groups.max(initial=-1) + 1), values.shape[1]))
    for axis, column in enumerate(values.T):
        sums[:, axis] = np.bincount(groups, column, count)
    return sums


def flags(index: Array, count: int) -> Array:
    """A mask of this length that is true at the given indices."""
    mask = np.zeros(count, bool)
    mask[index] = True
    return mask


def among(values: Array, wanted: Array) -> Mask:
    """``np.isin``, which takes long to get going when an edit asks about one or two keys."""
    if wanted.size <= _FEW:
        found = np.zeros(values.shape, bool)
        for each in wanted.ravel().tolist():
            found |= values == each
        return found
    if values.size <= _FEW:
        return (values[..., None] == wanted.ravel()).any(axis=-1)
    return np.isin(values, wanted)


def places(mask: Mask) -> RowNumbers:
    """Where each flagged row would be if the others were taken out."""
    return mask.cumsum(dtype=np.intp) - 1


def find(keys: Array, wanted: Array) -> Array:
    """The position of each wanted value among distinct keys, or -1."""
    if not len(keys):
        return np.full(np.shape(wanted), -1)
    order = keys.argsort(kind="stable")
    found = order.take(keys[order].searchsorted(wanted), mode="clip")
    return np.where(keys[found] == wanted, found, -1)


def batches(costs: Array, budget: int) -> list[slice]:
    """Cut items into consecutive slices that each cost about the budget, to bound memory. Never an empty list."""
    cuts = np.flatnonzero(run_heads(starts_of(costs) // budget)).tolist() if costs.sum() > budget else [0]
    return [slice(start, stop) for start, stop in zip(cuts, [*cuts[1:], len(costs)], strict=True)]


def components(count: int, first: Array, second: Array) -> Array:
    """Label the connected parts of a graph 0, 1, 2... in the order of their lowest nodes."""
    nodes = np.arange(count)
    apart = first != second
    if not apart.any():
        return nodes
    if not apart.all():
        kept = apart.nonzero()[0]
        first, second = first.take(kept), second.take(kept)
    root = nodes.copy()
    # Joining each node to its lowest neighbour at least halves the graph every two rounds.
    np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
    heads = (root == nodes).nonzero()[0]
    while ((above := root.take(root)) != root).any():
        root = above.take(above)
    # Each tree becomes one node of a smaller graph.
    nodes[heads] = np.arange(len(heads))
    tree = nodes.take(root)
    return components(len(heads), tree.take(first), tree.take(second)).take(tree)
