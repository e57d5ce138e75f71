"""A point sound at any point, heard at any other."""

from collections.abc import Sequence
from functools import lru_cache
from math import pi
from typing import NamedTuple

import numpy as np

from ...arrays.indexing import Array, best_of_runs, run_heads
from ...arrays.keys import packed_keys
from ...geometry.polygons import norm
from ..baked import DB_STEP, EXTRA_STEPS, IN_SIGHT, LOUDEST_DB, NO_WAY, SILENT, THROUGH_WALL, TILE, Baked, first_of
from ..bands import AIR, NEAREST, decibels, diffracted, power_of
from .corners import corners
from .doors import glows
from .places import Blend, entries

_POWERS = np.append(power_of(LOUDEST_DB - DB_STEP * np.arange(SILENT)), 0)
_PLACES_KEPT, _SOURCES_KEPT = 500, 32


class PairRoutes(NamedTuple):
    """A row for each route into a listener's place, and a column for each source place."""

    listener: Array
    """For each row, the position of its place among those that were asked for."""
    via: Array
    extra: Array
    direct: Array
    """By band, the share of the direct sound that doors leave, or zero if there is no way through the air."""
    reflected: Array


class Reception(NamedTuple):
    """Powers by band, for a volume of 0 dB."""

    direct: Sequence[float]
    """What seems to come from the direction: the direct sound, and some of what comes through an opening or a wall."""
    reverberant: Sequence[float]
    length: float
    direction: Sequence[float]
    spread: float
    portal: int
    corner: Sequence[float]
    """The strongest route's last portal, or 0, and the last point where it bends, or else the source."""
    through_wall: bool


class SoundField:
    """For one state of the doors."""

    def __init__(self, baked: Baked, gains: Array) -> None:
        self._baked, self._places, self._passed = baked, baked.places, gains.repeat(2, axis=0)
        self._portals = np.append(self._places.border_portal, 0)
        self._at_doors = lru_cache(_PLACES_KEPT)(self._reach_doors)
        self._around = lru_cache(_SOURCES_KEPT)(self._stack)

    def hear(self, listeners: Array, near: Blend, source: Array, around: Blend) -> list[Reception | None]:
        """``near`` and ``around`` hold the listeners' and the source's places. Neither is empty."""
        mine, my_places, my_gains = self._halves(near.place)
        theirs, their_places, their_gains = self._halves(around.place)
        distinct, number = np.unique(my_places, return_inverse=True)
        routes = self._routes(distinct, their_places)
        half, route = entries(first_of(routes.listener, len(distinct)), number)
        _, vias, extra, direct, reflected = (column.take(route, axis=0) for column in routes)
        gains = my_gains[:, half, None] * their_gains[:, None]
        direct, reflected, mine = direct * gains[0], reflected * gains[1], mine.take(half)

        # From here on, a row is a route into one of a listener's places, and a column is one of the source's places.
        point = near.point.take(mine)
        # Most routes bend where the one before does, so each run of them is worked out once.
        heads = run_heads(packed_keys(point[:, None], vias - NO_WAY).ravel())
        run, ears = (heads.cumsum() - 1).reshape(vias.shape), listeners.take(point.repeat(len(theirs))[heads], axis=0)
        bends = corners(self._places, vias.ravel()[heads], ears, source)
        first_leg = norm(bends - ears)
        bent = first_leg + norm(bends - source)
        toward = (bends - ears) / np.maximum(first_leg, 1e-9)[:, None]
        passed = diffracted(np.maximum(bent - norm(ears - source), 0))
        length, shadow = bent.take(run) + extra, direct * passed.take(run, axis=0) * diffracted(extra)
        direct = shadow * np.exp(AIR * (1 - length[..., None])) / np.maximum(length, NEAREST)[..., None] ** 2

        rows, columns, firsts, starts = (run_heads(each).nonzero()[0] for each in (mine, theirs, near.point, point))

        def by_pair(combine: np.ufunc, values: Array) -> Array:
            return combine.reduceat(combine.reduceat(values, rows), columns, axis=1)

        def blended(values: Array) -> Array:
            return np.add.reduceat(np.einsum("i,j,ijb->ib", near.weight, around.weight, values), firsts)

        # Reflected sound is smooth, so it blends in dB. Direct sound has shadows, which must not darken the light.
        reverberant = power_of(blended(decibels(by_pair(np.add, reflected))))
        amplitude = blended(np.sqrt(by_pair(np.maximum, direct)))
        pull = direct[..., 1] + reflected[..., 1] + 1e-30 * (vias > NO_WAY)
        pull *= near.weight.take(mine)[:, None] * around.weight.take(theirs)
        traits = np.concatenate([np.column_stack([toward, first_leg]).take(run, axis=0), length[..., None]], axis=2)
        pulls = np.add.reduceat(pull.sum(axis=1), starts)
        means = np.add.reduceat(np.einsum("ij,ijk->ik", pull, traits), starts) / np.maximum(pulls, 1e-300)[:, None]
        focus = norm(means[:, :3])

        # An opening or a wall that sound comes through is itself a source, with a direct part of its own.
        echo = np.add.reduceat(self._baked.couplings.echo.take(near.place, axis=0) * near.weight[:, None], firsts)
        lit, glow = blended(by_pair(np.maximum, shadow))[:, :1], 2 / (means[:, 3:4] + 1) ** 2
        moved = reverberant * np.maximum(1 - lit, 0) * glow / (glow + echo)
        strongest = best_of_runs(pull.ravel(), np.diff(starts, append=len(pull)) * len(theirs))
        via = vias.take(strongest)
        fields = (
            amplitude**2 + moved,
            reverberant - moved,
            means[:, 4],
            means[:, :3] / np.where(focus > 0, focus, 1)[:, None],
            np.maximum(1 - focus, 0),
            self._portals.take(np.maximum(via, -1)),
            bends.take(run.take(strongest), axis=0),
            via == THROUGH_WALL,
        )
        reached = np.add.reduceat((direct + reflected).sum(axis=(1, 2)), starts) > 0
        found: list[Reception | None] = [None] * len(listeners)
        for listener, *own in zip(*(each[reached].tolist() for each in (point.take(starts), *fields)), strict=True):
            found[listener] = Reception(*own)
        return found

    def _halves(self, places: Array) -> tuple[Array, Array, Array]:
        """A point in a door is half on each side. Return the entry and the place of each half or whole, and the shares
        of direct and of reflected sound that it gets.
        """
        probes = self._places.probes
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
        glow, beam, direct, metres = (column.take(side, axis=0) for column in self._around(tuple(sources.tolist())))
        via = np.where(table.via[entry] < 0, side // 2, table.via[entry])
        bends = self._places.border_points[via, None]
        straight = norm(bends - points[listeners[row], None]) + norm(bends - points[sources])
        reached = np.isfinite(metres)
        return PairRoutes(
            row,
            np.where(reached, via[:, None], NO_WAY),
            np.where(reached, np.maximum(table.length[entry, None] + metres - straight, 0), 0),
            direct * (table.via[entry, None, None] >= IN_SIGHT),
            np.maximum(table.gain[entry, None] * glow - table.seen[entry, None] * beam, 0) * reached[..., None],
        )

    def _stack(self, sources: tuple[int, ...]) -> list[Array]:
        return [np.stack(column, axis=1) for column in zip(*map(self._at_doors, sources), strict=True)]

    def _reach_doors(self, source: int) -> tuple[Array, Array, Array, Array]:
        """For each side: all that comes out, the part that came straight, the share of that passed, and the length."""
        table, places, passed = self._baked.couplings, self._places, self._passed
        own = slice(*table.first[source : source + 2])
        out = table.side[own] ^ 1
        first, beam, direct = np.zeros((3, len(passed), 3))
        scale = passed[out] * 16 * pi / places.side_area[out, None]
        first[out], beam[out] = scale * table.gain[own], scale * table.seen[own]
        direct[out] = passed[out] * (table.via[own, None] >= IN_SIGHT)
        metres = np.full(len(passed), np.inf)
        metres[out], waiting = table.length[own], out.tolist()
        for side in waiting:  # Through the fewest doors.
            for entry in range(*table.first[places.probes + side : places.probes + side + 2]):
                if metres[onward := table.side[entry] ^ 1] == np.inf:
                    metres[onward] = metres[side] + table.length[entry]
                    waiting.append(onward)
        return glows(places, table, passed, first), beam, direct, metres
