"""Making tilemap objects: blank, or from a Tiled map."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Context, Object

from ...core.tiles import numbers
from ...core.tiles.grid import Grid
from ...core.tiles.limits import check_size
from ...core.tiles.packing import pack_layer
from ...core.tiles.tiled.maps import TiledMap, read_tiled
from ...core.tiles.tilemap import Tileset
from ..images import load_image
from ..objects import collection_for
from ..units import metres_per_unit
from .editing import add_layer, add_tileset
from .ownership import new_cell_mesh
from .rooms import refresh
from .storage import store_grid

FLOOR_TILE, WALL_TILE, DOOR_TILE = 0, 1, 2
"""What the first tiles of a blank map are for."""


def add_tilemap(context: Context, grid: Grid, name: str = "Tilemap") -> Object:
    """A blank map at the 3D cursor, with one layer and plain tiles for floors, walls and doors."""
    check_size(*grid.size)
    tilemap = _new_object(context, name, grid)
    tilemap.location = context.scene.cursor.location
    add_layer(tilemap)
    add_tileset(tilemap, "Plain")
    settings = tilemap.hammerite.tilemap
    settings.solid, settings.door_tiles = numbers.spell(numbers.spans_of([WALL_TILE, DOOR_TILE])), str(DOOR_TILE)
    refresh(context, tilemap)
    return tilemap


def import_tiled(
    context: Context, path: Path, cell_size: float = 1.0, collision_layers: Collection[str] = ()
) -> tuple[Object, TiledMap]:
    """A Tiled map at the world's origin, and what was read. Nothing is made unless the whole file can be read."""
    tiled = read_tiled(path, collision_layers)
    source = tiled.tilemap
    width, depth = source.grid.cell_size
    tilemap = _new_object(context, path.stem, replace(source.grid, cell_size=(width * cell_size, depth * cell_size)))
    settings = tilemap.hammerite.tilemap
    settings.solid, settings.cell_pixels = numbers.spell(source.solid), source.cell_pixels
    for layer in source.layers:
        stored = settings.layers.add()
        stored.name, stored.visible, stored.opacity = layer.name, layer.visible, layer.opacity
        stored.tiles, stored.solid = pack_layer(layer.tiles, source.grid.first), layer.solid.value
    for tileset in source.tilesets:
        _store_tileset(tilemap, tileset)
    refresh(context, tilemap)
    return tilemap, tiled


def _new_object(context: Context, name: str, grid: Grid) -> Object:
    tilemap = bpy.data.objects.new(name, new_cell_mesh(name))
    tilemap.hammerite.kind = "TILEMAP"
    tilemap.hide_render = True
    store_grid(tilemap, grid)
    settings, scale = tilemap.hammerite.tilemap, metres_per_unit(context.scene)
    settings.height, settings.door_height = settings.height / scale, settings.door_height / scale
    collection_for(context).objects.link(tilemap)
    for obj in context.selected_objects:
        obj.select_set(False)
    tilemap.select_set(True)
    context.view_layer.objects.active = tilemap
    return tilemap


def _store_tileset(tilemap: Object, tileset: Tileset) -> None:
    stored = tilemap.hammerite.tilemap.tilesets.add()
    for name in ("name", "first", "count", "tile_size", "margin", "spacing", "offset", "transparent"):
        setattr(stored, name, getattr(tileset, name))
    stored.image = load_image(tileset.image)
    for index, picture in tileset.pictures.items():
        if image := load_image(picture.path):
            entry = stored.pictures.add()
            entry.index, entry.image, entry.box = index, image, picture.box
