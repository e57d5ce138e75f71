"""Text in the viewport. All of it is for the ``POST_PIXEL`` stage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import blf
import numpy as np
from bpy.types import Context
from numpy.typing import ArrayLike

from ...core.arrays import Array
from ...scene.units import metres_per_unit

Colour = tuple[float, float, float, float]
Placed = tuple[float, float, str]

WHITE = (1.0, 1.0, 1.0, 1.0)
_MOST_SHOWN = 60
_MOST_TRIED = 300
_VIEWS_REMEMBERED = 8


@contextmanager
def font(context: Context, size: float = 11, colour: Colour = WHITE, outlined: bool = True) -> Iterator[None]:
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


def to_pixels(context: Context, points: Array) -> tuple[Array, Array]:
    """Where points in metres are in the region, and how far in front of the viewer, which is negative behind."""
    matrix = np.array(context.region_data.perspective_matrix)
    clip = points @ (matrix[:, :3].T / metres_per_unit(context.scene)) + matrix[:, 3]
    half = np.array([context.region.width, context.region.height]) / 2
    return (clip[:, :2] / np.maximum(clip[:, 3:], 1e-9) + 1) * half, clip[:, 3]


class Labels:
    """Texts centred on points in metres. Keep one for as long as they stay the same: it remembers its layout.

    However many there are, a few dozen show: the nearest, then the earliest, that do not cover each other.
    With ``widths``, in metres, a text shows only while it fits into its own.
    """

    def __init__(
        self,
        points: ArrayLike,
        texts: Sequence[str],
        colour: Colour = WHITE,
        size: float = 11,
        widths: Array | None = None,
        outlined: bool = True,
    ) -> None:
        self._points, self._texts, self._widths = np.reshape(points, (-1, 3)), texts, widths
        self._style = size, colour, outlined
        self._layouts: dict[object, list[Placed]] = {}

    def draw(self, context: Context) -> None:
        region, scale = context.region, context.preferences.system.ui_scale
        matrix = context.region_data.perspective_matrix.copy().freeze()
        view = matrix, region.width, region.height, scale, metres_per_unit(context.scene)
        with font(context, *self._style):
            if view not in self._layouts:
                if len(self._layouts) >= _VIEWS_REMEMBERED:
                    del self._layouts[next(iter(self._layouts))]
                self._layouts[view] = self._laid_out(context)
            for placed in self._layouts[view]:
                write(*placed)

    def _laid_out(self, context: Context) -> list[Placed]:
        region, height = context.region, self._style[0] * context.preferences.system.ui_scale
        pixels, distance = to_pixels(context, self._points)
        space = np.full(len(pixels), np.inf)
        if self._widths is not None:
            zoom = context.region_data.window_matrix[0][0] * region.width / 2 / metres_per_unit(context.scene)
            space = self._widths * zoom / np.maximum(distance, 1e-9)
        inside = ((pixels >= 0) & (pixels <= (region.width, region.height))).all(axis=1)
        rows = np.flatnonzero(inside & (distance > 0) & (space > 2 * height))
        placed: list[Placed] = []
        taken: set[tuple[int, int]] = set()
        for row in rows[distance[rows].argsort(kind="stable")[:_MOST_TRIED]].tolist():
            (x, y), text = pixels[row].tolist(), self._texts[row]
            width = blf.dimensions(0, text)[0]
            left, bottom = x - width / 2, y - 0.35 * height
            squares = {
                (column, line)
                for column in range(int(left // height), int((left + width) // height) + 1)
                for line in (int(bottom // height), int(bottom // height) + 1)
            }
            if width <= space[row] and taken.isdisjoint(squares):
                taken |= squares
                placed.append((left, bottom, text))
                if len(placed) == _MOST_SHOWN:
                    break
        return placed
