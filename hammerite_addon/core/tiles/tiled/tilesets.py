"""A Tiled map's tilesets, and the change from its global tile ids to tile numbers."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...arrays.indexing import Array, run_heads
from ...problems.blame import about
from ...problems.errors import HammeriteError
from ..limits import FURTHEST_CELL, MOST_TILES
from ..numbers import Spans, spans_of
from ..tilemap import TILE_BITS, Picture, Tileset, next_first, sheet_tiles
from .documents import Document, Files, child, children, integer, linked_path, text
from .marks import Classes, first_said
from .shapes import blocks_the_way, pair


@dataclass(frozen=True)
class Source:
    """A tileset as the map lists it, before it is given its numbers."""

    first_gid: int
    tileset: Tileset
    counted: bool
    """Whether the file says how many tiles there are."""
    marks: dict[int, bool | None]
    """What each tile's properties or class say of whether it is solid."""
    shapes: dict[int, list[Document]]
    """The collision shapes of the tiles that have any."""
    image_sizes: dict[int, complex]
    alignment: str

    @property
    def solid(self) -> list[int]:
        return [index for index, mark in self.marks.items() if first_said(mark, index in self.shapes)]

    def image_size(self, index: int) -> complex:
        own, (width, height) = self.image_sizes.get(index, 0j), self.tileset.tile_size
        return complex(max(own.real or width, 1), max(own.imag or height, 1))


def read_sources(document: Document, folder: Path, files: Files, classes: Classes) -> list[Source]:
    sources = [read_source(entry, folder, files, classes) for entry in children(document, "tilesets")]
    return sorted(sources, key=lambda source: source.first_gid)


def read_source(entry: Document, folder: Path, files: Files, classes: Classes) -> Source:
    link = text(entry, "source")
    with about(f'tileset "{link or text(entry, "name")}"'):
        first_gid, path = integer(entry, "firstgid", low=1, high=TILE_BITS), linked_path(folder, link)
        return _source(first_gid, files.load(path) if link else entry, path.parent if link else folder, classes)


def renumber(sources: list[Source], layers: list[Array]) -> tuple[tuple[Tileset, ...], Spans]:
    """Number the tilesets, and rewrite the layers to match. Return the tilesets and the solid tiles."""
    used = np.unique(np.concatenate([np.zeros(1, np.uint32), *[_distinct(tiles) for tiles in layers]]))[1:]
    starts = [source.first_gid for source in sources]
    if len(used) and (not starts or used[0] < starts[0]):
        raise HammeriteError(f"it uses the tile id {used[0]}, which is in none of its tilesets")
    tilesets, solid, shifts, first = [], [], [0], 0
    for source, stop in zip(sources, [*starts[1:], None], strict=False):
        own = used[used.searchsorted(source.first_gid) : used.searchsorted(stop) if stop else None]
        count = max(source.tileset.count, int(own[-1]) - source.first_gid + 1 if len(own) else 0)
        if stop and not source.counted:
            count = max(count, stop - source.first_gid)
        if first + count > MOST_TILES:
            raise HammeriteError(f'tileset "{source.tileset.name}" takes it over the limit of {MOST_TILES:,} tiles')
        tilesets.append(replace(source.tileset, first=first, count=count))
        solid += [first + index for index in source.solid]
        shifts.append(first + 1 - source.first_gid)
        first = next_first(first, count)
    for tiles in layers:
        tiles += np.array(shifts).astype(np.uint32).take(np.searchsorted(starts, tiles & TILE_BITS, side="right"))
        tiles[tiles & TILE_BITS == 0] = 0
    return tuple(tilesets), spans_of(solid)


def _distinct(tiles: Array) -> Array:
    flat = tiles.ravel()
    return np.unique(flat[run_heads(flat)] & TILE_BITS)


def _source(first_gid: int, document: Document, folder: Path, classes: Classes) -> Source:
    if document.get("type", "tileset") != "tileset":
        raise HammeriteError("it is not a Tiled tileset")
    tiles = {integer(tile, "id", high=MOST_TILES): tile for tile in _tiles(document)}
    size = integer(document, "tilewidth", 0), integer(document, "tileheight", 0)
    margin, spacing, offset = (
        integer(document, "margin", 0),
        integer(document, "spacing", 0),
        child(document, "tileoffset"),
    )
    image, transparent = text(document, "image"), text(document, "transparentcolor").lower()[-6:]
    count = integer(document, "tilecount", 0, high=MOST_TILES)
    if not count and all(size):
        sheet = integer(document, "imagewidth", 0), integer(document, "imageheight", 0)
        columns, rows = (sheet_tiles(pixels, tile, margin, spacing) for pixels, tile in zip(sheet, size, strict=True))
        count = columns * rows
    tileset = Tileset(
        name=text(document, "name", "Tileset"),
        first=0,
        count=max(count, max(tiles, default=-1) + 1),
        tile_size=size,
        image=str(linked_path(folder, image)) if image else "",
        margin=margin,
        spacing=spacing,
        offset=(integer(offset, "x", 0, -FURTHEST_CELL), integer(offset, "y", 0, -FURTHEST_CELL)),
        transparent=transparent if re.fullmatch("[0-9a-f]{6}", transparent) else "",
        pictures={index: _picture(tile, folder) for index, tile in tiles.items() if text(tile, "image")},
    )
    return Source(
        first_gid,
        tileset,
        counted=count > 0,
        marks={index: classes.mark_of(tile) for index, tile in tiles.items()},
        shapes={index: shapes for index, tile in tiles.items() if (shapes := _collision_shapes(tile, classes))},
        image_sizes={index: _image_size(tile) for index, tile in tiles.items()},
        alignment=text(document, "objectalignment"),
    )


def _tiles(document: Document) -> list[Document]:
    if isinstance(document.get("tiles"), list):
        return children(document, "tiles")
    # Before Tiled 1.2, JSON kept tiles and their properties in two objects, by id.
    tiles, properties = child(document, "tiles"), child(document, "tileproperties")
    return [child(tiles, key) | {"id": key, "properties": child(properties, key)} for key in tiles | properties]


def _picture(tile: Document, folder: Path) -> Picture:
    left, top, width, height = (integer(tile, key, 0) for key in ("x", "y", "width", "height"))
    return Picture(str(linked_path(folder, text(tile, "image"))), (left, top, width, height))


def _image_size(tile: Document) -> complex:
    return pair(tile, "width", "height") or pair(tile, "imagewidth", "imageheight")


def _collision_shapes(tile: Document, classes: Classes) -> list[Document]:
    shapes = filter(blocks_the_way, children(child(tile, "objectgroup"), "objects"))
    return [shape for shape in shapes if classes.mark_of(shape) is not False]
