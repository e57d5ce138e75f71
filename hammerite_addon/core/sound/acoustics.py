"""Listening to a level: the one class that the rest of Hammerite uses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array, sum_by
from ..geometry.points import as_points
from ..level.doors import moved_doors
from ..level.entities import Bands, Sound, Weather
from ..level.graph import Graph
from ..problems.diagnostics import Point
from ..steps import Steps, between
from .bake.baker import Baker
from .bake_file import BakeFile, bake_bytes
from .baked import TILE, Baked
from .bands import SILENCE_DB, decibels
from .heard import Heard, heard_sound, heard_weather
from .query.doors import barrier_gains
from .query.places import Blend, blend, locate
from .query.sounds import SoundField
from .query.weather import Way, WeatherField
from .reverb import ear_points, with_settings

WITHOUT_GRAPH_DB = -40.0
_POINTS_AT_ONCE, _SOUND_POINTS_AT_ONCE = 5000, 200
_SOUNDS_KEPT = 256


class Acoustics:
    """How one graph sounds, with its doors as they stand. It never changes, and bakes what a query needs when asked.

    To keep a window alive, run ``preparing`` first.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.baker = Baker(graph)
        self._baked: Baked = self.baker

    def with_bake(self, path: Path) -> Acoustics:
        """The same, answering from a saved bake."""
        other = Acoustics(self.graph)
        if self._has_air:
            other._baked = BakeFile(path, other.baker.digest)
        return other

    def updated(self, graph: Graph) -> Acoustics:
        """The acoustics of another graph. If only openness, weather or sounds differ, nothing is baked again."""
        if graph is self.graph:
            return self
        other = Acoustics(graph)
        if self.baker.serves(graph):
            if graph.entities.doors == self.graph.entities.doors:
                other = copy(self)
                vars(other).pop("draft", None)  # it has the old graph
            other.graph, other.baker, other._baked = graph, self.baker, self._baked
        return other

    @cached_property
    def draft(self) -> Acoustics:
        """The same from a rough bake, which is within a dB or so at most places, and ready about ten times as soon."""
        other = Acoustics(self.graph)
        other.baker = other._baked = self.baker.draft
        return other

    def with_openness(self, openness: Mapping[str, float]) -> Acoustics:
        """The same level with the named doors moved: 0 is shut and 1 is wide open."""
        entities = replace(self.graph.entities, doors=moved_doors(self.graph.entities.doors, openness))
        return self.updated(replace(self.graph, entities=entities))

    def baking(self) -> Steps[bytes]:
        """The whole bake, for an engine. A level with nothing to hear has none."""
        return (yield from bake_bytes(self.baker)) if self._has_air else b""

    def preparing(
        self, weather: bool = False, sounds: ArrayLike = (), reverb: ArrayLike = (), rooms: Sequence[int] = ()
    ) -> Steps[None]:
        """Bake what the weather needs, and sounds at these points, and the reverb at those and in these rooms."""
        weather, sounds, reverb = weather and self._has_weather, as_points(sounds), as_points(reverb)
        if not self._has_air or not (weather or len(sounds) or len(reverb) or rooms):
            return
        baker = self.baker
        yield from between(0, 0.1, baker.layout_steps())
        jobs: list[Steps[object]] = [baker.ways_steps()] if weather else []
        if len(sources := self._blend(sounds)[1].place):
            sides = sources[sources >= baker.places.probes]
            sources = np.concatenate([sources, baker.places.probes + (sides - baker.places.probes ^ 1)])
            jobs += [baker.couplings_steps(), *map(baker.pairs_steps, np.unique(sources // TILE).tolist())]
        ringing = self._blend(np.concatenate([reverb, *map(self._listeners_in, rooms)]))[1].place
        jobs += map(baker.reverb_steps, np.unique(ringing // TILE).tolist())
        yield from between(0.1, 1, _in_turn(jobs))

    def rooms_at(self, points: ArrayLike) -> list[int | None]:
        """The room that each of (n, 3) listeners is in, which is the nearest for one that is just inside solid."""
        return self._locate(as_points(points))[0]

    def weather_bands(self, points: ArrayLike) -> Array:
        """For (n, 3) points, (n, 3) dB relative to the volume of any weather."""
        rows = as_points(points)
        found = np.full((len(rows), 3), SILENCE_DB)
        for start in range(0, len(rows) if self._has_weather else 0, _POINTS_AT_ONCE):
            some = slice(start, start + _POINTS_AT_ONCE)
            found[some] = self._weather.listen(rows[some], locate(self._baked.cells, rows[some])[1])[0]
        return found

    def weather_at(self, point: ArrayLike, weather: Weather) -> Heard:
        return self.weather_along(np.reshape(point, (1, -1)), [weather])[0][0]

    def weather_along(self, points: ArrayLike, weathers: Sequence[Weather]) -> list[list[Heard]]:
        """For each weather, what is heard at each of (n, 3) points."""
        rows, found = as_points(points), [list[Heard]() for _ in weathers]
        for start in range(0, len(rows) if weathers else 0, _POINTS_AT_ONCE):
            some = rows[start : start + _POINTS_AT_ONCE]
            rooms, probes = self._locate(some)
            bands, exposure, ways = np.full((len(some), 3), SILENCE_DB), np.zeros(len(some)), [list[Way]()] * len(some)
            if self._has_weather:
                bands, near = self._weather.listen(some, probes)
                exposure[near.point] = self._baked.places.exposure.take(probes.take(near.point))
                ways = self._weather.arrivals(some, near, exposure, bands)
            for own, weather in zip(found, weathers, strict=True):
                own += map(
                    partial(heard_weather, weather), some.tolist(), rooms, bands.tolist(), exposure.tolist(), ways
                )
        return found

    def sound_at(self, point: ArrayLike, sound: Sound) -> Heard:
        return self.sound_along(np.reshape(point, (1, -1)), sound)[0]

    def sound_along(self, points: ArrayLike, sound: Sound) -> list[Heard]:
        """What is heard of a point sound at each of (n, 3) points."""
        rows, source, found = as_points(points), as_points([sound.position]).round(6), list[Heard]()
        x, y, z = source[0].tolist()
        sound, around = replace(sound, position=(x, y, z)), self._around((x, y, z))
        for start in range(0, len(rows), _SOUND_POINTS_AT_ONCE):
            some = rows[start : start + _SOUND_POINTS_AT_ONCE]
            rooms, near = self._blend(some)
            audible = len(near.place) and len(around.place)
            receptions = self._sounds.hear(some, near, source[0], around) if audible else [None] * len(some)
            for (x, y, z), room, reception in zip(some.tolist(), rooms, receptions, strict=True):
                found.append(heard_sound(sound, (x, y, z), room, reception, self._path))
        return found

    def reverb_at(self, points: ArrayLike) -> Array:
        """For (n, 3) points, (n, 3) seconds to fall by 60 dB. Zeros where nothing is heard."""
        rows = as_points(points)
        blended = self._blend(rows)[1]
        return sum_by(blended.point, self._reverb(blended.place) * blended.weight[:, None], len(rows))

    def room_reverb(self, room: int, points: Array | None = None) -> Bands:
        """The median over these points of the room with this id, or else over all where a listener may stand."""
        times = np.median(self.reverb_at(self._listeners_in(room) if points is None else points), axis=0)
        low, middle, high = (
            with_settings(self.graph, self.graph.room_rows(np.array([room])), times[None])[0].round(3).tolist()
        )
        return low, middle, high

    def _path(self, source: Point, listener: Point) -> tuple[Point, ...]:
        return self.baker.pathfinder.path(source, listener, -decibels(self._gains[:, 1]))

    def _listeners_in(self, room: int) -> Array:
        """Points where a listener may stand in the room with this id, or else its middle."""
        graph = self.baker.graph
        row = graph.room_rows(np.array([room]))[0]
        points = ear_points(graph, row)
        inside = np.array(self._locate(points)[0]) == room
        return points[inside] if inside.any() else graph.rooms.center[row, None]

    def _reverb(self, places: Array) -> Array:
        found = np.zeros((len(places), 3))
        for tile in np.unique(places // TILE).tolist():
            own = places // TILE == tile
            found[own] = self._baked.reverb(tile)[places[own] % TILE]
        return found

    def _locate(self, points: Array) -> tuple[list[int | None], Array]:
        if not self._has_air:
            return [room or None for room in self.graph.rooms_at(points).tolist()], np.full(len(points), -1)
        rooms, probes = locate(self._baked.cells, points)
        return [room or None for room in rooms.tolist()], probes

    def _blend(self, points: Array) -> tuple[list[int | None], Blend]:
        rooms, probes = self._locate(points)
        none = np.zeros(0, np.intp)
        return rooms, blend(self._baked.places, points, probes) if (probes >= 0).any() else Blend(
            none, none, none, none
        )

    @cached_property
    def _around(self) -> Callable[[Point], Blend]:
        """Most sounds stand still while the listener moves."""
        return lru_cache(_SOUNDS_KEPT)(lambda source: self._blend(np.array([source]))[1])

    @cached_property
    def _has_air(self) -> bool:
        return not self.graph.room_brushes.excluded.all()

    @cached_property
    def _has_weather(self) -> bool:
        return bool((self.graph.exposure * ~self.graph.room_brushes.excluded).any())

    @cached_property
    def _gains(self) -> Array:
        doors = sorted(self.graph.entities.doors, key=lambda door: door.name)
        settings = np.array([(door.openness, door.loss_db) for door in doors], float).reshape(-1, 2).round(6)
        return barrier_gains(self._baked.places, *settings.T)

    @cached_property
    def _weather(self) -> WeatherField:
        return WeatherField(self._baked, self._gains)

    @cached_property
    def _sounds(self) -> SoundField:
        return SoundField(self._baked, self._gains)


def _in_turn(jobs: Sequence[Steps[object]]) -> Steps[None]:
    """The first job does the work that all of them share."""
    for job, (start, end) in zip(jobs, pairwise([0, *np.linspace(0.8, 1, len(jobs)).tolist()]), strict=True):
        yield from between(start, end, job)


def weather_without_graph(weather: Weather, point: Point = (0.0, 0.0, 0.0)) -> Heard:
    """With no rooms to say where the listener is, weather is quiet everywhere."""
    return heard_weather(weather, point, None, (WITHOUT_GRAPH_DB,) * 3, 0.0, [])
