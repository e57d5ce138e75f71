"""A point sound at any point, heard at any other."""

from dataclasses import dataclass
from functools import lru_cache
from math import dist, pi
from typing import NamedTuple

import numpy as np

from ...arrays.indexing import Array, run_heads
from ...problems.diagnostics import Point
from ..baked import DB_STEP, EXTRA_STEPS, IN_SIGHT, LOUDEST_DB, NO_WAY, SILENT, THROUGH_WALL, TILE, Baked
from ..bands import AIR, NEAREST, decibels, diffracted, power_of
from .corners import corner_of
from .doors import glows
from .places import entries

_POWERS = np.append(power_of(LOUDEST_DB - DB_STEP * np.arange(SILENT)), 0)
_KEPT = 500

Weights = list[tuple[int, float]]


class PairRoutes(NamedTuple):
    """A row for each route into a listener's place, and a column for each source place."""

    listener: Array
    """For each row, the position of its place among those that were asked for."""
    via: Array
    extra: Array
    direct: Array
    """By band, the share of the direct sound that doors leave, or zero if there is no way through the air."""
    reflected: Array


@dataclass(frozen=True)
class Reception:
    """Powers by band, for a volume of 0 dB."""

    direct: Array
    """What seems to come from the direction: the direct sound, and some of what comes through an opening or a wall."""
    reverberant: Array
    length: float
    direction: Point
    spread: float
    portal: int
    corner: Point
    """The strongest route's last portal, or 0, and the last point where it bends, or else the source."""
    through_wall: bool


class SoundField:
    """For one state of the doors."""

    def __init__(self, baked: Baked, gains: Array) -> None:
        self._baked, self._places, self._passed = baked, baked.places, gains.repeat(2, axis=0)
        self._at_doors = lru_cache(_KEPT)(self._reach_doors)

    def hear(self, listener: Point, near: Weights, source: Point, around: Weights) -> Reception | None:
        """``near`` and ``around`` are the listener's and the source's places, with their weights."""
        (mine, my_places, my_gains), (theirs, their_places, their_gains) = self._halves(near), self._halves(around)
        row, vias, extra, direct, reflected = self._routes(my_places, their_places)
        gains = my_gains[:, row, None] * their_gains[:, None]
        direct, reflected, mine = direct * gains[0], reflected * gains[1], mine[row]
        if not direct.any() and not reflected.any():
            return None

        distinct, number = np.unique(vias, return_inverse=True)
        corners = [corner_of(self._places, via, listener, source) for via in distinct.tolist()]
        legs = np.array([(*corner, dist(listener, corner), dist(corner, source)) for corner in corners])
        legs = legs[number.reshape(vias.shape)]
        first_leg, length = legs[..., 3], legs[..., 3] + legs[..., 4] + extra
        detour = np.maximum(length - extra - dist(listener, source), 0)
        shadow = direct * diffracted(detour) * diffracted(extra)
        direct = shadow * np.exp(AIR * (1 - length[..., None])) / np.maximum(length, NEAREST)[..., None] ** 2

        # Reflected sound is smooth, so it blends in dB. Direct sound has shadows, which must not darken the light.
        my_weights, their_weights = (np.array([weight for _, weight in each]) for each in (near, around))
        rows, columns = run_heads(mine).nonzero()[0], run_heads(theirs).nonzero()[0]

        def by_pair(combine: np.ufunc, values: Array) -> Array:
            return combine.reduceat(combine.reduceat(values, rows), columns, axis=1)

        def blended(values: Array) -> Array:
            return np.einsum("i,j,ijb->b", my_weights, their_weights, values)

        reverberant = power_of(blended(decibels(by_pair(np.add, reflected))))
        amplitude = blended(np.sqrt(by_pair(np.maximum, direct)))
        pull = (
            my_weights[mine, None]
            * their_weights[theirs]
            * (direct[..., 1] + reflected[..., 1] + 1e-30 * (vias > NO_WAY))
        )
        pull /= max(pull.sum(), 1e-300)
        lean = np.einsum("ij,ijk->k", pull / np.maximum(first_leg, 1e-9), legs[..., :3] - listener)
        focus = dist(lean, (0, 0, 0))

        # An opening or a wall that sound comes through is itself a source, with a direct part of its own.
        echo = my_weights @ self._baked.couplings.echo[[place for place, _ in near]]
        lit, glow = blended(by_pair(np.maximum, shadow))[0], 2 / ((pull * first_leg).sum() + 1) ** 2
        moved = reverberant * max(1 - lit, 0) * glow / (glow + echo)
        x, y, z = (lean / (focus or 1)).tolist()
        via = int(vias.flat[pull.argmax()])
        return Reception(
            direct=amplitude**2 + moved,
            reverberant=reverberant - moved,
            length=float((pull * length).sum()),
            direction=(x, y, z),
            spread=max(1 - focus, 0.0),
            portal=int(self._places.border_portal[via]) if via >= 0 else 0,
            corner=corners[distinct.searchsorted(via)],
            through_wall=via == THROUGH_WALL,
        )

    def _halves(self, weights: Weights) -> tuple[Array, Array, Array]:
        """A point in a door is half on each side. Return the entry and the place of each half or whole, and the shares
        of direct and of reflected sound that it gets.
        """
        probes, places = self._places.probes, np.array([place for place, _ in weights])
        entry = np.arange(len(places)).repeat(1 + (places >= probes))
        places, gains, beyond = places[entry], np.ones((2, len(entry), 3)), ~run_heads(entry)
        gains[:, beyond] = self._passed[places[beyond] - probes]
        gains[1, places >= probes] /= 2
        places[beyond] = probes + (places[beyond] - probes ^ 1)
        return entry, places, gains

    def _routes(self, listeners: Array, sources: Array) -> PairRoutes:
        """The route that passes no door, then one for each door that the listener hears."""
        via, extra = np.empty((2, len(listeners), len(sources)), np.intp)
        levels = np.empty((*via.shape, 3), np.intp)
        for column, source in enumerate(sources.tolist()):
            pairs = self._baked.pairs(source // TILE)
            rows = np.minimum(pairs.listeners.searchsorted(listeners), len(pairs.listeners) - 1)
            listed, own = pairs.listeners.take(rows) == listeners, (rows, source % TILE)
            via[:, column], extra[:, column] = np.where(listed, pairs.via[own], NO_WAY), pairs.extra[own]
            levels[:, column] = np.where(listed[:, None], pairs.levels[own], SILENT)
        direct = (via >= IN_SIGHT)[..., None].repeat(3, axis=2)
        routes = PairRoutes(np.arange(len(listeners)), via, (extra / EXTRA_STEPS) ** 2, direct, _POWERS.take(levels))
        if not len(self._passed):
            return routes
        columns = [
            np.concatenate(column) for column in zip(routes, self._through_doors(listeners, sources), strict=True)
        ]
        return PairRoutes(*(column[columns[0].argsort(kind="stable")] for column in columns))

    def _through_doors(self, listeners: Array, sources: Array) -> PairRoutes:
        """Direct sound passes one door. Beyond that it is part of the door's glow."""
        table, points = self._baked.couplings, self._places.points
        row, entry = entries(table.first, listeners)
        side = table.side[entry]
        at_doors = zip(*map(self._at_doors, sources.tolist()), strict=True)
        glow, beam, direct, lengths = (np.stack([one[side] for one in column], axis=1) for column in at_doors)
        via = np.where(table.via[entry] < 0, side // 2, table.via[entry])
        corners = self._places.border_points[via, None]
        straight = sum(
            np.linalg.norm(corners - ends, axis=2) for ends in (points[listeners[row], None], points[sources])
        )
        reached = np.isfinite(lengths)
        return PairRoutes(
            row,
            np.where(reached, via[:, None], NO_WAY),
            np.where(reached, np.maximum(table.length[entry, None] + lengths - straight, 0), 0),
            direct * (table.via[entry, None, None] >= IN_SIGHT),
            np.maximum(table.gain[entry, None] * glow - table.seen[entry, None] * beam, 0) * reached[..., None],
        )

    def _reach_doors(self, source: int) -> tuple[Array, Array, Array, Array]:
        """For each side: all that comes out, the part that came straight, the share of that passed, and the length."""
        table, places, passed = self._baked.couplings, self._places, self._passed
        own = slice(*table.first[source : source + 2])
        out = table.side[own] ^ 1
        first, beam, direct = np.zeros((3, len(passed), 3))
        scale = passed[out] * 16 * pi / places.side_area[out, None]
        first[out], beam[out] = scale * table.gain[own], scale * table.seen[own]
        direct[out] = passed[out] * (table.via[own, None] >= IN_SIGHT)
        lengths = np.full(len(passed), np.inf)
        lengths[out], waiting = table.length[own], out.tolist()
        for side in waiting:  # Through the fewest doors.
            for entry in range(*table.first[places.probes + side : places.probes + side + 2]):
                if lengths[onward := table.side[entry] ^ 1] == np.inf:
                    lengths[onward] = lengths[side] + table.length[entry]
                    waiting.append(onward)
        return glows(places, table, passed, first), beam, direct, lengths
