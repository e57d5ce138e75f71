"""What the ``listen`` command writes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.points import as_points
from ..level.graph import Graph
from .acoustics import Acoustics
from .columns import Columns
from .heard import Heard

_DIGITS = 6
_ARRIVAL_KEYS = ("portal", "position", "direction", "bands_db", "level_db", "spread")


def listen_entries(graph: Graph, points: ArrayLike) -> list[dict[str, Any]]:
    """One entry for each point, ready for JSON, in the graph's own axes."""
    rows, acoustics, entities = as_points(points), Acoustics(graph), graph.entities
    rooms, all_columns = acoustics.weather_columns(rows, entities.weather)
    entries: list[dict[str, Any]] = [{"room": room, "weather": [], "sounds": []} for room in rooms]
    for weather, columns in zip(entities.weather, all_columns, strict=True):
        for entry, record in zip(entries, _weather_records(weather.name, columns), strict=True):
            entry["weather"].append(record)
    for sound in entities.sounds:
        for entry, heard in zip(entries, acoustics.sound_along(rows, sound), strict=True):
            entry["sounds"].append(_sound_record(sound.name, heard))
    return entries


def _weather_records(name: str, columns: Columns) -> list[dict[str, Any]]:
    """Straight from the arrays, since there may be a great many points."""
    records = [_record(name, *numbers) for numbers in zip(*map(_rounded, columns.levels()), strict=True)]
    listeners, portals = columns.arrivals.listener.tolist(), columns.arrivals.portal.tolist()
    for row, portal, *numbers in zip(listeners, portals, *map(_rounded, columns.ways()), strict=True):
        records[row]["arrivals"].append(dict(zip(_ARRIVAL_KEYS, (portal or None, *numbers), strict=True)))
    return records


def _sound_record(name: str, heard: Heard) -> dict[str, Any]:
    record = _record(name, _rounded(heard.bands_db), _rounded(heard.level_db), _rounded(heard.all_round_db))
    record["arrivals"] = [
        {"portal": arrival.portal} | {key: _rounded(getattr(arrival, key)) for key in _ARRIVAL_KEYS[1:]}
        for arrival in heard.arrivals
    ]
    return record | {key: _rounded(getattr(heard, key)) for key in ("distance", "delay", "apparent_position", "path")}


def _record(name: str, bands: list[float], level: float, all_round: list[float]) -> dict[str, Any]:
    return {"name": name, "level_db": level, "bands_db": bands, "all_round_db": all_round, "arrivals": []}


def _rounded(numbers: ArrayLike | None) -> Any:
    return None if numbers is None else (np.asarray(numbers).round(_DIGITS) + 0.0).tolist()
