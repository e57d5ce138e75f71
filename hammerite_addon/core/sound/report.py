"""What the ``listen`` command writes."""

from typing import Any

from numpy.typing import ArrayLike

from ..geometry.points import as_points
from ..io.json_text import without_garbage_collection
from ..level.graph import Graph
from .acoustics import Acoustics
from .heard import Heard

_DIGITS = 6
_ARRIVAL_KEYS = ("portal", "position", "direction", "bands_db", "level_db", "spread")
_WEATHER_KEYS = ("level_db", "bands_db", "all_round_db")
_SOUND_KEYS = (*_WEATHER_KEYS, "distance", "delay", "apparent_position", "path")


def listen_entries(graph: Graph, points: ArrayLike) -> list[dict[str, Any]]:
    """One entry for each point, ready for JSON, in the graph's own axes."""
    rows, acoustics, entities = as_points(points), Acoustics(graph), graph.entities
    with without_garbage_collection():
        entries: list[dict[str, Any]] = [
            {"room": room, "weather": [], "sounds": []} for room in acoustics.rooms_at(rows)
        ]
        for weather, heard in zip(entities.weather, acoustics.weather_along(rows, entities.weather), strict=True):
            for entry, one in zip(entries, heard, strict=True):
                entry["weather"].append(_record(weather.name, one, _WEATHER_KEYS))
        for sound in entities.sounds:
            for entry, one in zip(entries, acoustics.sound_along(rows, sound), strict=True):
                entry["sounds"].append(_record(sound.name, one, _SOUND_KEYS))
    return entries


def _record(name: str, heard: Heard, keys: tuple[str, ...]) -> dict[str, Any]:
    arrivals = [{key: _rounded(getattr(arrival, key)) for key in _ARRIVAL_KEYS} for arrival in heard.arrivals]
    return {"name": name, **{key: _rounded(getattr(heard, key)) for key in keys}, "arrivals": arrivals}


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, _DIGITS) + 0.0
    return list(map(_rounded, value)) if isinstance(value, tuple) else value
