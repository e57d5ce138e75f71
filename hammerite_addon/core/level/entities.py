"""What a level holds besides geometry. Changing any of it needs no carve."""

from dataclasses import dataclass

from ..problems.diagnostics import Point

Bands = tuple[float, float, float]
"""Below 800 Hz, 800 Hz to 8 kHz, and above."""


@dataclass(frozen=True)
class Door:
    name: str
    portal: str
    """The name of the opening that it fills. If empty, it fills the one that it stands in."""
    position: Point = (0.0, 0.0, 0.0)
    openness: float = 0.0
    loss_db: float = 20.0
    size: tuple[float, float] = (0.0, 0.0)
    """The width and height of its leaves together, or zeros for a marker."""


@dataclass(frozen=True)
class Weather:
    name: str
    sound_file: str = ""
    volume: float = 0.0
    autoplay: bool = True
    loop: bool = True
    direction: Point = (0.0, 0.0, 0.0)
    """The way that the sound travels, or zero to hear it from the ways out."""


@dataclass(frozen=True)
class Sound:
    name: str
    position: Point
    sound_file: str = ""
    volume: float = 0.0
    """In dB, at one metre in the open."""
    autoplay: bool = True
    loop: bool = True


@dataclass(frozen=True)
class Surface:
    """What a material does to sound."""

    material: str
    preset: str
    absorption: Bands
    transmission: Bands = (0.0, 0.0, 0.0)
    """The share of the power that a wall 10 cm thick lets through."""


@dataclass(frozen=True)
class Entities:
    doors: tuple[Door, ...] = ()
    weather: tuple[Weather, ...] = ()
    sounds: tuple[Sound, ...] = ()
    surfaces: tuple[Surface, ...] = ()
    """Materials that are not listed are generic."""
