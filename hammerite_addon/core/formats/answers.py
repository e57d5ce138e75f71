"""Reference answers: what the query gives at seeded points, for a port of it to be checked against."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..arrays.indexing import Array, sum_by
from ..geometry.polyhedra import corners
from ..io.numbers import directions, positions, rounded
from ..level.doors import hang_doors
from ..level.entities import Sound, Weather
from ..level.graph import Graph
from ..sound.acoustics import Acoustics
from ..sound.heard import Heard
from ..steps import Steps

POINTS = 1000
OPENNESS = (1.0, 0.5, 0.0)
_CLEAR = 0.003


def answers_steps(acoustics: Acoustics) -> Steps[dict[str, Any]]:
    """Each listener hears the weather and a source of its own at 0 dB, with all doors at each openness. Y is up."""
    graph, random = acoustics.graph, np.random.RandomState(0)  # this generator's numbers never change
    listeners, sources = _points(graph, random), _points(graph, random)
    # Half the sources are the nearest to their listeners, or most would be silent in a large level.
    near = slice(len(listeners) // 2)
    sources[near] = sources[[np.linalg.norm(sources - point, axis=1).argmin() for point in listeners[near]]]
    states = []
    for number, openness in enumerate(OPENNESS):
        state, sounds = acoustics.with_openness({door.name: openness for door in graph.entities.doors}), []
        for listener, (x, y, z) in zip(listeners, sources.tolist(), strict=True):
            sounds.append(_record(state.sound_at(listener, Sound("", (x, y, z)))))
            yield (number + len(sounds) / len(listeners)) / len(OPENNESS)
        weather = [_record(heard) for heard in state.weather_along(listeners, [Weather("")])[0]]
        states.append({"openness": openness, "weather": weather, "sounds": sounds})
    return {
        "listeners": positions(listeners, "Y").tolist(),
        "sources": positions(sources, "Y").tolist(),
        "rooms": [room or None for room in graph.rooms_at(listeners).tolist()],
        "reverb": rounded(acoustics.reverb_at(listeners), 3).tolist(),
        "states": states,
    }


def _points(graph: Graph, random: np.random.RandomState) -> Array:
    """In cells of rooms, small rooms as often as large ones. One in ten is nudged, maybe into solid."""
    if not len(graph.rooms):
        return np.zeros((0, 3))
    count = 2 * POINTS
    cells, rooms = graph.rooms.cells, random.randint(len(graph.rooms), size=count)
    rings = corners(graph.cells)[cells.starts[rooms] + random.randint(cells.counts[rooms])]
    weights = random.rand(len(rings.values), 1) ** 12
    points = sum_by(rings.owners, rings.values * weights, count) / sum_by(rings.owners, weights, count)
    points[::10] += random.uniform(-0.3, 0.3, points[::10].shape)
    # On a face, rounding would decide which side of a wall or a door a point is on.
    points, doors = rounded(points, 4), hang_doors(graph)
    across = np.einsum("dij,pdj->pdi", doors.axes, points[:, None] - doors.center)
    in_door = (np.abs(across) < np.column_stack([doors.size, np.full(len(doors), 2 * _CLEAR)]) / 2).all(axis=2)
    beside = [graph.rooms_at(points + step) for step in _CLEAR * np.vstack([np.eye(3), -np.eye(3)])]
    return points[(np.ptp(beside, axis=0) == 0) & ~in_door.any(axis=1)][:POINTS]


def _record(heard: Heard) -> dict[str, Any]:
    arrivals = [
        {
            "level_db": round(way.level_db, 2),
            "direction": rounded(directions(way.direction, "Y"), 3).tolist(),
            "spread": round(way.spread, 3),
        }
        for way in heard.arrivals
    ]
    return {"bands_db": rounded(heard.bands_db, 2).tolist(), "arrivals": arrivals}
