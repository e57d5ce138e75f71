"""The Python API: load an exported graph and ask it questions, with numpy alone.

Points and directions, given and returned, are metres in the level's own axes: see ``Level.up``.
"""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .core.formats.graph.reading import read_graph
from .core.formats.graph.writing import opening_records, room_records
from .core.geometry.points import as_points
from .core.io.axes import Up, from_axes, matrix_to_axes, to_axes
from .core.level.daylight import daylight
from .core.level.diff import Change, changes
from .core.level.entities import Bands, Door, Sound, Weather
from .core.level.graph import Graph
from .core.navigation.agent import Agent
from .core.navigation.navigator import Navigator
from .core.navigation.route import Route
from .core.problems.diagnostics import Diagnostic, Point
from .core.problems.errors import HammeriteError
from .core.sound.acoustics import Acoustics
from .core.sound.heard import Arrival, Heard
from .core.steps import finish
from .core.tiles.summary import TilemapSummary

__all__ = [
    "Agent",
    "Arrival",
    "Change",
    "Diagnostic",
    "Door",
    "HammeriteError",
    "Heard",
    "Level",
    "Link",
    "Portal",
    "Room",
    "Route",
    "Sound",
    "TilemapSummary",
    "Weather",
    "load",
]

_Record = TypeVar("_Record")


class _OnDemand:
    """A field that is given a function, and reads as its result."""

    def __set_name__(self, kind: type, name: str) -> None:
        self._name = name

    def __set__(self, record: object, value: object) -> None:
        vars(record)[self._name] = value

    def __get__(self, record: object, kind: type) -> Any:
        value = self if record is None else vars(record)[self._name]
        if callable(value):
            value = vars(record)[self._name] = value()
        return value


@dataclass(frozen=True)
class Room:
    id: int
    brush: str
    volume: float
    center: Point
    """A point well inside."""
    priority: int
    reaches_sky: bool
    open_to_sky: bool
    zone: Literal["interior", "exterior", "semi_exterior"]
    exposure: float
    excluded: bool
    passage: bool
    reverb: Bands = field(default=cast(Bands, _OnDemand()), repr=False, compare=False)
    """Seconds to fall by 60 dB. It is baked when it is first read."""

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a copy holds the times, not the level that would bake them."""
        return {**vars(self), "reverb": self.reverb}


@dataclass(frozen=True)
class Link:
    """The largest clear rectangle in an aperture."""

    kind: Literal["wall", "floor"]
    center: Point
    width: float
    height: float
    sill: float


@dataclass(frozen=True)
class Portal:
    """An overlap has none of the fields from ``area`` on."""

    id: int
    kind: Literal["aperture", "overlap"]
    rooms: tuple[int, int]
    name: str | None
    center: Point
    area: float | None
    normal: Point | None
    """From the first room into the second."""
    outline: tuple[tuple[Point, ...], ...] | None
    link: Link | None


def load(path: str | PathLike[str], up: Up | None = None, bake: str | PathLike[str] | None = None) -> Level:
    """Read an exported graph. The level keeps the file's axes unless ``up`` asks for others.

    ``bake`` is a file with what ``Level.bake`` gave. Sound is then looked up in it, and never baked.
    """
    if up not in (None, "Y", "Z"):
        raise HammeriteError(f'up must be "Y" or "Z", not {up!r}')
    loaded = read_graph(Path(path))
    level = Level(loaded.graph, up or loaded.up, loaded.tilemaps)
    if bake is not None:
        level._acoustics = level._shared.acoustics = level._acoustics.with_bake(Path(bake))
    return level


class Level:
    """A level with its doors as they stand. It never changes. Each kind of query is prepared at its first use."""

    def __init__(self, graph: Graph, up: Up = "Z", tilemaps: tuple[TilemapSummary, ...] = ()) -> None:
        self.up = up
        """``"Y"`` for glTF's axes, ``"Z"`` for Blender's."""
        self._shared = _Shared(graph, up, tilemaps)
        self._acoustics = self._shared.acoustics
        self._moved_doors: dict[str, float] = {}

    @property
    def graph(self) -> Graph:
        """The tables underneath, always in Blender's axes. Their layout may change between releases."""
        return self._acoustics.graph

    @property
    def rooms(self) -> Mapping[int, Room]:
        return self._shared.rooms

    @property
    def portals(self) -> Mapping[int, Portal]:
        return self._shared.portals

    @property
    def tilemaps(self) -> tuple[TilemapSummary, ...]:
        return self._shared.tilemaps

    @property
    def doors(self) -> tuple[Door, ...]:
        return tuple(replace(door, position=self._out(door.position)) for door in self.graph.entities.doors)

    @property
    def weather(self) -> tuple[Weather, ...]:
        return tuple(replace(one, direction=self._out(one.direction)) for one in self.graph.entities.weather)

    @property
    def sounds(self) -> tuple[Sound, ...]:
        return tuple(replace(sound, position=self._out(sound.position)) for sound in self.graph.entities.sounds)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(replace(one, position=self._out(one.position)) for one in self.graph.diagnostics)

    def opening(self, name: str) -> Portal:
        """The aperture with this name."""
        rows = np.flatnonzero(self.graph.portals.name == name)
        if not name or not len(rows):
            raise HammeriteError(f'No opening is named "{name}"')
        return self.portals[int(self.graph.portals.id[rows[0]])]

    def room_at(self, point: ArrayLike) -> Room | None:
        """None in solid. Shared space belongs to the bigger room. Its ``reverb`` is that of this part of it."""
        row = self._one(point)
        room = self.rooms.get(int(self._shared.graph.rooms_at(row)[0]))
        return room and replace(room, reverb=cast(Bands, partial(self._shared.acoustics.room_reverb, room.id, row)))

    def rooms_at(self, points: ArrayLike) -> NDArray[np.int64]:
        """For each of (n, 3) points, its room's id, or 0 in solid."""
        return self._shared.graph.rooms_at(self._many(points))

    def weather_at(self, point: ArrayLike) -> dict[str, Heard]:
        """What is heard of each weather entity, by name."""
        weathers = self.graph.entities.weather
        heard = self._acoustics.weather_along(self._one(point), weathers)
        return {weather.name: self._heard(one) for weather, (one,) in zip(weathers, heard, strict=True)}

    def weather_bands(self, points: ArrayLike) -> NDArray[np.float64]:
        """For (n, 3) points, (n, 3) dB by band, relative to any weather's volume."""
        return self._acoustics.weather_bands(self._many(points))

    def sound_at(self, point: ArrayLike, sound: str | Sound) -> Heard:
        """What is heard of one of the level's sounds, by name, or of a ``Sound`` placed anywhere."""
        if isinstance(sound, Sound):
            source = replace(sound, position=tuple(self._one(sound.position)[0].tolist()))
        elif found := [one for one in self.graph.entities.sounds if one.name == sound]:
            source = found[0]
        else:
            raise HammeriteError(f'There is no sound named "{sound}"')
        return self._heard(self._acoustics.sound_at(self._one(point), source))

    def reverb_at(self, point: ArrayLike) -> Bands:
        """Seconds for a sound at the point to fall by 60 dB there. Zeros where nothing is heard."""
        low, middle, high = self._acoustics.reverb_at(self._one(point))[0].tolist()
        return low, middle, high

    def bake(self) -> bytes:
        """All of the level's sound, for an engine or for ``load``. It is the same however the doors stand."""
        return finish(self._acoustics.baking())

    def daylight(self, points: ArrayLike, direction: ArrayLike) -> NDArray[np.bool_]:
        """Whether light that travels along the direction reaches each of (n, 3) points."""
        return daylight(self._shared.graph, self._many(points), self._one(direction)[0])

    def route(self, start: ArrayLike, end: ArrayLike, agent: Agent | None = None) -> Route | None:
        """A way on foot from the floor under one point to the floor under another, or None. The default is a person."""
        navigator = self._shared.navigator
        found = navigator.route(self._one(start)[0], self._one(end)[0], agent or Agent(), self._moved_doors)
        return found and replace(found, waypoints=tuple(map(self._out, found.waypoints)))

    def with_doors(self, openness: Mapping[str, float]) -> Level:
        """The same level with the named doors moved, from 0 (shut) to 1. It shares all that has been prepared."""
        if wrong := [name for name, value in openness.items() if not 0 <= value <= 1]:
            raise HammeriteError(f'The openness of "{wrong[0]}" must be from 0 to 1')
        other = copy(self)
        other._acoustics = self._acoustics.with_openness(openness)
        other._moved_doors = {**self._moved_doors, **openness}
        return other

    def changes_since(self, older: Level) -> list[Change]:
        return changes(older.graph, self.graph)

    def _many(self, points: ArrayLike) -> NDArray[np.float64]:
        return from_axes(as_points(points), self.up)

    def _one(self, point: Any) -> NDArray[np.float64]:
        return self._many([point])

    def _out(self, vector: Point) -> Point:
        return tuple(to_axes(vector, self.up).tolist())

    def _heard(self, heard: Heard) -> Heard:
        if self.up == "Z":
            return heard
        return replace(
            heard,
            arrivals=tuple(
                replace(arrival, position=self._out(arrival.position), direction=self._out(arrival.direction))
                for arrival in heard.arrivals
            ),
            apparent_position=heard.apparent_position and self._out(heard.apparent_position),
            trace=lambda: tuple(map(self._out, heard.path)),
        )


class _Shared:
    """What is the same however the doors stand."""

    def __init__(self, graph: Graph, up: Up, tilemaps: tuple[TilemapSummary, ...]) -> None:
        self.graph, self.up, self.acoustics = graph, up, Acoustics(graph)
        self.tilemaps = tuple(replace(one, matrix=matrix_to_axes(one.matrix, up).tolist()) for one in tilemaps)

    @cached_property
    def rooms(self) -> dict[int, Room]:
        return {
            record["id"]: _typed(Room, record | {"reverb": partial(self.acoustics.room_reverb, record["id"])})
            for record in room_records(self.graph, self.up)
        }

    @cached_property
    def portals(self) -> dict[int, Portal]:
        return {
            record["id"]: _typed(Portal, record | {"link": record.get("link") and _typed(Link, record["link"])})
            for record in opening_records(self.graph, self.up)["portals"]
        }

    @cached_property
    def navigator(self) -> Navigator:
        return Navigator(self.graph)


def _typed(kind: type[_Record], record: dict[str, Any]) -> _Record:
    return kind(*[_frozen(record.get(name)) for name in kind.__annotations__])


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
