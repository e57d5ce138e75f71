"""From what a listener hears to the gain of each band in each ear. Audition and Render Walk both go by these."""

from collections.abc import Sequence

import numpy as np

from ...arrays.indexing import Array, sum_by
from ...level.entities import Sound, Weather
from ..acoustics import Acoustics, weather_without_graph
from ..bands import SILENCE_DB, power_of
from ..beams import NEAREST
from ..heard import Arrival, Heard

Source = Weather | Sound
_WIDEST_PAN = 0.9
"""The far ear always hears a little."""


def hear(acoustics: Acoustics | None, sources: Sequence[Source], points: Array) -> list[list[Heard]]:
    """For each source, what is heard at each of (n, 3) points. None stands for a level with no graph."""
    if acoustics is None:
        return [[_without_graph(source, point) for point in points] for source in sources]
    weather = iter(acoustics.weather_along(points, [source for source in sources if isinstance(source, Weather)]))
    return [next(weather) if isinstance(one, Weather) else acoustics.sound_along(points, one) for one in sources]


def _without_graph(source: Source, point: Array) -> Heard:
    """Nothing is known to stand in a point sound's way."""
    if isinstance(source, Weather):
        return weather_without_graph(source, point)
    offset = np.array(source.position) - point
    distance = max(float(np.linalg.norm(offset)), NEAREST)
    level = source.volume - 20 * float(np.log10(distance))
    arrival = Arrival(None, source.position, tuple((offset / distance).tolist()), (level,) * 3, level, 0.0)
    return Heard(None, arrival.bands_db, level, (source.volume + SILENCE_DB,) * 3, (arrival,))


def ear_gains(heard: Sequence[Heard], rights: Array) -> Array:
    """(n, 3 bands, 2 ears) amplitudes, given each listener's unit vector to the right.

    Arrivals add in power, so nothing jumps when one replaces another. A sound heard all round at 0 dB has gains of 1.
    """
    owner = np.repeat(np.arange(len(heard)), [len(one.arrivals) for one in heard])
    arrivals = [(*way.bands_db, *way.direction, way.spread) for one in heard for way in one.arrivals]
    bands, directions, spread = np.split(np.reshape(arrivals, (-1, 7)), [3, 6], axis=1)
    pan = _WIDEST_PAN * (1 - spread) * (directions * rights[owner]).sum(axis=1, keepdims=True)
    all_round = power_of(np.array([one.all_round_db for one in heard]))
    ears = [all_round + sum_by(owner, power_of(bands) * (1 + side * pan), len(heard)) for side in (-1, 1)]
    return np.sqrt(np.stack(ears, axis=2))
