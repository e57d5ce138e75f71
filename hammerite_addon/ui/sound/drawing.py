"""Each arrival at its opening, and the path of each selected sound."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Context

from ...core.arrays.indexing import Array
from ...core.level.entities import Sound, Weather
from ...core.problems.diagnostics import Point
from ...core.sound.heard import Arrival, Heard
from ...scene.sound.listener import listener_of
from ..views.batches import Batch, draw_all, faces, in_level, lines
from ..views.labels import Labels
from ..views.memo import remembered
from .readout import Readout, decibels, is_audible

_WEATHER, _SOUND, _LISTENER, _EDGE = (0.55, 1.0, 0.85), (1.0, 0.9, 0.25), (1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 0.6)
_THINNEST, _THICKEST = 1.5, 5.0
_RANGE_DB = 20
_HEAD_METRES = 0.2
_ARROW_METRES = 2.0
"""Weather with a direction is a long way off, so only the end of its way is drawn."""


def draw_ways(context: Context, readout: Readout) -> None:
    with in_level(context):
        draw_all(_batches(readout, listener_of(context.scene) is not None))


def _weather_arrivals(readout: Readout) -> list[tuple[Arrival, Point]]:
    """Each with where to draw it. All weather without a direction comes the same ways, so the loudest stands for it."""
    found: dict[Point, Arrival] = {}
    weather = [(source, heard) for source, heard in readout.heard if isinstance(source, Weather)]
    for source, heard in sorted(weather, key=lambda pair: pair[1].level_db):
        for way in heard.arrivals:
            near = tuple(np.add(readout.position, np.multiply(way.direction, _ARROW_METRES)).tolist())
            if is_audible(source, way.level_db):
                found[near if any(source.direction) else way.position] = way
    return sorted(((way, place) for place, way in found.items()), key=lambda pair: -pair[0].level_db)


def _reached(readout: Readout) -> list[tuple[Sound, Heard]]:
    """The sounds that have a way to the listener."""
    return [(one, heard) for one, heard in readout.heard if isinstance(one, Sound) and heard.distance is not None]


@remembered(2)
def _batches(readout: Readout, with_rays: bool) -> list[Batch]:
    """A line to the eye itself would be seen end on, so the view gets none."""
    batches, portals, arrivals = [], readout.graph.portals, _weather_arrivals(readout)
    for way, place in arrivals:
        strength = max(1 + (way.level_db - arrivals[0][0].level_db) / _RANGE_DB, 0)
        opening = portals.links[np.flatnonzero(portals.id == way.portal)].values.polygon
        batches.append(faces(opening, (*_WEATHER, 0.1 + 0.25 * strength)))
        if with_rays:
            batches += _stroke([place, readout.position], _WEATHER, _THINNEST + (_THICKEST - _THINNEST) * strength)
    for _, heard in _reached(readout):
        batches += _stroke(heard.path, _SOUND, 3)
    return batches + (_head(readout.position) if with_rays else [])


def _head(center: Point) -> list[Batch]:
    """Three rings, since the floorplan covers the listener's own object."""
    angles = np.linspace(0, 2 * np.pi, 25)
    ring = _HEAD_METRES * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return [batch for axis in range(3) for batch in _stroke(center + np.roll(ring, axis, axis=1), _LISTENER, 1.5)]


def _stroke(points: Sequence[Point] | Array, colour: Point, width: float) -> list[Batch]:
    segments = np.stack([points[:-1], points[1:]], axis=1)
    return [lines(segments, _EDGE, width + 2), lines(segments, (*colour, 1), width)]


@remembered(2)
def level_labels(readout: Readout) -> Labels:
    """Each is on its opening: anywhere else it would be read as the level in the room there."""
    marks = [(place, way.level_db) for way, place in _weather_arrivals(readout)]
    marks += [(one.position, heard.level_db) for one, heard in _reached(readout)]
    return Labels([place for place, _ in marks], [decibels(level) for _, level in marks], (*_WEATHER, 1), plated=True)
