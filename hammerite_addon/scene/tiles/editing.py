"""Changing a tilemap's tiles, layers and tilesets."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Image, Object, PropertyGroup

from ...core.arrays.indexing import Array
from ...core.problems.blame import about
from ...core.problems.errors import HammeriteError
from ...core.tiles import numbers
from ...core.tiles.grid import Cell
from ...core.tiles.limits import MOST_TILES, check_size
from ...core.tiles.packing import pack_layer
from ...core.tiles.tilemap import next_first, sheet_tiles, tile_numbers
from .ownership import unshare_cell_mesh
from .storage import grid_of, layer_tiles, layers_of, listed_tiles

_PLAIN_TILES = 16


def layer_at(tilemap: Object, index: int | None = None) -> PropertyGroup:
    """A layer by its position, or by default the active one."""
    return tilemap.hammerite.tilemap.layers[_layer_index(tilemap, index)]


def _layer_index(tilemap: Object, index: int | None = None) -> int:
    settings = tilemap.hammerite.tilemap
    index = settings.active_layer if index is None else index
    if not 0 <= index < len(settings.layers):
        raise HammeriteError(
            f"{tilemap.name} has no layer {index}" if settings.layers else f"{tilemap.name} has no layers"
        )
    return index


def tile_at(tilemap: Object, cell: Cell, layer: int | None = None) -> int | None:
    grid = grid_of(tilemap)
    if not grid.contains(np.array(cell)):
        return None
    layers = layers_of(tilemap) if layer is None else [layer_tiles(layer_at(tilemap, layer).tiles, grid)]
    found = (int(tile_numbers(tiles[grid.index(np.array([cell]))])[0]) for tiles in reversed(layers))
    return next((number for number in found if number >= 0), None)


def paint(tilemap: Object, cells: Sequence[Cell] | Array, tile: int | None, layer: int | None = None) -> None:
    grid, target = grid_of(tilemap), layer_at(tilemap, layer)
    places = np.asarray(cells, np.int64).reshape(-1, 2)
    if tile is not None and not 0 <= tile < MOST_TILES:
        raise HammeriteError(f"{tilemap.name}: {tile} is not a tile number")
    if len(astray := places[~grid.contains(places)]):
        raise HammeriteError(f"{tilemap.name}: the cell {tuple(astray[0].tolist())} is off the map")
    tiles = layer_tiles(target.tiles, grid).copy()
    tiles[grid.index(places)] = 0 if tile is None else tile + 1
    target.tiles = pack_layer(tiles, grid.first)


def toggle_tile(tilemap: Object, setting: str, tile: int) -> None:
    """Add a tile to ``solid``, ``wall_tiles`` or ``door_tiles``, or take it out."""
    with about(tilemap.name):
        setattr(
            tilemap.hammerite.tilemap, setting, numbers.spell(numbers.toggled(listed_tiles(tilemap, setting), tile))
        )


def add_layer(tilemap: Object, name: str = "") -> None:
    settings = tilemap.hammerite.tilemap
    with about(tilemap.name):
        check_size(settings.size[0], settings.size[1], len(settings.layers) + 1)
    settings.layers.add().name = name or f"Layer {len(settings.layers) + 1}"
    settings.active_layer = len(settings.layers) - 1


def remove_layer(tilemap: Object) -> None:
    settings = tilemap.hammerite.tilemap
    settings.layers.remove(_layer_index(tilemap))
    settings.active_layer = min(settings.active_layer, len(settings.layers) - 1)
    unshare_cell_mesh(tilemap)
    tilemap.update_tag()


def move_layer(tilemap: Object, by: int) -> None:
    settings = tilemap.hammerite.tilemap
    place = min(max(_layer_index(tilemap) + by, 0), len(settings.layers) - 1)
    settings.layers.move(settings.active_layer, place)
    settings.active_layer = place


def add_tileset(
    tilemap: Object,
    name: str,
    image: Image | None = None,
    tile_size: tuple[int, int] = (32, 32),
    margin: int = 0,
    spacing: int = 0,
) -> None:
    """Add the tiles of a sheet, or plain coloured ones, at the next free multiple of 100."""
    settings = tilemap.hammerite.tilemap
    first = max((next_first(tileset.first, tileset.count) for tileset in settings.tilesets), default=0)
    count = _PLAIN_TILES
    if image:
        columns, rows = (
            sheet_tiles(pixels, tile, margin, spacing) for pixels, tile in zip(image.size[:], tile_size, strict=True)
        )
        count = columns * rows
    if not count:
        raise HammeriteError(f"{name}: the image holds no tile of {tile_size[0]} × {tile_size[1]} pixels")
    if first + count > MOST_TILES:
        raise HammeriteError(f"{name} takes {tilemap.name} over the limit of {MOST_TILES:,} tiles")
    if image and not any(tileset.image or tileset.pictures for tileset in settings.tilesets):
        settings.cell_pixels = tile_size
    tileset = settings.tilesets.add()
    tileset.name, tileset.first, tileset.count, tileset.image = name, first, count, image
    tileset.tile_size, tileset.margin, tileset.spacing = tile_size, margin, spacing
    settings.active_tileset = len(settings.tilesets) - 1


def remove_tileset(tilemap: Object) -> None:
    """Remove the active tileset. Its tiles stay on the map, as plain colours, and no tile changes its number."""
    settings = tilemap.hammerite.tilemap
    if settings.active_tileset >= len(settings.tilesets):
        raise HammeriteError(f"{tilemap.name} has no tileset to remove")
    settings.tilesets.remove(settings.active_tileset)
    settings.active_tileset = min(settings.active_tileset, len(settings.tilesets) - 1)


def add_readout(tilemap: Object, obj: Object | None) -> None:
    """Keep the id and area of the room that an object stands in where drivers can read them."""
    readouts = tilemap.hammerite.tilemap.readouts
    if all(readout.object != obj for readout in readouts):
        readouts.add().object = obj
