"""What a listener hears of one source. Levels are in dB and include the source's volume."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log10
from operator import add

from ..level.entities import Bands, Sound, Weather
from ..problems.diagnostics import Point
from .bands import SILENCE_DB, SPEED_OF_SOUND
from .query.corners import toward
from .query.sounds import Reception
from .query.weather import Way

FAR_AWAY = 100.0
"""Weather with a direction is placed this many metres off."""
_SILENCE = 10 ** (SILENCE_DB / 10)


@dataclass(frozen=True)
class Arrival:
    portal: int | None
    """The id of the opening that it comes in by, if any."""
    position: Point
    direction: Point
    """A unit vector from the listener to where it seems to be: the position, or the corner that hides it."""
    bands_db: Bands
    level_db: float
    spread: float
    """From 0, at one point, to 1, all round, as it is for a listener who stands in an opening."""


@dataclass(frozen=True)
class Heard:
    """The arrivals and the part that is heard all round add up, in power, to the bands."""

    room: int | None
    bands_db: Bands
    level_db: float
    all_round_db: Bands
    arrivals: tuple[Arrival, ...]
    """The loudest first."""
    distance: float | None = None
    """For a point sound that has a way to the listener, the length of that way."""
    delay: float | None = None
    """In seconds."""
    apparent_position: Point | None = None
    """That far from the listener, in the direction that the path arrives from."""
    trace: Callable[[], tuple[Point, ...]] = field(default=tuple, repr=False, compare=False)

    @cached_property
    def path(self) -> tuple[Point, ...]:
        """From a point sound to the listener, round solids. It is worked out when it is first asked for."""
        return self.trace()

    @property
    def reverberant_share(self) -> Bands:
        """Of a point sound's power in each band, the part that is reverb, from 0 to 1."""
        low, middle, high = (
            10 ** ((part - whole) / 10) for part, whole in zip(self.all_round_db, self.bands_db, strict=True)
        )
        return low, middle, high


def heard_weather(
    weather: Weather,
    point: Sequence[float],
    room: int | None,
    levels: Sequence[float],
    exposure: float,
    ways: list[Way],
) -> Heard:
    """``levels`` is relative to the volume. The listener's exposure is heard all round; the ways share the rest."""
    volume = weather.volume
    bands = levels[0] + volume, levels[1] + volume, levels[2] + volume
    level = _level(bands)
    if any(weather.direction):
        x, y, z = direction = toward(weather.direction, (0.0, 0.0, 0.0))
        position = point[0] + FAR_AWAY * x, point[1] + FAR_AWAY * y, point[2] + FAR_AWAY * z
        arrival = Arrival(None, position, direction, bands, level, 0.0)
        return Heard(room, bands, level, (SILENCE_DB + volume,) * 3, (arrival,))
    powers = [10 ** (band / 10) for band in levels]
    directed = [max(power - exposure, 0) for power in powers]
    if not ways or not any(directed):
        return Heard(room, bands, level, bands, ())
    arrivals = []
    for way in ways:
        own = _bands([power * way.share for power in directed], volume)
        arrivals.append(Arrival(way.portal or None, way.position, way.direction, own, _level(own), way.spread))
    shared = sum(way.share for way in ways)
    rest = [power - part * shared for power, part in zip(powers, directed, strict=True)]
    return Heard(room, bands, level, _bands(rest, volume), tuple(arrivals))


def heard_sound(
    sound: Sound,
    point: Point,
    room: int | None,
    reception: Reception | None,
    trace: Callable[[Point, Point], tuple[Point, ...]],
) -> Heard:
    if reception is None:
        floor = SILENCE_DB + sound.volume
        return Heard(room, (floor,) * 3, floor, (floor,) * 3, ())
    direct, reverberant = reception.direct, reception.reverberant
    bands, own, around = (_bands(power, sound.volume) for power in (map(add, direct, reverberant), direct, reverberant))
    length, direction, corner = reception.length, _point(reception.direction), _point(reception.corner)
    x, y, z = (start + length * step for start, step in zip(point, direction, strict=True))
    arrival = Arrival(reception.portal or None, corner, direction, own, _level(own), reception.spread)
    return Heard(
        room,
        bands,
        _level(bands),
        around,
        (arrival,),
        length,
        length / SPEED_OF_SOUND,
        (x, y, z),
        lambda: (sound.position, point) if reception.through_wall else trace(sound.position, point),
    )


def _point(numbers: Sequence[float]) -> Point:
    return numbers[0], numbers[1], numbers[2]


def _bands(powers: Iterable[float], volume: float) -> Bands:
    low, middle, high = (10 * log10(max(power, _SILENCE)) + volume for power in powers)
    return low, middle, high


def _level(bands: Bands) -> float:
    """``level_db`` for one listener, at a fraction of the cost."""
    top = max(bands)
    return top + 10 * log10(sum(10 ** ((band - top) / 10) for band in bands) / 3)
