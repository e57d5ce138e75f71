"""A tilemap object's settings as the core's plain data."""

from functools import lru_cache

import numpy as np
from bpy.types import Object

from ...core.arrays.indexing import Array
from ...core.problems.blame import about
from ...core.tiles import numbers, packing
from ...core.tiles.grid import Grid, Shape
from ...core.tiles.limits import check_size
from ...core.tiles.tilemap import Solid, solid_cells


def grid_of(tilemap: Object) -> Grid:
    settings = tilemap.hammerite.tilemap
    check_size(settings.size[0], settings.size[1], len(settings.layers))
    return Grid(
        size=settings.size[:],
        first=settings.first_cell[:],
        shape=Shape(settings.shape),
        stagger_columns=settings.stagger_axis == "X",
        stagger_even=settings.stagger_index == "EVEN",
        cell_size=settings.cell_size[:],
        hex_side=settings.hex_side,
    )


def store_grid(tilemap: Object, grid: Grid) -> None:
    settings = tilemap.hammerite.tilemap
    settings.size, settings.first_cell, settings.shape = grid.size, grid.first, grid.shape.value
    settings.stagger_axis = "X" if grid.stagger_columns else "Y"
    settings.stagger_index = "EVEN" if grid.stagger_even else "ODD"
    settings.cell_size, settings.hex_side = grid.cell_size, grid.hex_side


def layers_of(tilemap: Object) -> list[Array]:
    grid = grid_of(tilemap)
    return [layer_tiles(layer.tiles, grid) for layer in tilemap.hammerite.tilemap.layers]


def solid_in(tilemap: Object) -> Array:
    """Whether each cell holds a solid tile."""
    solids = [Solid(layer.solid) for layer in tilemap.hammerite.tilemap.layers]
    return solid_cells(grid_of(tilemap), zip(layers_of(tilemap), solids, strict=True), listed_tiles(tilemap, "solid"))


@lru_cache(maxsize=16)
def layer_tiles(packed: str, grid: Grid) -> Array:
    """A stored layer's cells over the grid, read-only. The cache goes by content, so undo cannot leave it stale."""
    tiles = grid.reframed(*packing.unpack_layer(packed)) if packed else grid.full(0, np.uint32)
    tiles.flags.writeable = False
    return tiles


def listed_tiles(tilemap: Object, setting: str) -> numbers.Spans:
    """The tiles in ``solid``, ``wall_tiles`` or ``door_tiles``."""
    settings = tilemap.hammerite.tilemap
    with about(settings.bl_rna.properties[setting].name):
        return numbers.parse(getattr(settings, setting))
