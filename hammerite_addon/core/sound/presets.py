"""How much sound common surfaces absorb. The figures are Steam Audio's. This module must not import numpy."""

from typing import NamedTuple


class Preset(NamedTuple):
    number: int
    """Saved in .blend files, so it never changes."""
    key: str
    label: str
    absorption: tuple[float, float, float]


GENERIC = Preset(0, "GENERIC", "Generic", (0.10, 0.20, 0.30))
PRESETS = (
    GENERIC,
    Preset(1, "BRICK", "Brick", (0.03, 0.04, 0.07)),
    Preset(2, "CONCRETE", "Concrete", (0.05, 0.07, 0.08)),
    Preset(3, "CERAMIC", "Ceramic", (0.01, 0.02, 0.02)),
    Preset(4, "GRAVEL", "Gravel", (0.60, 0.70, 0.80)),
    Preset(5, "CARPET", "Carpet", (0.24, 0.69, 0.73)),
    Preset(6, "GLASS", "Glass", (0.06, 0.03, 0.02)),
    Preset(7, "PLASTER", "Plaster", (0.12, 0.06, 0.04)),
    Preset(8, "WOOD", "Wood", (0.11, 0.07, 0.06)),
    Preset(9, "METAL", "Metal", (0.20, 0.07, 0.06)),
    Preset(10, "ROCK", "Rock", (0.13, 0.20, 0.24)),
)
CUSTOM = "CUSTOM"
"""The key of a material whose figures are its own."""
