"""The balance of the sound that spaces pass to each other, solved exactly by nested dissection.

Each side of an opening has a level that comes in by it and one that goes out. What goes out by one side comes in by
the other, less a door's loss. Neighbouring spaces are merged in a tree, so a door only disturbs its own branch.
"""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags, sum_by
from ..arrays.table import Ragged, Table, take
from .matrices import applied, inverse, product

_SIDES_IN_A_LEAF = 128


@dataclass(frozen=True, eq=False)
class Transfers(Table):
    """How much of what comes in by one side goes out by another of the same space."""

    outlet: Array
    inlet: Array
    share: Array
    """(transfers, 3)."""


@dataclass(frozen=True, eq=False)
class _Group:
    """Some spaces. Both sides of an inner opening are in the group; outer sides lead to other groups."""

    inner: Array
    outer: Array
    twins: Array
    """Where in ``inner`` the other side of each is."""
    parts: tuple[int, ...]
    """The groups that it is made of."""
    places: tuple[Array, ...]
    """Where their outer sides are among its inner and then its outer ones."""
    transfers: Transfers | None
    """Of a group without parts, numbered in the same way."""


@dataclass(frozen=True, eq=False)
class _Response:
    """Matrices, one for each band."""

    settle: Array
    """From what is sent out by inner sides to what comes in by them once all is in balance."""
    leak: Array
    """From what comes in by inner sides to what goes out by outer ones."""
    admit: Array
    """From what comes in by outer sides to what comes in by inner ones."""
    through: Array
    """From what comes in by outer sides to what goes out by them."""


class Network:
    def __init__(self, transfers: Transfers, side_space: Array, unknown: Array, centers: Array, gains: Array) -> None:
        """The unknown sides have an enclosed space on both hands. ``gains`` is (sides, 3), for the doors."""
        self._fed = transfers[~unknown[transfers.inlet] & unknown[transfers.outlet]]
        coupled = transfers[unknown[transfers.inlet] & unknown[transfers.outlet]]
        self._transfers = Ragged.grouped(coupled, side_space[coupled.inlet], len(centers))
        self._sides = Ragged.grouped(unknown.nonzero()[0], side_space[unknown], len(centers))
        self._groups: list[_Group] = []
        self._place = np.zeros(len(unknown), np.intp)
        self._divide(self._sides.counts.nonzero()[0], centers)
        self._gains = gains
        self._responses: list[_Response] = []
        for group in self._groups:
            self._responses.append(self._respond(group))

    def with_gains(self, gains: Array) -> Network:
        changed = (gains != self._gains).any(axis=1)
        stale: set[int] = set()
        network = copy(self)
        network._gains, network._responses = gains, self._responses.copy()
        for number, group in enumerate(self._groups):
            if stale.intersection(group.parts) or changed[group.inner].any():
                stale.add(number)
                network._responses[number] = network._respond(group)
        return network

    def solve(self, sent: Array) -> Array:
        """What comes in by each side, given what each sends out of its own accord. Both are (sides, 3)."""
        coming = self._gains * take(sent, np.arange(len(sent)) ^ 1)
        sent = sent + sum_by(self._fed.outlet, self._fed.share * take(coming, self._fed.inlet), len(sent))
        sent, coming = sent.T.copy(), coming.T.copy()
        stages = list(zip(self._groups, self._responses, strict=True))
        for group, response in stages:
            coming[:, group.inner] = settled = applied(response.settle, sent.take(group.inner, axis=1))
            sent[:, group.outer] += applied(response.leak, settled)
        for group, response in reversed(stages):
            coming[:, group.inner] += applied(response.admit, coming.take(group.outer, axis=1))
        return np.maximum(coming.T, 0, order="C")

    def _divide(self, spaces: Array, centers: Array) -> int:
        """Add the group of these spaces after its parts, and return its number."""
        parts: tuple[int, ...] = ()
        if len(spaces) > 1 and self._sides.counts[spaces].sum() > _SIDES_IN_A_LEAF:
            parts = tuple(self._divide(half, centers) for half in self._halves(spaces, centers))
            sides = np.concatenate([self._groups[part].outer for part in parts])
        else:
            sides = self._sides[spaces].values
        closed = flags(sides, len(self._place))[sides ^ 1]
        inner, outer, place = sides[closed], sides[~closed], self._place
        place[np.concatenate([inner, outer])] = np.arange(len(sides))
        transfers = None
        if not parts:
            own = self._transfers[spaces].values
            transfers = own.having(outlet=place[own.outlet], inlet=place[own.inlet])
        places = tuple(place[self._groups[part].outer] for part in parts)
        self._groups.append(_Group(inner, outer, place[inner ^ 1], parts, places, transfers))
        return len(self._groups) - 1

    def _halves(self, spaces: Array, centers: Array) -> list[Array]:
        """Of a few cuts near the middle, the one through the fewest openings."""
        cuts = []
        for axis in range(3):
            order = spaces[centers[spaces, axis].argsort(kind="stable")]
            sides = self._sides[order]
            rank = np.full(len(self._place), -1)
            rank[sides.values] = sides.owners
            near, far = sides.owners, rank[sides.values ^ 1]
            crossed = np.bincount(near[far > near], minlength=len(order)).cumsum()
            crossed -= np.bincount(far[far > near], minlength=len(order)).cumsum()
            margin = (len(order) - 2) // 3
            last = margin + crossed[margin : len(order) - 1 - margin].argmin()
            cuts.append((crossed[last], [order[: last + 1], order[last + 1 :]]))
        return min(cuts, key=lambda cut: cut[0])[1]

    def _respond(self, group: _Group) -> _Response:
        count = len(group.inner)
        matrix = np.zeros((3, count + len(group.outer), count + len(group.outer)))
        if group.transfers is not None:
            matrix[:, group.transfers.outlet, group.transfers.inlet] = group.transfers.share.T
        for part, place in zip(group.parts, group.places, strict=True):
            matrix[:, place[:, None], place] = self._responses[part].through
        gains = self._gains[group.inner].T
        loop = gains[:, :, None] * matrix[:, group.twins, :count]
        settle = (inverse(np.eye(count) - loop) * gains[:, None, :]).take(group.twins, axis=2)
        leak, admit = matrix[:, count:, :count].copy(), product(settle, matrix[:, :count, count:])
        return _Response(settle, leak, admit, matrix[:, count:, count:] + product(leak, admit))
