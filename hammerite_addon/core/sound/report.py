"""What the ``listen`` command writes."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from ..graph import Graph
from .acoustics import Acoustics, as_points
from .heard import Arrival, Heard

_DIGITS = 6


def listen_entries(graph: Graph, points: ArrayLike) -> list[dict[str, Any]]:
    """One entry for each point, ready for JSON, in the graph's own axes."""
    rows, acoustics, entities = as_points(points), Acoustics(graph), graph.entities
    entries: list[dict[str, Any]] = [
        {"room": room or None, "weather": [], "sounds": []} for room in graph.rooms_at(rows).tolist()
    ]
    for weather, all_heard in zip(entities.weather, acoustics.weather_along(rows, entities.weather), strict=True):
        for entry, heard in zip(entries, all_heard, strict=True):
            entry["weather"].append(_levels(weather.name, heard))
    for sound in entities.sounds:
        for entry, heard in zip(entries, acoustics.sound_along(rows, sound), strict=True):
            entry["sounds"].append(_levels(sound.name, heard) | _way(heard))
    return entries


def _levels(name: str, heard: Heard) -> dict[str, Any]:
    return {
        "name": name,
        "level_db": _rounded(heard.level_db),
        "bands_db": _all_rounded(heard.bands_db),
        "all_round_db": _all_rounded(heard.all_round_db),
        "arrivals": [_arrival(arrival) for arrival in heard.arrivals],
    }


def _arrival(arrival: Arrival) -> dict[str, Any]:
    return {
        "portal": arrival.portal,
        "position": _all_rounded(arrival.position),
        "level_db": _rounded(arrival.level_db),
        "bands_db": _all_rounded(arrival.bands_db),
        "direction": _all_rounded(arrival.direction),
        "spread": _rounded(arrival.spread),
    }


def _way(heard: Heard) -> dict[str, Any]:
    if heard.distance is None or heard.delay is None or heard.apparent_position is None:
        return {"distance": None, "delay": None, "apparent_position": None, "path": []}
    return {
        "distance": _rounded(heard.distance),
        "delay": _rounded(heard.delay),
        "apparent_position": _all_rounded(heard.apparent_position),
        "path": [_all_rounded(point) for point in heard.path],
    }


def _rounded(number: float) -> float:
    return round(number, _DIGITS) + 0.0


def _all_rounded(numbers: Iterable[float]) -> list[float]:
    return [_rounded(number) for number in numbers]
