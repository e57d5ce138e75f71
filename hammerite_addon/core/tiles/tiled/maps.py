"""A Tiled map as a tilemap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...arrays.indexing import Array
from ...problems.errors import HammeriteError
from ..blame import about
from ..grid import Cell, Grid, Shape, regular_cell_size
from ..limits import FURTHEST_CELL, MOST_LAYER_CELLS, check_size
from ..tilemap import Layer, Tilemap
from .documents import Document, Files, children, integer, is_true, number, text
from .encodings import decode
from .tilesets import read_sources, renumber

_SHAPES = {
    "orthogonal": Shape.SQUARE,
    "oblique": Shape.SQUARE,
    "isometric": Shape.ISOMETRIC,
    "staggered": Shape.STAGGERED,
    "hexagonal": Shape.HEX,
}


@dataclass(frozen=True)
class _Chunk:
    """A rectangle of a layer, not yet decoded. A layer of a finite map is one chunk."""

    first: Cell
    size: tuple[int, int]
    data: object


def read_tiled(path: Path) -> Tilemap:
    """Read a .tmx, .tmj or .json map. Its cells measure 1 across, and no image is opened."""
    with about(path.name):
        files = Files()
        document = files.load(path)
        if document.get("type", "map") != "map" or "layers" not in document:
            raise HammeriteError(
                "it is a tileset, not a map" if document.get("type") == "tileset" else "it is not a Tiled map"
            )
        infinite = is_true(document.get("infinite"))
        layers = list(_tile_layers(document))
        chunks = [_chunks(layer, document, infinite) for layer in layers]
        pixels = integer(document, "tilewidth", low=1), integer(document, "tileheight", low=1)
        grid = _grid(document, pixels)
        if infinite:
            grid = _around(grid, [chunk for parts in chunks for chunk in parts])
        check_size(*grid.size, len(layers))
        if sum(chunk.size[0] * chunk.size[1] for parts in chunks for chunk in parts) > MOST_LAYER_CELLS:
            raise HammeriteError(f"its layers are over the limit of {MOST_LAYER_CELLS:,} cells in all")
        sources = read_sources(document, path.absolute().parent, files)
        tiles = [_tiles(grid, layer, parts) for layer, parts in zip(layers, chunks, strict=True)]
        tilesets, solid = renumber(sources, tiles)
        made = [
            Layer(layer["name"], cells, layer["visible"], layer["opacity"])
            for layer, cells in zip(layers, tiles, strict=True)
        ]
        return Tilemap(grid, tuple(made), tilesets, solid, pixels)


def _tile_layers(document: Document) -> Iterator[Document]:
    """The tile layers from the bottom up, each with the name, visibility and opacity that its groups leave it."""
    waiting = [(layer, "", True, 1.0) for layer in reversed(children(document, "layers"))]
    while waiting:
        layer, group, visible, opacity = waiting.pop()
        name = group + text(layer, "name", "Layer")
        visible &= is_true(layer.get("visible", True))
        opacity *= min(max(number(layer, "opacity", 1), 0), 1)
        if layer.get("type") == "group":
            waiting += [(inner, f"{name[-200:]}/", visible, opacity) for inner in reversed(children(layer, "layers"))]
        elif layer.get("type") == "tilelayer":
            yield layer | {"name": name, "visible": visible, "opacity": opacity}


def _chunks(layer: Document, document: Document, infinite: bool) -> list[_Chunk]:
    with about(f'layer "{layer["name"]}"'):
        parts = children(layer, "chunks")
        if not parts and (not infinite or text(layer, "data").strip()):
            parts = [{"width": document.get("width"), "height": document.get("height")} | layer]
        return [
            _Chunk(
                (integer(part, "x", 0, -FURTHEST_CELL), integer(part, "y", 0, -FURTHEST_CELL)),
                (integer(part, "width", low=1), integer(part, "height", low=1)),
                part.get("data"),
            )
            for part in parts
        ]


def _grid(document: Document, pixels: tuple[int, int]) -> Grid:
    orientation = text(document, "orientation", "orthogonal")
    if orientation not in _SHAPES:
        raise HammeriteError(f'the orientation "{orientation}" is unknown')
    axis, index = text(document, "staggeraxis", "y"), text(document, "staggerindex", "odd")
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise HammeriteError(f'the stagger axis "{axis}" with the index "{index}" is unknown')
    size = integer(document, "width"), integer(document, "height")
    grid = Grid(size, (0, 0), _SHAPES[orientation], axis == "x", index == "even")
    if grid.shape in (Shape.ISOMETRIC, Shape.STAGGERED):
        # Tiled squashes diamonds to suggest a slanted view. On the ground they are square.
        return replace(grid, cell_size=regular_cell_size(grid.shape, False, 1))
    across, along = pixels[::-1] if grid.staggered and grid.stagger_columns else pixels
    grid = replace(grid, cell_size=(pixels[0] / across, pixels[1] / across))
    if grid.shape == Shape.HEX:
        return replace(grid, hex_side=min(max(number(document, "hexsidelength", along / 2) / along, 0.05), 0.95))
    return grid


def _around(grid: Grid, chunks: list[_Chunk]) -> Grid:
    """The grid that just holds the chunks of an infinite map."""
    if not chunks:
        return replace(grid, size=(max(grid.size[0], 1), max(grid.size[1], 1)))
    firsts = np.array([chunk.first for chunk in chunks])
    low, high = firsts.min(axis=0), (firsts + [chunk.size for chunk in chunks]).max(axis=0)
    return replace(grid, first=tuple(low.tolist()), size=tuple((high - low).tolist()))


def _tiles(grid: Grid, layer: Document, chunks: list[_Chunk]) -> Array:
    tiles = grid.full(0, np.uint32)
    with about(f'layer "{layer["name"]}"'):
        for chunk in chunks:
            check_size(*chunk.size)
            cells = decode(
                chunk.data, text(layer, "encoding"), text(layer, "compression"), chunk.size[0] * chunk.size[1]
            )
            grid.paste(tiles, cells.reshape(chunk.size[::-1]), chunk.first)
    return tiles
