"""The weather's level at any point, and the ways that it comes from."""

from functools import cache
from math import dist, pi
from typing import NamedTuple

import numpy as np

from ...arrays.indexing import Array, run_heads
from ...problems.diagnostics import Point
from ..baked import Baked
from ..bands import SILENCE_DB, decibels
from .corners import corner_of, toward
from .doors import weather_at_places
from .places import Blend, blend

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
        # A listener in a door hears half of what strikes each side.
        sides, opposite = self._power[places.probes :], np.arange(2 * len(gains)) ^ 1
        passed, floor = gains.repeat(2, axis=0), places.side_floor[:, None]
        in_doors = np.maximum((sides + passed * sides[opposite]) / 2, np.maximum(floor, passed * floor[opposite]))
        self._levels = decibels(np.concatenate([self._power[: places.probes], in_doors]))
        self._floors = decibels(places.exposure)
        self._open = np.append(places.exposure >= 1, False)
        self._ways_of = cache(self._find_ways)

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
        among_probes = np.add.reduceat(weight, starts)
        level = np.add.reduceat(levels * weight[:, None], starts) / among_probes[:, None]
        floor, pull = self._floors.take(blend.place)[:, None], (close * ~door)[:, None]
        level = np.maximum(level, np.maximum.reduceat((1 - pull) * level.take(row, axis=0) + pull * floor, starts))
        if door.any():
            outdoors = np.maximum.reduceat(pull[:, 0] * (floor[:, 0] == 0), starts)
            weight = blend.weight * door * (1 - outdoors).take(row)
            rises = np.add.reduceat((levels - level.take(row, axis=0)) * weight[:, None], starts)
            level += rises / (among_probes + np.add.reduceat(weight, starts))[:, None]
        found[blend.point.take(starts)] = np.maximum(level, SILENCE_DB)
        return found

    def arrivals(self, point: Point, near: list[tuple[int, float]], exposure: float, level: float) -> list[Way]:
        """The strongest first. ``near`` holds each place and its nearness; ``level`` is the middle band's."""
        found: dict[tuple[int, Point], list[float]] = {}
        enveloped, directed = 0.0, max(10 ** (level / 10) - exposure, 1e-12)
        for place, nearness in near:
            # In a door, or in more exposed air, weather is heard all round. Arrivals widen on the way there.
            beyond = 1.0 if place >= self._places.probes else float(self._places.exposure[place])
            enveloped = max(enveloped, nearness**4 * min((beyond - exposure) / directed, 1))
            if beyond >= 1:
                continue
            for portal, position, area, inflow, via, extra in self._ways_of(place):
                corner = corner_of(self._places, via, point, position)
                filled = area / (area + pi * (dist(point, corner) + dist(corner, position) + extra) ** 2)
                strength = nearness / (2 - nearness) * inflow * filled
                sums = found.setdefault((portal, position), [0.0] * 5)
                for index, value in enumerate((1, filled, *toward(point, corner))):
                    sums[index] += strength * value
        # A way keeps only its lead over the fifth, so it has faded out when the two swap.
        ranked = sorted(found.items(), key=lambda item: -item[1][0])
        fifth = ranked[MOST_ARRIVALS][1][0] if len(ranked) > MOST_ARRIVALS else 0.0
        shares = [min(sums[0], (sums[0] - fifth) / _LEAD) for _, sums in ranked[:MOST_ARRIVALS]]
        total, arrivals = max(sum(shares), fifth), []
        for ((portal, position), (strength, filled, x, y, z)), share in zip(ranked, shares, strict=False):
            if share > 0:
                spread = 1 - (1 - enveloped) * (1 - filled / strength) * dist((x, y, z), (0, 0, 0)) / strength
                arrivals.append(Way(portal, position, toward((0, 0, 0), (x, y, z)), max(spread, 0.0), share / total))
        return arrivals

    def _find_ways(self, probe: int) -> list[tuple[int, Point, float, float, int, float]]:
        """The probe's ways by which more weather comes in than goes out."""
        ways, probes = self._baked.ways, self._places.probes
        own = slice(*ways.first[probe : probe + 2])
        way = ways.way[own]
        near, far = ways.near[way], ways.far[way]
        inflow = self._power[far, 1] - self._power[near, 1]
        inflow[near >= probes] *= self._gains[(near[near >= probes] - probes) // 2, 1]
        columns = ways.portal[way], ways.points[way], ways.area[way], inflow, ways.via[own], ways.extra[own]
        listed = zip(*(column[inflow > 0].tolist() for column in columns), strict=True)
        return [(portal, (x, y, z), area, net, via, extra) for portal, (x, y, z), area, net, via, extra in listed]
