"""Shortest routes through the air, from border to border, and the corner that each listener hears them come round."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, distinct, flags, run_heads
from ...arrays.keys import packed_keys, unpacked_pairs
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...steps import Steps
from ..baked import IN_SIGHT, NO_WAY, Places
from ..bands import NEAREST, diffracted, shading_detour
from ..query.corners import corners
from .probes import Probes
from .tracer import Tracer

_LOOKS_BACK = 1, 2, 3, 4, 6, 8, 12
"""The borders along a route, counted from the listener, that are tried for being in sight."""
_ZIGZAG = 1.3
"""A route that is this much longer than the straight line, and a spacing more, is taken to be out of sight."""
_NEXT_DOOR = 15.0
"""Where a doorway is the corner of a route of these metres, little else can be in the way."""


@dataclass(frozen=True, eq=False)
class Corners:
    """Each array is (listeners, origins)."""

    via: Array
    """The furthest border of the route that the listener sees, or ``IN_SIGHT`` or ``NO_WAY``."""
    extra: Array
    """How much longer the route is from there on than the straight line."""
    length: Array
    """By the middle of ``via``."""
    direct: Array
    """About how much of the low band's power comes that way."""


class Router:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self._answers = np.array([-1], np.int64)
        """In order: twice the key of each look so far, and one more if the border is in sight."""

    def routes(
        self, points: Array, starts: Array, fragments: Array, listeners: Array, hidden_to: Array
    ) -> Steps[Corners]:
        """From origins at the points, in these places and fragments, by way of the wanted listeners alone.

        The listeners are sorted, and include the origins' places. ``hidden_to`` is (listeners, origins): the distance
        under which each pair is known to be out of sight, or infinity if it is not wanted.
        """
        probes, places = self.tracer.probes, self.tracer.probes.places
        flood = _Flood(places, points, listeners, np.isfinite(hidden_to))
        count, targets = len(points), take(places.points, listeners)
        seeds = listeners.searchsorted(starts) * count + np.arange(count)
        yield from flood.spread(seeds, True)
        straight = flood.straight
        near = np.flatnonzero(
            (straight >= hidden_to.ravel()) & (flood.cost <= _ZIGZAG * straight + probes.spacing.min())
        )
        listener, origin = np.divmod(near, count)
        blockers = yield from self.tracer.blockers(fragments[origin], take(points, origin), take(targets, listener))
        clear = distinct(near[blockers < 0], seeds)
        yield from flood.spread(clear, False)

        hidden = np.flatnonzero(flood.entry >= 0)
        listener, origin = np.divmod(hidden, count)
        corner = yield from self._furthest_in_sight(flood, hidden, listeners[listener])
        via, extra, length = np.full(len(straight), NO_WAY), np.zeros_like(straight), straight.copy()
        border, ends = flood.entry[corner], (take(points, origin), take(targets, listener))
        via[clear], via[hidden] = IN_SIGHT, probes.borders.via[border]
        crossings, middles = take(places.border_points, border), take(places.border_points, via[hidden])
        winding = np.maximum(flood.reached[corner] - poly.norm(crossings - ends[0]), 0)
        shortest = flood.reached[corner] + poly.norm(crossings - ends[1])
        extra[hidden] = np.maximum(winding, _unseen_detours(probes, via[hidden], *ends, shortest))
        length[hidden] = poly.norm(middles - ends[0]) + winding + poly.norm(middles - ends[1])
        yield 0.9
        direct = (via != NO_WAY) / np.maximum(length, NEAREST) ** 2
        detours = np.maximum(length - extra - straight, 0)[hidden]
        direct[hidden] *= diffracted(detours)[:, 0] * diffracted(extra[hidden])[:, 0]
        return Corners(*(column.reshape(-1, count) for column in (via, extra, length, direct)))

    def _furthest_in_sight(self, flood: "_Flood", states: Array, viewers: Array) -> Steps[Array]:
        """Of the states along each one's route, the last that was entered by a border in sight of its viewer."""
        back = np.where(flood.entry[flood.before] >= 0, flood.before, np.arange(len(flood.before)))
        chain, state = [], states
        for hops in range(1, _LOOKS_BACK[-1] + 1):
            state = back.take(state)
            if hops in _LOOKS_BACK:
                chain.append(state)
        # Origins that are near each other mostly share their routes, so most looks repeat the one before.
        keys = np.concatenate([packed_keys(viewers, flood.entry.take(state)) for state in chain])
        changes = run_heads(keys)
        looks, look = np.unique(keys[changes], return_inverse=True)
        yield 0.8
        seen = (yield from self._in_sight(looks))[look].take(changes.cumsum() - 1)
        for state, sees in zip(chain, seen.reshape(len(chain), -1), strict=True):
            states = np.where(sees, state, states)
        return states

    def _in_sight(self, looks: Array) -> Steps[Array]:
        """For sorted keys of a place and a border. Routes from all over the level end alike, so answers are kept."""
        probes, places = self.tracer.probes, self.tracer.probes.places
        answers = self._answers.take(self._answers.searchsorted(2 * looks), mode="clip")
        fresh = answers >> 1 != looks
        viewer, border = unpacked_pairs(looks[fresh])
        ends = take(places.points, viewer), take(places.border_points, border)
        answers[fresh] = 2 * looks[fresh] + ((yield from self.tracer.blockers(probes.fragment[viewer], *ends)) < 0)
        self._answers = np.sort(np.append(self._answers, answers[fresh]), kind="stable")  # which only merges the two
        return answers & 1 == 1


def _unseen_detours(probes: Probes, via: Array, starts: Array, ends: Array, lengths: Array) -> Array:
    """What hidden routes must add to be in shadow: the query bends them only as far as their border's box does."""
    bends, straight = corners(probes.places, via, ends, starts), poly.norm(ends - starts)
    bent: Array = poly.norm(bends - starts) + poly.norm(bends - ends) - straight
    detours = np.maximum(lengths - straight, 0)
    shaded = shading_detour(detours)
    next_door = probes.borders.is_doorway[via] & (straight < _NEXT_DOOR)
    return np.where((bent < shaded) & ~next_door, np.maximum(detours, shaded) - bent, 0)


class _Flood:
    """A state is a listener and an origin. Its route enters the listener's lump by one border."""

    def __init__(self, places: Places, points: Array, listeners: Array, wanted: Array) -> None:
        owner, link = Ragged(places.neighbour, np.diff(places.first)).expand(listeners)
        onward = listeners.searchsorted(places.neighbour[link]).clip(0, len(listeners) - 1)
        kept = listeners[onward] == places.neighbour[link]
        self._links = Ragged(onward[kept], np.bincount(owner[kept], minlength=len(listeners)))
        self._border, self._is_probe = places.border[link[kept]], listeners < places.probes
        targets, crossing = take(places.points, listeners), take(places.border_points, self._border)
        self._crossing = np.ascontiguousarray(crossing.T, np.float32)
        self._last_leg = poly.norm(crossing - take(targets, self._links.values)).astype(np.float32)
        self._points = points.T.astype(np.float32)
        offsets = targets.T.astype(np.float32)[:, :, None] - self._points[:, None]
        self.straight = np.sqrt((offsets * offsets).sum(axis=0)).ravel()
        size = len(self.straight)
        self.cost, self.reached = np.where(wanted.ravel(), np.inf, 0).astype(np.float32), np.zeros(size, np.float32)
        """The length of the route to the listener, and to the border. No route improves on an unwanted state's 0."""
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
