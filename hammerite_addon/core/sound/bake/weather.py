"""The weather at each place, and the ways that it comes in by."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups, flags, group_rows, run_heads, sum_by
from ...arrays.table import Ragged, join, take
from ...geometry import polygons as poly
from ...level.graph import Graph
from ...steps import Steps, between
from ..baked import NO_WAY, TILE, Places, Sky, Ways, first_of
from ..bands import AIR
from ..query.doors import weather_at_places
from .fields import Field
from .lines import LineSurvey
from .positions import central
from .routes import Router
from .tracer import Tracer
from .transport import transport

_FLOOR = 1e-13
_FLOOR_OF_A_DOOR = 1e-9
_SHUT = 0.01
_SHALLOW = 1.01
_WAYS_KEPT = 6
"""For each probe, with all doors open and again with all shut."""


def bake_sky(survey: LineSurvey, places: Places) -> Steps[Sky]:
    count, sides = len(places.points), len(places.side_area)
    walls = yield from between(0, 0.6, transport(survey, places, survey.views.sheltered))
    struck, everywhere = Field(np.arange(places.probes), survey.sky[count:].T[:, :, None]), np.arange(count)
    levels = yield from between(0.6, 0.7, walls.levels(struck, _FLOOR))
    power = np.where(places.exposure[:, None] < 1, survey.sky[:count] + levels.at(everywhere)[:, :, 0].T, 1)
    # Weather enters from open air, and through walls and doors.
    views = survey.views
    enters = (places.exposure > 0) | flags(views.row[(views.row < count) & (views.column >= count)], count)
    entries = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros((0, 3)))]
    for start in range(0, sides, TILE):
        own, share = range(start, min(start + TILE, sides)), 0.7 + 0.3 * start / sides
        heard, _ = yield from between(share, share, walls.of_sides(own, _FLOOR_OF_A_DOOR))
        at_door = everywhere[:, None] == places.probes + np.array(own)
        gains = _fading(places, heard.at(everywhere).transpose(1, 2, 0), at_door | enters[:, None])
        place, side = np.nonzero(gains.max(axis=2) > _FLOOR_OF_A_DOOR)
        entries.append((place, start + side, gains[place, side]))
    place, side, gain = (join(column) for column in zip(*entries, strict=True))
    order = place.argsort(kind="stable")
    power = _fading(places, power[:, None], enters[:, None])[:, 0]
    return Sky(power, first_of(place[order], count), side[order], gain[order])


def _fading(places: Places, power: Array, enters: Array) -> Array:
    """Lower (places, sources, 3) powers until none rises on the way in from the flagged places.

    The wall that faces a window is a little louder than the middle of the room, but walking in must be a fade.
    """
    links, sources = Ragged(places.neighbour, np.diff(places.first)), power.shape[1]
    place, source = np.nonzero(enters & (power[:, :, 0] > 0))
    found, beside = np.zeros(power.shape), True
    found[places.probes :], found[place, source] = power[places.probes :], power[place, source]
    while len(place):
        row, link = links.expand(place)
        row, onward = row[links.values[link] < places.probes], links.values[link][links.values[link] < places.probes]
        apart = poly.norm(take(places.points, onward) - take(places.points, place[row]))
        offered = np.inf if beside else found[place[row], source[row]] * np.exp(-AIR * apart[:, None])
        offered = np.minimum(offered, power[onward, source[row]])
        better = (offered > found[onward, source[row]]).any(axis=1)
        place, source, beside = onward[better], source[row[better]], False
        np.maximum.at(found, (place, source), offered[better])
        place, source = np.divmod(np.unique(place * sources + source), sources)
    return found


def bake_ways(graph: Graph, router: Router, survey: LineSurvey, sky: Sky) -> Steps[Ways]:
    tracer = router.tracer
    probes, places = tracer.probes, tracer.probes.places
    barriers = len(places.side_area) // 2
    opened, power = (weather_at_places(places, sky, np.full((barriers, 3), passed))[:, 1] for passed in (1, _SHUT))
    portal, points, area, near, far, fragment = (
        join(column) for column in zip(_openings(graph, tracer, opened), _leaks(tracer, survey), strict=True)
    )
    shut = np.where(near >= places.probes, _SHUT, 1)
    inflows = [area * (opened[far] - opened[near]), area * shut * (power[far] - power[near])]
    # A way that lets weather out may let it in once a door has moved.
    doubt = area * opened[far] * 1e-3 * bool(barriers)
    inflows[0] = np.maximum(inflows[0], doubt)
    start = probes.of_fragment[fragment]
    # A window through a wall is one way, not two: a space that shallow has none of its own.
    space, volumes = probes.space[start], sum_by(probes.space, probes.volume, 0)
    deep = volumes > sum_by(space, area, len(volumes)) / 2 * _SHALLOW
    used = np.flatnonzero((np.maximum(*inflows) > 0) & (places.exposure[start] < 1) & deep[space])
    used = used[np.lexsort((start[used], probes.space[start[used]]))]

    members = Ragged.grouped(np.arange(places.probes), probes.space, 0)
    entries: list[tuple[Array, ...]] = [(np.zeros(0, np.intp),) * 3 + (np.zeros(0),) * 2]
    for first in range(0, len(used), TILE):
        ways = used[first : first + TILE]
        listeners = np.sort(members[np.unique(probes.space[start[ways]])].values)
        within = np.where(probes.space[listeners, None] == probes.space[start[ways]], 0, np.inf)
        steps = router.routes(points[ways], start[ways], fragment[ways], listeners, within)
        routes = yield from between(first / len(used), first / len(used), steps)
        listener, way = np.nonzero(routes.via != NO_WAY)
        found = (column[listener, way] for column in (routes.via, routes.extra, routes.length))
        entries.append((listeners[listener], first + way, *found))
    probe, way, via, extra, length = (join(column) for column in zip(*entries, strict=True))
    kept = np.zeros(len(probe), bool)
    for inflow in inflows:
        order = np.lexsort((-inflow[used[way]] / (length**2 + area[used[way]]), probe))
        rank = np.arange(len(order)) - np.maximum.accumulate(run_heads(probe[order]) * np.arange(len(order)))
        kept[order[rank < _WAYS_KEPT]] = True
    kept = np.flatnonzero(kept)[probe[kept].argsort(kind="stable")]
    starts = first_of(probe[kept], places.probes)
    return Ways(
        portal[used], points[used], area[used], near[used], far[used], starts, way[kept], via[kept], extra[kept]
    )


def _openings(graph: Graph, tracer: Tracer, power: Array) -> tuple[Array, ...]:
    """Each opening between two spaces, and each door, from both sides. The loudest probe stands for each side."""
    probes, gates = tracer.probes, tracer.probes.air.gates
    piece = np.flatnonzero(tracer.border >= 0)
    gate = (piece - len(probes.air.walls)) % max(len(gates), 1)
    near = probes.of_fragment[tracer.fragment[piece]]
    far = probes.of_fragment[gates.cells[gate].sum(axis=1) - tracer.fragment[piece]]
    kept = (probes.space[near] != probes.space[far]) | (tracer.side[piece] >= 0)
    piece, portal, near, far = piece[kept], gates.portal[gate[kept]], near[kept], far[kept]
    side, opening = tracer.side[piece], np.append(graph.portal_openings, -1)[portal]
    way = group_rows(probes.space[near], probes.space[far], side, np.where(opening >= 0, opening, -2 - portal))[0]
    polygons = tracer.polygon[piece]
    areas, edges = poly.areas(polygons), poly.edge_planes(polygons, tracer.plane[piece, :3])
    points, best = central(way, np.arange(len(piece)), areas, poly.centroids(polygons), edges, 0)
    door = side[best] >= 0
    return (
        np.append(graph.portals.id, 0)[portal[best]],
        points,
        sum_by(way, areas, len(best)),
        np.where(door, probes.places.probes + side[best], near[best_of_groups(way, power[near])]),
        np.where(door, probes.places.probes + (side[best] ^ 1), far[best_of_groups(way, power[far])]),
        tracer.fragment[piece[best]],
    )


def _leaks(tracer: Tracer, survey: LineSurvey) -> tuple[Array, ...]:
    """Each wall that passes sound from one space into another, as an opening that would pass as much."""
    probes, leaks = tracer.probes, survey.leaks
    front, back = leaks[:, :2].T.astype(np.intp)
    near, far = (probes.of_fragment[tracer.fragment[piece]] for piece in (front, back))
    facing = (take(tracer.plane, front)[:, :3] * 0.9).round().T
    way = group_rows(probes.space[near], probes.space[far], *facing)[0]
    area = sum_by(way, leaks[:, 2], 0)
    middles = sum_by(way, leaks[:, 3:] * leaks[:, 2:3], len(area)) / np.maximum(area, 1e-30)[:, None]
    best = best_of_groups(way, -poly.norm(leaks[:, 3:] - take(middles, way)))
    return np.zeros(len(best), np.intp), leaks[best, 3:], area, near[best], far[best], tracer.fragment[front[best]]
