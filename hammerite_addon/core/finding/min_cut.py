"""Dividing a graph's nodes in two, by what each would prefer and what it costs to part neighbours."""

import numpy as np

from ..arrays.indexing import Array, sum_by
from ..geometry.tolerances import ROUNDING

_ROUNDS = 150


def min_cut(gains: Array, ends: Array, costs: Array) -> Array:
    """Flag the nodes that bring the most gain, less the costs of the (edges, 2) that lead from them to the others.

    This is Pock and Chambolle's preconditioned iteration. It comes near the best cut, and needs only whole arrays.
    """
    (one, other), count = np.ascontiguousarray(ends.T), len(gains)
    steps = 1 / (sum_by(one, costs, count) + sum_by(other, costs, count) + ROUNDING)
    shares, flows = 1.0 * (gains > 0), np.zeros(len(costs))
    ahead = shares
    for _ in range(_ROUNDS):
        flows = (flows + (ahead.take(one) - ahead.take(other)) * costs / 2).clip(-costs, costs)
        before = shares
        shares = (shares + steps * (gains - sum_by(one, flows, count) + sum_by(other, flows, count))).clip(0, 1)
        ahead = 2 * shares - before
    return shares > 0.5
