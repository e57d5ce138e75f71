"""The weather's level at any point, and the ways that it comes from."""

from functools import cached_property
from math import hypot, pi
from operator import add
from typing import NamedTuple

import numpy as np

from ...arrays.indexing import Array, run_heads
from ...geometry.polygons import norm
from ...problems.diagnostics import Point
from ..baked import Baked
from ..bands import SILENCE_DB, decibels, power_of
from .corners import corners, toward
from .doors import CONE_DB, weather_at_places, weather_in_doors
from .places import Blend, blend, entries

MOST_ARRIVALS = 4
_LEAD = 0.5
"""A way has its full share once it leads the fifth by this much of its own strength."""


class Way(NamedTuple):
    portal: int
    """An id, or 0 for none."""
    position: Point
    direction: Point
    spread: float
    share: float


class WeatherField:
    """For one state of the doors."""

    def __init__(self, baked: Baked, gains: Array) -> None:
        self._baked, self._gains = baked, gains
        self._places = places = baked.places
        self._power = weather_at_places(places, baked.sky, gains)
        in_doors = weather_in_doors(places, self._power[places.probes :], gains)
        self._levels = decibels(np.concatenate([self._power[: places.probes], in_doors]))
        self._floors = decibels(places.exposure)
        self._open = np.append(places.exposure >= 1, False)

    def listen(self, points: Array, probes: Array) -> tuple[Array, Blend]:
        """(n, 3) dB, and the places round each point that is under shelter."""
        outdoors = self._open.take(probes)
        near = blend(self._places, points, np.where(outdoors, -1, probes))
        levels = self._blended(near, len(points))
        levels[outdoors] = 0
        return levels, near

    def _blended(self, blend: Blend, count: int) -> Array:
        """Near open air the level is lifted to meet it, since no blending happens on that side."""
        found = np.full((count, 3), SILENCE_DB)
        if not len(blend.point):
            return found
        heads = run_heads(blend.point)
        starts, row = heads.nonzero()[0], heads.cumsum() - 1
        door, levels = blend.place >= self._places.probes, self._levels.take(blend.place, axis=0)
        weight, close = blend.weight * ~door, blend.nearness**2
        level = np.add.reduceat(levels * weight[:, None], starts) / np.add.reduceat(weight, starts)[:, None]
        floor, pull = self._floors.take(blend.place)[:, None], (close * ~door)[:, None]
        level = np.maximum(level, np.maximum.reduceat((1 - pull) * level.take(row, axis=0) + pull * floor, starts))
        if door.any():
            level = _meeting_doors(level, np.where(door[:, None], levels, floor), door, blend.nearness, starts, row)
        found[blend.point.take(starts)] = np.maximum(level, SILENCE_DB)
        return found

    def arrivals(self, points: Array, near: Blend, exposure: Array, levels: Array) -> list[list[Way]]:
        """For each point, the strongest first. ``exposure`` is that of its own probe."""
        ways, probes = self._baked.ways, self._places.probes
        # In a door, or in more exposed air, weather is heard all round. Arrivals widen on the way there.
        beyond, own = (
            np.where(near.place < probes, self._places.exposure.take(near.place), 1),
            exposure.take(near.point),
        )
        directed = np.maximum(power_of(levels[:, 1]).take(near.point) - own, 1e-12)
        enveloped = np.zeros(len(points))
        np.maximum.at(enveloped, near.point, near.nearness**4 * np.minimum((beyond - own) / directed, 1))

        sheltered = ((beyond < 1) & (levels[:, 0] > SILENCE_DB).take(near.point)).nonzero()[0]
        row, entry = entries(ways.first, near.place.take(sheltered))
        entering = (self._inflows.take(ways.way.take(entry)) > 0).nonzero()[0]
        row, entry = sheltered.take(row.take(entering)), entry.take(entering)
        point, nearness, way = near.point.take(row), near.nearness.take(row), ways.way.take(entry)
        ears, positions, area = points.take(point, axis=0), ways.points.take(way, axis=0), ways.area.take(way)
        bends = corners(self._places, ways.via.take(entry), ears, positions)
        first_leg = norm(bends - ears)
        filled = area / (area + pi * (first_leg + norm(bends - positions) + ways.extra.take(entry)) ** 2)
        strength = nearness / (2 - nearness) * self._inflows.take(way) * filled
        lean = (bends - ears) * (strength / np.maximum(first_leg, 1e-30))[:, None]

        # The two sides of one opening are one way.
        sums: list[dict[tuple[int, Point], list[float]]] = [{} for _ in points]
        columns = point, ways.portal.take(way), positions, np.column_stack([strength, strength * filled, lean])
        for listener, portal, (x, y, z), terms in zip(*(column.tolist() for column in columns), strict=True):
            known = sums[listener].get(key := (portal, (x, y, z)))
            sums[listener][key] = list(map(add, known, terms)) if known else terms
        return list(map(_strongest, sums, enveloped.tolist()))

    @cached_property
    def _inflows(self) -> Array:
        """For each way, how much more weather comes in by it than goes out."""
        ways, probes = self._baked.ways, self._places.probes
        passed = np.append(np.ones(probes), self._gains[:, 1].repeat(2))
        return (self._power[ways.far, 1] - self._power[ways.near, 1]) * passed.take(ways.near)


def _meeting_doors(level: Array, met: Array, door: Array, nearness: Array, starts: Array, row: Array) -> Array:
    """Move each point's level to that of the doors near it. ``met`` has each entry's level in the door, or its floor.

    Where two doors, or a door and the open air, are both close, a mean would be too steep or miss them both. So the
    level is then held within a cone round each, and the louder wins.
    """
    door, nearness = door[:, None], nearness[:, None]
    close, own = nearness**2 * door, level.take(row, axis=0)
    pull = np.maximum.reduceat(close, starts) / np.maximum(np.add.reduceat(close, starts), 1e-30)
    mean = level + pull * np.add.reduceat((met - own) * close, starts)
    # Far from its door a cone must hold nothing, so it widens to take in the mean.
    cone, towards_mean = (1 - nearness) * CONE_DB, (1 - nearness**2) * (mean.take(row, axis=0) - met)
    most = np.where(door, met + np.maximum(cone, towards_mean), np.inf)
    least = np.minimum(met + np.minimum(-cone, towards_mean), np.where(door, np.inf, own))
    return np.maximum(np.minimum(mean, np.minimum.reduceat(most, starts)), np.maximum.reduceat(least, starts))


def _strongest(sums: dict[tuple[int, Point], list[float]], enveloped: float) -> list[Way]:
    """A way keeps only its lead over the fifth, so it has faded out when the two swap."""
    ranked = sorted(sums.items(), key=lambda item: -item[1][0])
    fifth = ranked[MOST_ARRIVALS][1][0] if len(ranked) > MOST_ARRIVALS else 0.0
    shares = [min(terms[0], (terms[0] - fifth) / _LEAD) for _, terms in ranked[:MOST_ARRIVALS]]
    total, arrivals = max(sum(shares), fifth), []
    for ((portal, position), (strength, filled, x, y, z)), share in zip(ranked, shares, strict=False):
        if share > 0:
            spread = 1 - (1 - enveloped) * (1 - filled / strength) * hypot(x, y, z) / strength
            arrivals.append(Way(portal, position, toward((0, 0, 0), (x, y, z)), max(spread, 0.0), share / total))
    return arrivals
