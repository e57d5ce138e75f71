"""How much sound common surfaces absorb and pass. The figures are those of Steam Audio's ``IPLMaterial``."""

from typing import NamedTuple


class Preset(NamedTuple):
    number: int
    """Saved in .blend files, so it never changes."""
    key: str
    label: str
    absorption: tuple[float, float, float]
    transmission: tuple[float, float, float]
    """The share of the power that comes through a wall of the nominal thickness, if the material is set to pass any."""


GENERIC = Preset(0, "GENERIC", "Generic", (0.10, 0.20, 0.30), (0.100, 0.050, 0.030))
PRESETS = (
    GENERIC,
    Preset(1, "BRICK", "Brick", (0.03, 0.04, 0.07), (0.015, 0.015, 0.015)),
    Preset(2, "CONCRETE", "Concrete", (0.05, 0.07, 0.08), (0.015, 0.002, 0.001)),
    Preset(3, "CERAMIC", "Ceramic", (0.01, 0.02, 0.02), (0.060, 0.044, 0.011)),
    Preset(4, "GRAVEL", "Gravel", (0.60, 0.70, 0.80), (0.031, 0.012, 0.008)),
    Preset(5, "CARPET", "Carpet", (0.24, 0.69, 0.73), (0.020, 0.005, 0.003)),
    Preset(6, "GLASS", "Glass", (0.06, 0.03, 0.02), (0.060, 0.044, 0.011)),
    Preset(7, "PLASTER", "Plaster", (0.12, 0.06, 0.04), (0.056, 0.056, 0.004)),
    Preset(8, "WOOD", "Wood", (0.11, 0.07, 0.06), (0.070, 0.014, 0.005)),
    Preset(9, "METAL", "Metal", (0.20, 0.07, 0.06), (0.200, 0.025, 0.010)),
    Preset(10, "ROCK", "Rock", (0.13, 0.20, 0.24), (0.015, 0.002, 0.001)),
)
CUSTOM = "CUSTOM"
"""The key of a material whose figures are its own."""
NOMINAL_THICKNESS = 0.1
"""The thickness in metres that a material's transmission is given for."""
THICKEST_WALL = 1.0
"""Nothing comes through more solid than this."""
