"""What the ``listen`` command writes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array
from ..arrays.records import cut_up, records
from ..geometry.points import as_points
from ..io.garbage import without_garbage_collection
from ..io.numbers import rounded
from ..level.graph import Graph
from .acoustics import Acoustics
from .heard import Arrival, Heard

_ARRIVAL_KEYS = ("position", "direction", "bands_db", "level_db", "spread")
_LEVEL_KEYS = ("level_db", "bands_db", "all_round_db")
_PATH_KEYS = ("distance", "delay", "apparent_position", "path")


def listen_entries(graph: Graph, points: ArrayLike) -> list[dict[str, Any]]:
    """One entry for each point, ready for JSON, in the graph's own axes."""
    rows, acoustics, entities = as_points(points), Acoustics(graph), graph.entities
    with without_garbage_collection():
        entries: list[dict[str, Any]] = [
            {"room": room, "weather": [], "sounds": []} for room in acoustics.rooms_at(rows)
        ]
        for weather, heard in zip(entities.weather, acoustics.weather_along(rows, entities.weather), strict=True):
            for entry, record in zip(entries, _records(weather.name, heard), strict=True):
                entry["weather"].append(record)
        for sound in entities.sounds:
            heard = acoustics.sound_along(rows, sound)
            for entry, record, one in zip(entries, _records(sound.name, heard), heard, strict=True):
                way = {
                    key: None if (value := getattr(one, key)) is None else rounded(value).tolist() for key in _PATH_KEYS
                }
                entry["sounds"].append(record | way)
    return entries


def _records(name: str, heard: list[Heard]) -> list[dict[str, Any]]:
    ways = [arrival for one in heard for arrival in one.arrivals]
    arrivals = records(portal=[way.portal for way in ways], **_columns(ways, _ARRIVAL_KEYS))
    counts = np.array([len(one.arrivals) for one in heard], np.intp)
    return records(name=[name] * len(heard), **_columns(heard, _LEVEL_KEYS), arrivals=cut_up(arrivals, counts))


def _columns(items: Sequence[Heard | Arrival], keys: tuple[str, ...]) -> dict[str, Array]:
    return {key: rounded([getattr(item, key) for item in items]) for key in keys}
