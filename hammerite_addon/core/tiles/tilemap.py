"""A tilemap as plain data, and which of its cells are walls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..arrays.indexing import Array
from .bands import Kind
from .grid import Grid
from .numbers import Spans

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
"""The top bits of a layer's cell, as in Tiled. On a hex map the diagonal flip is a turn by 60°."""
TILE_BITS = TURN_120 - 1
"""The rest: the tile's number plus one, or 0 for no tile."""


class Solid(StrEnum):
    """Which of a layer's tiles are solid."""

    MARKED = "MARKED"
    ALL = "ALL"
    NONE = "NONE"


@dataclass(frozen=True)
class Picture:
    """The image of one tile in a collection of images."""

    path: str
    box: tuple[int, int, int, int] = (0, 0, 0, 0)
    """Left, top, width and height in pixels. A size of zero takes the whole image."""


@dataclass(frozen=True)
class Tileset:
    name: str
    first: int
    """The number of its first tile."""
    count: int
    tile_size: tuple[int, int] = (32, 32)
    image: str = ""
    """The path of the sheet that holds all its tiles, if it has one."""
    margin: int = 0
    spacing: int = 0
    offset: tuple[int, int] = (0, 0)
    """How many pixels right and down its tiles are drawn."""
    transparent: str = ""
    """A colour of the sheet that is not drawn, as ``rrggbb``."""
    pictures: dict[int, Picture] = field(default_factory=dict)
    """By position in the tileset."""


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    tiles: Array
    """Unsigned 32-bit cells over the grid."""
    visible: bool = True
    opacity: float = 1.0
    solid: Solid = Solid.MARKED


@dataclass(frozen=True, eq=False)
class Tilemap:
    grid: Grid
    layers: tuple[Layer, ...]
    """From the bottom up."""
    tilesets: tuple[Tileset, ...] = ()
    solid: Spans = ()
    cell_pixels: tuple[int, int] = (32, 32)
    """How many pixels of a tile's image span one cell."""


def next_first(first: int, count: int) -> int:
    """Where the tileset after this one starts: the next free multiple of 100."""
    return -(-(first + max(count, 1)) // 100) * 100


def sheet_tiles(pixels: int, tile: int, margin: int, spacing: int) -> int:
    """How many tiles fit across or down a sheet."""
    return max(pixels - margin + spacing, 0) // (tile + spacing)


def tile_numbers(tiles: Array) -> Array:
    """The number of the tile in each cell, or -1."""
    return (tiles & TILE_BITS).astype(np.int32) - 1


def listed(spans: Spans, tiles: Array) -> Array:
    """Whether each of a layer's cells holds one of the listed tiles."""
    table = np.zeros(max((span.stop for span in spans), default=0) + 2, bool)
    for span in spans:
        table[span.start + 1 : span.stop + 1] = True
    return table.take(tiles & TILE_BITS, mode="clip")


def cells_holding(grid: Grid, layers: Iterable[Array], spans: Spans) -> Array:
    """Whether each cell has one of the listed tiles on any layer."""
    found = grid.full(False, bool)
    for tiles in layers:
        found |= listed(spans, tiles)
    return found


def solid_cells(grid: Grid, layers: Iterable[tuple[Array, Solid]], marked: Spans) -> Array:
    found = grid.full(False, bool)
    for tiles, solid in layers:
        if solid != Solid.NONE:
            found |= tiles != 0 if solid == Solid.ALL else listed(marked, tiles)
    return found


def classify(
    grid: Grid, layers: Sequence[Array], walls: Spans, empty_is_outside: bool, covered: Array | None = None
) -> Array:
    """The ``Kind`` of each cell. Those that are covered, by a solid tile or a collider, are walls too."""
    wall = cells_holding(grid, layers, walls)
    if covered is not None:
        wall |= covered
    kinds = wall * np.uint8(Kind.WALL)
    if empty_is_outside:
        empty = ~wall
        for tiles in layers:
            empty &= tiles == 0
        kinds[empty] = Kind.OUTSIDE
    return kinds
