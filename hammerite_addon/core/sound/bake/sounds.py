"""Point sounds: from each place to each other, from doors, and how long each place rings."""

import numpy as np

from ...arrays.indexing import Array, distinct, flags, sum_by
from ...arrays.table import join, take
from ...geometry import polygons as poly
from ...steps import Steps, between
from ..baked import (
    DB_STEP,
    EXTRA_STEPS,
    IN_SIGHT,
    LOUDEST_DB,
    NO_WAY,
    SILENT,
    THROUGH_WALL,
    TILE,
    Couplings,
    Pairs,
    first_of,
)
from ..bands import SIXTY_DB, SPEED_OF_SOUND, decibels
from .fields import Field
from .materials import Materials
from .routes import Corners, Router
from .tracer import Tracer
from .transport import Transport

AUDIBLE = 1e-7
"""Sound that is 70 dB under its level at one metre is left out."""
_FLOOR = AUDIBLE / 2
"""Sound and its routes are followed a little further than they are kept."""
_LEAST_IN_SIGHT = 0.01
"""A sound in plain view also lights the walls round its listener, which send back more than this share of it."""
_LITTLE = 0.6
_FLOOR_OF_A_DECAY = 0.003
"""Of the level at the source. A moment is a product of two levels, so it loses the square of this."""


def bake_pairs(router: Router, materials: Materials, walls: Transport, tile: int) -> Steps[Pairs]:
    sources = np.arange(tile * TILE, min((tile + 1) * TILE, len(walls.places.points)))
    sound = yield from between(0, 0.5, walls.levels(walls.struck(tile), _FLOOR))
    listeners, routes = yield from between(0.5, 1, _routes(router, walls, sources, sound))
    power, own = sound.at(listeners), np.s_[:, : len(sources)]
    via, extra = np.full(power.shape[1:], NO_WAY, np.int32), np.zeros(power.shape[1:], np.float32)
    via[own], extra[own] = routes.via, routes.extra
    direct = np.zeros_like(extra)
    direct[own] = routes.direct
    if materials.leaky:
        yield from _through_walls(router.tracer, materials, sources, listeners, power[0], via)
    silent = np.maximum(power.max(axis=0), direct) < AUDIBLE
    levels = ((LOUDEST_DB - decibels(power)) / DB_STEP).round().clip(0, SILENT).astype(np.uint8).transpose(1, 2, 0)
    levels[silent], via[silent], extra[via < 0] = SILENT, NO_WAY, 0
    kept = ~silent.all(axis=1)
    return Pairs(
        listeners[kept],
        levels[kept],
        via[kept],
        (np.sqrt(extra[kept]) * EXTRA_STEPS).round().clip(0, 255).astype(np.uint8),
    )


def _routes(router: Router, walls: Transport, sources: Array, sound: Field) -> Steps[tuple[Array, Corners]]:
    """The places that may hear these sources, and the routes to them."""
    probes, places, views = router.tracer.probes, walls.places, walls.survey.views
    # Where walls reflect little, the direct sound carries further than they do.
    seen = views.column[slice(*views.row.searchsorted([sources[0], sources[-1] + 1]))]
    near = flags(np.append(seen[seen < len(places.points)], sources), len(places.points))
    unechoing = sources[walls.returned[sources, 0] < _LITTLE]
    near[: places.probes] |= np.isin(probes.space, probes.space[probes.of_fragment[probes.fragment[unechoing]]])
    near[places.neighbour[near.repeat(np.diff(places.first))]] = True
    listeners = distinct(sound.rows, np.flatnonzero(near))
    power = sound.at(listeners)[:, :, : len(sources)].max(axis=0)
    hidden_to = np.sqrt(_LEAST_IN_SIGHT * (sources < places.probes) / np.maximum(power, _FLOOR))
    hidden_to[power < _FLOOR], hidden_to[near[listeners]] = np.inf, 0
    routes = router.routes(places.points[sources], sources, probes.fragment[sources], listeners, hidden_to)
    return listeners, (yield from routes)


def _through_walls(
    tracer: Tracer, materials: Materials, sources: Array, listeners: Array, power: Array, via: Array
) -> Steps[None]:
    """Mark the pairs whose sound seems to come straight through a wall, since a fair share of it does."""
    points = tracer.probes.places.points
    listener, source = np.nonzero((via[:, : len(sources)] != IN_SIGHT) & (power[:, : len(sources)] >= AUDIBLE))
    starts, ends = take(points, sources[source]), take(points, listeners[listener])
    piece = yield from tracer.blockers(tracer.probes.fragment[sources[source]], starts, ends)
    planes, offsets = take(tracer.plane, piece), ends - starts
    along = -poly.signed_distances(starts, planes) / np.maximum(poly.dot(offsets, planes[:, :3]), 1e-9)
    _, passed = materials.behind(piece, starts + offsets * along.clip(0, 1)[:, None])
    at_home = power[listeners.searchsorted(sources), np.arange(len(sources))]
    straight = passed[:, 0] * at_home[source] >= power[listener, source] / 4
    straight |= via[listener, source] == NO_WAY
    via[listener[straight], source[straight]] = THROUGH_WALL


def bake_couplings(router: Router, walls: Transport) -> Steps[Couplings]:
    places, none = walls.places, np.zeros(0, np.intp)
    sides = len(places.side_area)
    entries: list[tuple[Array, ...]] = [(none, none, np.zeros((0, 3)), np.zeros((0, 3)), none, np.zeros(0))]
    for start in range(0, sides, TILE):
        own, share = range(start, min(start + TILE, sides)), start / sides
        gain, seen = yield from between(share, share, walls.of_sides(own, _FLOOR))
        listeners, routes = yield from between(
            share, share, _routes(router, walls, places.probes + np.array(own), gain)
        )
        powers = gain.at(listeners), seen.at(listeners)
        listener, side = np.nonzero(powers[0].max(axis=0) >= 10 * AUDIBLE)
        found = [power[:, listener, side].T for power in powers]
        found += [column[listener, side] for column in (routes.via, routes.length)]
        entries.append((listeners[listener], start + side, *found))
    place, *columns = (join(column) for column in zip(*entries, strict=True))
    order = place.argsort(kind="stable")
    # The first reflection's power, and that of the later ones as if they all stayed near.
    views, survey = walls.survey.views, walls.survey
    views = views[(views.row < len(places.points)) & (views.column < places.probes)]
    first = 16 * np.pi * views.share**2 / survey.area[views.column, None] / survey.reflectance[views.column]
    echo = sum_by(views.row, first, len(places.points)) / np.maximum(1 - walls.returned[: len(places.points)], 0.01)
    return Couplings(echo, first_of(place[order], len(places.points)), *(column[order] for column in columns))


def bake_reverb(walls: Transport, tile: int) -> Steps[Array]:
    """(TILE, 3) seconds to fall by 60 dB, for a sound and a listener at the same place.

    If the response is h(t), this is from ∫t⁴h / 4∫t³h. That is the time constant of an even decay, and of an uneven
    one it weighs the part that T20 does. Each moment is the solution with the last one's stored sound as source.
    """
    stored = walls.struck(tile)
    for number in range(3):
        peaks = stored.power[0].max(axis=0, initial=0)
        source = Field(stored.rows, stored.power / np.where(peaks > 0, peaks, 1))
        sound = yield from between(number / 3, (number + 1) / 3, walls.reflected(source, _FLOOR_OF_A_DECAY))
        if number < 2:
            moment, stored = sound, Field(sound.rows, sound.power * walls.delays[:, sound.rows, None])
    # By reciprocity, a product of two solutions is the moment one past the sum of theirs.
    weights = stored.power * walls.survey.area[stored.rows, None]
    third, fourth = ((weights * each).sum(axis=1) for each in (moment.power, sound.at(stored.rows)))
    return (SIXTY_DB / SPEED_OF_SOUND * peaks * fourth / np.maximum(third, 1e-30)).T
