"""What a listener hears of one source. Levels are in dB and include the source's volume."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ..level.entities import Bands
from ..problems.diagnostics import Point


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
