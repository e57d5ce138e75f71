"""Who a route is for."""

import math
from dataclasses import dataclass
from numbers import Real

from ..problems.errors import HammeriteError

LEVEL_ENOUGH = math.cos(math.radians(45.1))
"""A surface is a floor if its normal is at least this upright."""
CROWD = 4
"""This many polygons within an agent's grain are taken as one."""
SMALLEST = 0.01
LARGEST = 100.0


@dataclass(frozen=True)
class Agent:
    """An upright cylinder that walks on slopes of up to 45°. Lengths are metres; the defaults are a person's."""

    radius: float = 0.3
    height: float = 1.8
    step: float = 0.4
    """The highest step that it walks up or down, but never more than half its height."""
    climb: float = 1.0
    """The highest ledge that it climbs. ``math.inf`` gives it a ladder."""
    drop: float = 4.0
    """The furthest that it jumps down."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            low, high = (SMALLEST, LARGEST) if name in ("radius", "height") else (0, math.inf)
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise HammeriteError(f"An agent's {name} must be from {low:g} to {high:g} metres, not {value!r}")

    @property
    def stride(self) -> float:
        """The step that counts."""
        return min(self.step, self.height / 2)

    @property
    def foot(self) -> float:
        """It walks over any gap that is narrower than this: 24 cm, for a person."""
        return 0.8 * self.radius

    @property
    def grain(self) -> float:
        """The size of detail that it no longer tells apart, where there is much of it."""
        return min(self.radius, self.height / 2) / 2
