"""The outlines of Tiled's objects, as complex numbers: pixels right, plus pixels down times i."""

from cmath import rect
from math import pi, radians

import numpy as np

from ...arrays.indexing import Array
from ...problems.errors import HammeriteError
from .documents import Document, children, is_true, number

_CORNERS = np.array([0, 1, 1 + 1j, 1j])
# Each quarter has both its ends, so that a capsule's straight sides lie between them.
_QUARTERS = np.array([rect(1, pi / 2 * (quarter + step / 16)) for quarter in range(4) for step in range(17)])
_QUARTER_SIGNS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]).repeat(17)
_FURTHEST_PIXEL = 1e12


def pair(item: Document, across: str, down: str) -> complex:
    found = complex(number(item, across, 0), number(item, down, 0))
    if max(abs(found.real), abs(found.imag)) > _FURTHEST_PIXEL:
        raise HammeriteError(f'"{across}" or "{down}" is far too large')
    return found


def stretched(points: Array, size: complex) -> Array:
    return points.real * size.real + 1j * points.imag * size.imag


def rectangle(size: complex) -> Array:
    return stretched(_CORNERS, size)


def turn_of(shape: Document) -> complex:
    """Multiplying by this turns an outline as the object is turned."""
    return rect(1, radians(number(shape, "rotation", 0)))


def outline(shape: Document) -> Array:
    """From the object's own position, and not yet turned. It is empty for a point, a line or text."""
    size = pair(shape, "width", "height")
    if "polygon" in shape:
        return np.array([pair(point, "x", "y") for point in children(shape, "polygon")], complex)
    if "polyline" in shape or "text" in shape or is_true(shape.get("point")) or not size.real * size.imag:
        return _CORNERS[:0]
    if is_true(shape.get("ellipse")):
        return stretched(_QUARTERS + (1 + 1j), size / 2)
    if is_true(shape.get("capsule")):
        radius = min(size.real, size.imag) / 2
        return size / 2 + _QUARTERS * radius + stretched(_QUARTER_SIGNS, size / 2 - radius * (1 + 1j))
    return rectangle(size)


def blocks_the_way(shape: Document) -> bool:
    """For a shape in a tile. Points and text only mark places, but a line there is a thin wall."""
    return "polyline" in shape or len(outline(shape)) > 0
