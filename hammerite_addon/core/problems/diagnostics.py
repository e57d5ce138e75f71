"""A problem with a level, as users are told of it."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Diagnostic:
    severity: Literal["error", "warning"]
    code: str
    message: str
    objects: tuple[str, ...]
    position: Point
    brushes: tuple[int, ...] = ()
    """The keys of the objects that are brushes, in the same order."""
    remedy: Point | None = None
    """Moving the first brush's face at the position by this much makes it abut the second brush."""
    subject: str = ""
    """What it is about, where that is not an object: the name of an opening."""
    path: tuple[Point, ...] = ()
    """A line to draw with it: the way out of a leak."""
    search: str = ""
    """The search for rooms that it is about."""
