"""What Audition, Render Walk and the Listen panel ask of a level, with or without a graph."""

from collections.abc import Sequence

import numpy as np

from ...arrays.indexing import Array
from ...level.entities import Sound, Weather
from ..acoustics import Acoustics, weather_without_graph
from ..bands import NEAREST, SILENCE_DB, SPEED_OF_SOUND
from ..heard import Arrival, Heard

Source = Weather | Sound


def hear(acoustics: Acoustics | None, sources: Sequence[Source], points: Array) -> list[list[Heard]]:
    """For each source, what is heard at each of (n, 3) points. None stands for a level with no graph."""
    if acoustics is None:
        return [[_without_graph(source, point) for point in points] for source in sources]
    weather = iter(acoustics.weather_along(points, [source for source in sources if isinstance(source, Weather)]))
    return [next(weather) if isinstance(one, Weather) else acoustics.sound_along(points, one) for one in sources]


def _without_graph(source: Source, point: Array) -> Heard:
    """Nothing is known to stand in a point sound's way."""
    if isinstance(source, Weather):
        return weather_without_graph(source, tuple(point.tolist()))
    offset = np.array(source.position) - point
    distance = max(float(np.linalg.norm(offset)), NEAREST)
    level = source.volume - 20 * float(np.log10(distance))
    arrival = Arrival(None, source.position, tuple((offset / distance).tolist()), (level,) * 3, level, 0.0)
    all_round = (source.volume + SILENCE_DB,) * 3
    return Heard(None, arrival.bands_db, level, all_round, (arrival,), distance, distance / SPEED_OF_SOUND)


def reverb_at(acoustics: Acoustics | None, points: Array) -> Array:
    """(n, 3) seconds."""
    return acoustics.reverb_at(points) if acoustics else np.zeros((len(points), 3))
