"""Lengths that are typed during a gesture."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bpy.types import Event, Scene

from ...core.problems.limits import FURTHEST_COORDINATE
from ...scene.units import metres_per_unit
from ..views.sidebar import measure

_MOST = 2
_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)) *(\D*)")
_UNITS: dict[str, tuple[float, *tuple[str, ...]]] = {
    "MILLIMETERS": (0.001, "mm"),
    "CENTIMETERS": (0.01, "cm"),
    "METERS": (1.0, "m"),
    "KILOMETERS": (1000.0, "km"),
    "INCHES": (0.0254, "in", '"'),
    "FEET": (0.3048, "ft", "'"),
}
"""By Blender's names: the metres in each, and its symbols."""


@dataclass
class TypedLengths:
    texts: list[str] = field(default_factory=lambda: [""] * _MOST)
    active: int = 0

    def take(self, event: Event, count: int) -> bool:
        """Return whether a key that was pressed is for one of this many lengths. Units may follow a number."""
        text, letter = self.texts[self.active], event.unicode
        if count and event.type == "TAB":
            self.active = (self.active + 1) % count
        elif text and event.type == "BACK_SPACE":
            self.texts[self.active] = text[:-1]
        elif count and letter and letter.isprintable() and (text or letter in "0123456789.,-"):
            self.texts[self.active] += letter.replace(",", ".")
        else:
            return False
        return True

    def metres(self, scene: Scene) -> tuple[float | None, ...]:
        """None where nothing is typed, or not yet a length."""
        return tuple(_parsed(scene, text) if text else None for text in self.texts)

    def shown(self, scene: Scene, lengths: Sequence[tuple[str, float]]) -> str:
        """With the one that keys go to in brackets, once any has been pressed."""
        parts = [measure(scene, abs(metres)) for _, metres in lengths]
        if self.active < len(parts) and (self.active or any(self.texts)):
            parts[self.active] = f"[{self.texts[self.active] or parts[self.active]}]"
        return "".join(label + part for (label, _), part in zip(lengths, parts, strict=True))


def _parsed(scene: Scene, text: str) -> float | None:
    """As in Blender's fields, a bare number is in the scene's unit. Its own parser prints errors for half a word."""
    if (match := _LENGTH.fullmatch(text)) is None:
        return None
    units = scene.unit_settings
    bare = _UNITS.get(units.length_unit, _UNITS["FEET" if units.system == "IMPERIAL" else "METERS"])[0]
    named = {symbol: metres for metres, *symbols in _UNITS.values() for symbol in symbols}
    unit = named.get(match[2]) if match[2] else metres_per_unit(scene) if units.system == "NONE" else bare
    return float(match[1]) * unit if unit and abs(float(match[1]) * unit) < FURTHEST_COORDINATE else None
