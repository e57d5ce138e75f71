"""Listening to a level: the one class that the rest of Hammerite uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array
from ..formats.graph.numbers import rounded
from ..geometry.points import as_points
from ..level.doors import door_places, door_portals, moved_doors
from ..level.entities import Sound, Weather
from ..level.graph import Graph
from ..problems.diagnostics import Point
from .arrivals import Arrivals
from .bands import SILENCE_DB, power_of
from .beams import BEAM_SLOPE, Beam
from .columns import Columns
from .doors import portal_losses
from .heard import Heard
from .layout import Layout
from .locator import Locator
from .point_sounds import SoundField
from .propagation import Propagation
from .snapping import snapped
from .spill import SLOPE, Neighborhoods
from .weather import WeatherField

WITHOUT_GRAPH_DB = -40.0
FAR_AWAY = 100.0
"""Weather with a direction is placed this many metres off."""
_PLACES_KEPT = 64
_LISTENERS_AT_ONCE = 1000


class _Prepared:
    """The work on a level's geometry and materials, done when first needed and shared by all states of its doors."""

    def __init__(self, graph: Graph) -> None:
        self._source = graph
        self._latest: Propagation | None = None
        self.beam = lru_cache(_PLACES_KEPT)(self._beam)
        self.neighborhoods = cache(lambda slope: Neighborhoods(self.layout, slope))

    @cached_property
    def graph(self) -> Graph:
        return snapped(self._source)

    @cached_property
    def cell_rooms(self) -> Array:
        """The id of each cell's room, and a last zero for solid."""
        return np.append(self.graph.rooms.id[self.graph.rooms.cells.owners], 0)

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.graph)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.graph)

    def propagation(self, losses: Array) -> Propagation:
        found = self._latest = self._latest.with_losses(losses) if self._latest else Propagation(self.layout, losses)
        return found  # Another thread may have replaced the latest by now.

    def _beam(self, position: Point, cell: int, door_portals: tuple[int, ...]) -> Beam:
        return Beam(self.layout, rounded(position), cell, np.array(door_portals, np.intp))

    def serves(self, graph: Graph) -> bool:
        own = self._source
        tables = own.brushes is graph.brushes and own.rooms is graph.rooms and own.portals is graph.portals
        return tables and own.materials == graph.materials and own.entities.surfaces == graph.entities.surfaces


class Acoustics:
    """How one graph sounds, with its doors as they stand. It never changes, and prepares itself when first asked."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._prepared = _Prepared(graph)
        self._sound_fields: dict[Point, SoundField] = {}

    def updated(self, graph: Graph) -> Acoustics:
        """The acoustics of another graph. If only doors, weather or sounds differ, nothing is prepared again."""
        if graph is self.graph:
            return self
        other = Acoustics(graph)
        if self._prepared.serves(graph):
            other._prepared = self._prepared
            if door_places(graph.entities.doors) == door_places(self.graph.entities.doors):
                other._door_portals = self._door_portals
            if np.array_equal(other._losses, self._losses) and other._doorways == self._doorways:
                kept = vars(self).keys() & {"_propagation", "_weather", "_sound_fields"}
                vars(other).update({name: vars(self)[name] for name in kept})
        return other

    def with_openness(self, openness: Mapping[str, float]) -> Acoustics:
        """The same level with the named doors moved: 0 is shut and 1 is wide open."""
        entities = replace(self.graph.entities, doors=moved_doors(self.graph.entities.doors, openness))
        return self.updated(replace(self.graph, entities=entities))

    def weather_bands(self, points: ArrayLike) -> Array:
        """For (n, 3) points, (n, 3) dB relative to the volume of any weather."""
        cells, columns = self._locate(points)
        if not self._weather_reaches(cells):
            return np.full((len(cells), 3), SILENCE_DB)
        return self._weather.bands(cells, columns)

    def weather_at(self, point: ArrayLike, weather: Weather) -> Heard:
        return self.weather_along(np.reshape(point, (1, -1)), [weather])[0][0]

    def weather_along(self, points: ArrayLike, weathers: Sequence[Weather]) -> list[list[Heard]]:
        """For each weather, what is heard at each of (n, 3) points."""
        rooms, columns = self.weather_columns(points, weathers)
        return [one.heard(rooms) for one in columns]

    def weather_columns(self, points: ArrayLike, weathers: Sequence[Weather]) -> tuple[list[int | None], list[Columns]]:
        """The room of each point, and for each weather the same as ``weather_along``, but in arrays."""
        cells, places = self._locate(points)
        if weathers and self._weather_reaches(cells):
            shared = self._weather.listen(cells, places)
        else:
            shared = Columns.all_round(np.full((len(cells), 3), SILENCE_DB))
        return self._rooms(cells), [_played(shared, places.T, weather) for weather in weathers]

    def sound_at(self, point: ArrayLike, sound: Sound) -> Heard:
        return self.sound_along(np.reshape(point, (1, -1)), sound)[0]

    def sound_along(self, points: ArrayLike, sound: Sound) -> list[Heard]:
        """What is heard of a point sound at each of (n, 3) points."""
        cells, columns = self._locate(points)
        rooms, floor = self._rooms(cells), SILENCE_DB + sound.volume
        found = [Heard(room, (floor,) * 3, floor, (floor,) * 3, ()) for room in rooms]
        rows = (cells >= 0).nonzero()[0]
        if len(rows) and (field := self._sound_field(sound.position)):
            for some in np.split(rows, range(_LISTENERS_AT_ONCE, len(rows), _LISTENERS_AT_ONCE)):
                heard = field.hear(cells[some], columns[:, some], [rooms[row] for row in some], sound.volume)
                for row, one in zip(some, heard, strict=True):
                    found[row] = one
        return found

    @cached_property
    def _door_portals(self) -> Array:
        """Rows of the snapped graph's portals."""
        ids = self.graph.portals.id
        return np.append(ids.argsort().argsort(), -1)[door_portals(self.graph)]

    @cached_property
    def _doorways(self) -> tuple[int, ...]:
        """Those rows, each once."""
        return tuple(sorted(set(self._door_portals.tolist()) - {-1}))

    @cached_property
    def _losses(self) -> Array:
        return portal_losses(self.graph.entities.doors, self._door_portals, len(self.graph.portals))

    @cached_property
    def _propagation(self) -> Propagation:
        return self._prepared.propagation(self._losses)

    @cached_property
    def _weather(self) -> WeatherField:
        return WeatherField(self._propagation, self._prepared.neighborhoods(SLOPE))

    def _weather_reaches(self, cells: Array) -> bool:
        """False if it is plain, with nothing prepared, that all of these cells are silent."""
        return bool((cells >= 0).any() and self._prepared.graph.exposure.any())

    def _sound_field(self, position: Point) -> SoundField | None:
        """None for a sound in solid or in an excluded room."""
        fields, graph = self._sound_fields, self._prepared.graph
        if (field := fields.get(position)) is None:
            cell = int(self._locate([position])[0][0])
            if cell < 0 or graph.room_brushes.excluded[graph.rooms.cells.owners[cell]]:
                return None
            for old in list(fields)[: 1 - _PLACES_KEPT]:
                fields.pop(old, None)
            beam = self._prepared.beam(position, cell, self._doorways)
            field = fields[position] = SoundField(self._propagation, self._prepared.neighborhoods(BEAM_SLOPE), beam)
        return field

    def _locate(self, points: ArrayLike) -> tuple[Array, Array]:
        """Each point's cell, and the points as (3, n)."""
        rows = as_points(points)
        return self._prepared.locator.cells_at(rows), np.ascontiguousarray(rows.T)

    def _rooms(self, cells: Array) -> list[int | None]:
        return [room or None for room in self._prepared.cell_rooms[cells].tolist()]


def weather_without_graph(weather: Weather, point: ArrayLike = (0.0, 0.0, 0.0)) -> Heard:
    """With no rooms to say where the listener is, weather is quiet everywhere."""
    return _played(
        Columns.all_round(np.full((1, 3), WITHOUT_GRAPH_DB)), as_points(np.reshape(point, (1, -1))), weather
    ).heard([None])[0]


def _played(columns: Columns, points: Array, weather: Weather) -> Columns:
    """At the weather's volume, and from its own side if it has one."""
    if any(weather.direction):
        toward = np.divide(weather.direction, -np.abs(weather.direction).max()) + 0.0
        toward = np.tile(toward / np.linalg.norm(toward), (len(points), 1))
        rows, bands = np.arange(len(points)), columns.bands_db
        arrivals = Arrivals(rows, 0 * rows, points + FAR_AWAY * toward, toward, 0.0 * rows, power_of(bands))
        columns = Columns(bands, np.full(bands.shape, SILENCE_DB), arrivals)
    return replace(columns, volume=weather.volume)
