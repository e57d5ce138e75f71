"""Text in the viewport. All of it is for the ``POST_PIXEL`` stage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import blf
import numpy as np
from bpy.types import Context
from numpy.typing import ArrayLike

from ...core.arrays.indexing import Array
from ...core.plan.palette import Rgba
from .card import clear_width
from .memo import remembered
from .shaders import Rectangle, draw_plates
from .sight import Sight, sight_of

WHITE = (1.0, 1.0, 1.0, 1.0)
_MOST_SHOWN = 40
_MOST_TRIED = 150
_SQUARE = 10
"""Labels keep apart by claiming squares of this many pixels."""
_PLATE_MARGIN = 0.45
"""As a share of the height of the text."""


@contextmanager
def font(context: Context, size: float = 11, colour: Rgba = WHITE, outlined: bool = True) -> Iterator[None]:
    blf.size(0, size * context.preferences.system.ui_scale)
    blf.color(0, *colour)
    if outlined:
        blf.enable(0, blf.SHADOW)
        blf.shadow(0, 6, 0, 0, 0, 0.8)
        blf.shadow_offset(0, 0, 0)
    try:
        yield
    finally:
        blf.disable(0, blf.SHADOW)


def write(x: float, y: float, text: str) -> None:
    blf.position(0, round(x), round(y), 0)
    blf.draw(0, text)


def draw_tip(context: Context, rows: Sequence[str], x: float, y: float, colour: Rgba = WHITE) -> None:
    """Lines on a plate, below the mouse and to its right, as far as there is room."""
    pitch = 18 * context.preferences.system.ui_scale
    with font(context, 12, colour, outlined=False):
        across, down = max(blf.dimensions(0, row)[0] for row in rows) / 2, len(rows) * pitch / 2
        left = min(x + 1.3 * pitch, clear_width(context) - 2 * across - pitch / 2)
        draw_plates([(left + across, y - pitch - down, across + pitch / 3, down + pitch / 8)])
        for number, row in enumerate(rows):
            write(left, y - (number + 1.72) * pitch, row)


@dataclass(frozen=True, eq=False)
class Labels:
    """Texts centred on points in metres. Keep one for as long as they stay the same: its layout is remembered.

    However many there are, a few dozen show: the nearest, then the earliest, that do not cover each other.
    """

    points: ArrayLike
    texts: Sequence[str] | Array
    colour: Rgba = WHITE
    size: float = 11
    widths: Array | None = None
    """In metres. A text shows only while it fits into its own."""
    plated: bool = False
    """Each is on a dark plate, and steps aside if its place is taken."""


class _Layout(NamedTuple):
    texts: list[tuple[float, float, str]]
    plates: list[Rectangle]


def draw_labels(context: Context, *groups: Labels) -> None:
    """Earlier groups get the first choice of places."""
    for group, layout in zip(groups, _layouts(groups, sight_of(context)), strict=True):
        draw_plates(layout.plates)
        with font(context, group.size, group.colour, outlined=not group.plated):
            for text in layout.texts:
                write(*text)


@remembered(16)
def _layouts(groups: tuple[Labels, ...], sight: Sight) -> list[_Layout]:
    taken: set[tuple[int, int]] = set()
    return [_layout(group, sight, taken) for group in groups]


def _layout(labels: Labels, sight: Sight, taken: set[tuple[int, int]]) -> _Layout:
    layout, height, square = _Layout([], []), labels.size * sight.ui_scale, _SQUARE * sight.ui_scale
    margin, steps = (_PLATE_MARGIN * height, (0, 2.2, -2.2)) if labels.plated else (0, (0,))
    blf.size(0, height)
    for text, (x, middle), space in _candidates(labels, sight):
        width = blf.dimensions(0, text)[0]
        for step in steps if width <= space else ():
            y, reach, rise = middle + step * height, width / 2 + margin, 0.35 * height + margin
            columns = range(int((x - reach) // square), int((x + reach) // square) + 1)
            squares = set(product(columns, range(int((y - rise) // square), int((y + rise) // square) + 1)))
            if taken.isdisjoint(squares):
                taken |= squares
                layout.texts.append((x - width / 2, y - 0.35 * height, text))
                if labels.plated:
                    layout.plates.append((x, y, reach, rise))
                break
        if len(layout.texts) == _MOST_SHOWN:
            break
    return layout


def _candidates(labels: Labels, sight: Sight) -> Iterator[tuple[str, list[float], float]]:
    """Texts in the view, the nearest first, each with its pixel and the width that it may have."""
    pixels, distance = sight.project(np.reshape(labels.points, (-1, 3)))
    space = np.full(len(pixels), np.inf)
    if labels.widths is not None:
        space = labels.widths * sight.zoom / np.maximum(distance, 1e-9)
    inside = ((pixels >= 0) & (pixels <= sight.size)).all(axis=1)
    rows = np.flatnonzero(inside & (distance > 0) & (space > 2 * labels.size * sight.ui_scale))
    rows = rows[distance[rows].argsort(kind="stable")[:_MOST_TRIED]]
    return zip([labels.texts[row] for row in rows.tolist()], pixels[rows].tolist(), space[rows].tolist(), strict=True)
