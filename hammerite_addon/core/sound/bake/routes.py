"""Shortest routes through the air, from border to border, and the corner that each listener hears them come round."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, flags
from ...arrays.keys import packed_keys, unpacked_pairs
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...steps import Steps
from ..baked import IN_SIGHT, NO_WAY
from ..bands import NEAREST, diffracted, shading_detour
from .probes import Probes
from .tracer import Tracer

_LOOKS_BACK = 1, 2, 3, 4, 6, 8, 12
"""The borders along a route, counted from the listener, that are tried for being in sight."""
_ZIGZAG = 1.3
"""A route that is this much longer than the straight line, and a spacing more, is taken to be out of sight."""
_DOORWAY, _NEXT_DOOR = 4.0, 15.0
"""Where an opening of these square metres is the corner of a route of these metres, little else can be in the way."""


@dataclass(frozen=True, eq=False)
class Corners:
    """Each array is (listeners, origins)."""

    via: Array
    """The furthest border of the route that the listener sees, or ``IN_SIGHT`` or ``NO_WAY``."""
    extra: Array
    """How much longer the route is from there on than the straight line."""
    length: Array
    direct: Array
    """About how much of the low band's power comes that way."""


def find_routes(
    tracer: Tracer, points: Array, starts: Array, fragments: Array, listeners: Array, spaces: Array | None = None
) -> Steps[Corners]:
    """From origins at the points, in these places and fragments, by way of the listeners' places alone.

    The listeners are sorted, and include the origins' places. Given each probe's space, routes stay within theirs.
    """
    probes, places = tracer.probes, tracer.probes.places
    flood = _Flood(tracer, points, listeners, spaces)
    count, targets = len(points), take(places.points, listeners)
    seeds = listeners.searchsorted(starts) * count + np.arange(count)
    yield from flood.spread(seeds, True)
    straight = flood.straight
    near = np.flatnonzero(flood.cost <= _ZIGZAG * straight + probes.spacing.min())
    listener, origin = np.divmod(near, count)
    blockers = yield from tracer.blockers(fragments[origin], take(points, origin), take(targets, listener))
    clear = np.union1d(near[blockers < 0], seeds)
    yield from flood.spread(clear, False)

    hidden = np.flatnonzero(np.isfinite(flood.cost) & ~flags(clear, len(straight)))
    listener, origin = np.divmod(hidden, count)
    chain, state = [], hidden
    for hops in range(1, _LOOKS_BACK[-1] + 1):
        state = np.where(flood.entry[flood.before[state]] >= 0, flood.before[state], state)
        if hops in _LOOKS_BACK:
            chain.append(state)
    # Origins that are near each other mostly share their routes, so most looks repeat the one before.
    keys = np.concatenate([packed_keys(listener, flood.entry[state]) for state in chain])
    changes = np.diff(keys, prepend=-1) != 0
    looks, look = np.unique(keys[changes], return_inverse=True)
    yield 0.8
    viewer, border = unpacked_pairs(looks)
    blockers = yield from tracer.blockers(
        probes.fragment[listeners[viewer]], take(targets, viewer), take(places.border_points, border)
    )
    corner = hidden
    for state, seen in zip(chain, (blockers < 0)[look[changes.cumsum() - 1]].reshape(len(chain), -1), strict=True):
        corner = np.where(seen, state, corner)

    via, extra, length = np.full(len(straight), NO_WAY), np.zeros(len(straight)), straight.astype(float)
    via[clear], via[hidden] = IN_SIGHT, flood.entry[corner]
    bends = take(places.border_points, via[hidden])
    extra[hidden] = np.maximum(flood.reached[corner] - poly.norm(bends - take(points, origin)), 0)
    length[hidden] = flood.reached[corner] + poly.norm(bends - take(targets, listener))
    ends = take(points, origin), take(targets, listener)
    extra[hidden] = np.maximum(extra[hidden], _unseen_detours(probes, via[hidden], *ends, length[hidden]))
    bends = diffracted(np.maximum(length - extra - straight, 0))[:, 0] * diffracted(extra)[:, 0]
    direct = (via != NO_WAY) * bends / np.maximum(length, NEAREST) ** 2
    return Corners(*(column.reshape(-1, count) for column in (via, extra, length, direct)))


def _unseen_detours(probes: Probes, via: Array, starts: Array, ends: Array, lengths: Array) -> Array:
    """What hidden routes must add to be in shadow: the query bends them only as far as their border's box does."""
    boxes, straight = take(probes.places.border_boxes, via), poly.norm(ends - starts)
    before, after = (poly.norm((boxes[:, :3] + boxes[:, 3:]) / 2 - points) for points in (starts, ends))
    corners = (starts + (ends - starts) * (before / (before + after + 1e-9))[:, None]).clip(boxes[:, :3], boxes[:, 3:])
    bent: Array = poly.norm(corners - starts) + poly.norm(corners - ends) - straight
    detours = np.maximum(lengths - straight, 0)
    shaded = shading_detour(detours)
    next_door = (probes.between_spaces & (probes.border_area < _DOORWAY))[via] & (straight < _NEXT_DOOR)
    return np.where((bent < shaded) & ~next_door, np.maximum(detours, shaded) - bent, 0)


class _Flood:
    """A state is a listener and an origin. Its route enters the listener's lump by one border."""

    def __init__(self, tracer: Tracer, points: Array, listeners: Array, spaces: Array | None) -> None:
        places = tracer.probes.places
        owner, link = Ragged(places.neighbour, np.diff(places.first)).expand(listeners)
        onward = listeners.searchsorted(places.neighbour[link]).clip(0, len(listeners) - 1)
        kept = listeners[onward] == places.neighbour[link]
        if spaces is not None:
            kept &= spaces[listeners[onward]] == spaces[listeners[owner]]
        self._links = Ragged(onward[kept], np.bincount(owner[kept], minlength=len(listeners)))
        self._border, self._is_probe = places.border[link[kept]], listeners < places.probes
        targets, crossing = take(places.points, listeners), take(places.border_points, self._border)
        self._crossing = np.ascontiguousarray(crossing.T, np.float32)
        self._last_leg = poly.norm(crossing - take(targets, self._links.values)).astype(np.float32)
        self._points = points.T.astype(np.float32)
        self.straight = np.sqrt(sum((targets[:, None, axis] - points[:, axis]) ** 2 for axis in range(3))).ravel()
        size = len(self.straight)
        self.cost, self.reached = np.full(size, np.inf, np.float32), np.zeros(size, np.float32)
        """The length of the route to the listener, and to the border."""
        self.entry, self.before, self._at = np.full(size, -1), np.arange(size), np.zeros((3, size), np.float32)

    def spread(self, states: Array, from_sides: bool) -> Steps[None]:
        """Give these states a straight line from their origins, and pass on what that improves."""
        count = self._points.shape[1]
        self.cost[states], self.reached[states], self.entry[states] = self.straight[states], 0, -1
        self._at[:, states] = self._points[:, states % count]
        while len(states):
            states = states if from_sides else states[self._is_probe[states // count]]
            listener, origin = np.divmod(states, count)
            row, link = self._links.expand(listener)
            legs = self._crossing.take(link, axis=1) - self._at.take(states, axis=1).take(row, axis=1)
            reached = self.reached.take(states).take(row) + np.sqrt((legs * legs).sum(axis=0))
            cost, target = reached + self._last_leg.take(link), self._links.values.take(link) * count + origin.take(row)
            better = (cost * 1.02 < self.cost.take(target)).nonzero()[0]
            # Where several routes reach one state, the last to be written stays, so the shortest goes last.
            better = better.take((-cost.take(better)).argsort(kind="stable"))
            won, link = target.take(better), link.take(better)
            self.cost[won], self.reached[won] = cost.take(better), reached.take(better)
            self.entry[won], self.before[won] = self._border.take(link), states.take(row.take(better))
            self._at[:, won] = self._crossing.take(link, axis=1)
            states, from_sides = flags(won, len(self.cost)).nonzero()[0], False
            yield 0.3
