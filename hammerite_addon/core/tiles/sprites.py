"""Where tiles' images are drawn, and the colours of tiles that have none."""

import numpy as np

from ..arrays.indexing import Array
from .grid import Grid, Shape
from .tilemap import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120

_CORNERS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
"""Of an image, whose rows run down."""


def sprites(
    grid: Grid, cell_pixels: tuple[int, int], cells: Array, tiles: Array, boxes: Array, offsets: Array
) -> tuple[Array, Array]:
    """The four corners of each tile's image: in the map's space, and in pixels from the image's top left.

    ``boxes`` are (left, top, width, height) in the image. As in Tiled, an image larger than its cell keeps to the
    cell's bottom left corner.
    """

    def having(bit: int) -> Array:
        return (tiles & np.uint32(bit) != 0)[:, None]

    hexagonal = grid.shape == Shape.HEX
    swapped = having(FLIP_DIAGONAL) & (not hexagonal)
    sizes = np.where(swapped, boxes[:, :1:-1], boxes[:, 2:])
    reach = (_CORNERS - 0.5) * boxes[:, None, 2:]
    reach = np.where(swapped[..., None], reach[..., ::-1], reach)
    reach *= np.where(np.hstack([having(FLIP_X), having(FLIP_Y)]), -1, 1)[:, None]
    if hexagonal:
        angles = np.radians(60 * having(FLIP_DIAGONAL) + 120 * having(TURN_120))[..., None]
        reach = reach * np.cos(angles) + reach[..., ::-1] * (-1, 1) * np.sin(angles)
    middles = (sizes - cell_pixels) * (0.5, -0.5) + offsets
    pixel = np.divide(grid.cell_size, cell_pixels) * (1, -1)
    points = grid.centers(cells)[:, None] + (middles[:, None] + reach) * pixel
    return points, boxes[:, None, :2] + _CORNERS * boxes[:, None, 2:]


def hues(numbers: Array) -> Array:
    """A full colour for each number, far from those of the numbers near it."""
    angles = (numbers * 0.618034 + 0.55) % 1 * 6
    return (np.abs((angles[:, None] + (0, 4, 2)) % 6 - 3) - 1).clip(0, 1)
