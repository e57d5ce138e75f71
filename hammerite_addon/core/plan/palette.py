"""The overlays and their colours, which are sRGB from 0 to 1. The viewport and the SVG share them."""

from dataclasses import dataclass, replace

Rgb = tuple[float, float, float]
Rgba = tuple[float, float, float, float]

REACHES_SKY, NO_SKY = (1.0, 0.8, 0.3), (0.25, 0.42, 0.85)
INTERIOR, EXTERIOR, SEMI_EXTERIOR, EXCLUDED = (0.96, 0.55, 0.2), (0.25, 0.56, 0.95), (0.33, 0.76, 0.4), (0.5, 0.5, 0.5)
PASSAGE = (0.86, 0.62, 0.78)
UNPAINTED = (0.1, 0.11, 0.14)
WEATHER_RAMP: tuple[tuple[float, Rgb], ...] = (
    (0, (0.56, 0.85, 0.9)),
    (-5, (0.2, 0.64, 0.82)),
    (-10, (0.16, 0.42, 0.78)),
    (-20, (0.33, 0.24, 0.64)),
    (-35, (0.3, 0.12, 0.36)),
    (-60, (0.09, 0.06, 0.14)),
)
"""Levels in dB below the weather's volume, loudest first."""

PAPER = (0.13, 0.14, 0.16)
WARNING, ERROR = (1.0, 0.32, 0.2), (1.0, 0.08, 0.12)
SKY_CHAIN = (1.0, 0.96, 0.6)
OPENING_NAME = (1.0, 0.72, 0.92)


@dataclass(frozen=True)
class Pen:
    label: str
    """In the legend."""
    colour: Rgba
    width: float
    """In pixels."""


PENS = {
    "seams": Pen("Cell boundary", (0.05, 0.05, 0.08, 0.75), 1.2),
    "steps": Pen("Step or ledge", (0.05, 0.05, 0.08, 0.6), 1.0),
    "hatches": Pen("Opening in the floor", (1.0, 0.2, 0.72, 1), 1.5),
    "removed": Pen("Removed wall", (0.42, 0.42, 0.47, 0.7), 6),
    "walls": Pen("Wall", (0.97, 0.97, 0.97, 1), 2),
    "sky": Pen("Sky", (0.45, 0.9, 1.0, 1), 2.5),
    "openings": Pen("Opening", (1.0, 0.2, 0.72, 1), 3.5),
}
"""For each kind of line in a section, from the bottom of the drawing up."""
DOOR = Pen("Door", (0.55, 0.3, 0.1, 1), 7)


@dataclass(frozen=True)
class Overlay:
    number: int
    """Saved in files, so it never changes."""
    label: str
    description: str
    legend: tuple[tuple[str, Rgb], ...] = ()


OVERLAYS = {
    "ROOMS": Overlay(1, "Rooms", "Give each room a colour of its own", (("Passage", PASSAGE),)),
    "CELLS": Overlay(2, "Cells", "Give each convex piece of a room a colour of its own"),
    "LIGHTING": Overlay(
        3,
        "Interior / exterior",
        "Show which rooms daylight reaches, directly or through openings",
        (("Reaches the sky", REACHES_SKY), ("Does not reach it", NO_SKY)),
    ),
    "ACOUSTICS": Overlay(
        4,
        "Acoustics",
        "Show each room's zone type, which decides how weather is heard there",
        (("Interior", INTERIOR), ("Exterior", EXTERIOR), ("Semi-exterior", SEMI_EXTERIOR), ("Excluded", EXCLUDED)),
    ),
    "WEATHER": Overlay(
        5,
        "Weather",
        "Show how loud the weather is at each point of the slice",
        tuple((f"{level:g} dB".replace("-", "−"), colour) for level, colour in WEATHER_RAMP),
    ),
}


def pens_of(overlay: str) -> dict[str, Pen]:
    pens = {kind: pen for kind, pen in PENS.items() if kind != "seams" or overlay == "CELLS"}
    if overlay == "WEATHER":  # where many brushes make one space, broad lines would hide the colours
        pens["openings"] = replace(pens["openings"], width=1.5)
    return pens
