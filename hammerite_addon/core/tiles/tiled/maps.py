"""A Tiled map as a tilemap."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...arrays.indexing import Array
from ...arrays.table import Ragged
from ...problems.blame import about
from ...problems.errors import HammeriteError
from ..grid import Cell, Grid, Shape, regular_cell_size
from ..limits import FURTHEST_CELL, MOST_LAYER_CELLS, MOST_TILES, check_size
from ..polygons import cells_inside
from ..tilemap import Layer, Solid, Tilemap, Tileset, next_first, solid_cells
from .documents import Document, Files, children, integer, is_true, number, text
from .encodings import decode
from .marks import Classes, first_said, says_collision
from .objects import Objects
from .shapes import pair
from .tilesets import read_sources, renumber

_SHAPES = {
    "orthogonal": Shape.SQUARE,
    "oblique": Shape.SQUARE,
    "isometric": Shape.ISOMETRIC,
    "staggered": Shape.STAGGERED,
    "hexagonal": Shape.HEX,
}
_SOLID_BY_MARK = {None: Solid.MARKED, True: Solid.ALL, False: Solid.NONE}


@dataclass(frozen=True)
class _Chunk:
    """A rectangle of a layer, not yet decoded. A layer of a finite map is one chunk."""

    first: Cell
    size: tuple[int, int]
    data: object


@dataclass(frozen=True, eq=False)
class TiledMap:
    tilemap: Tilemap
    layer_names: tuple[str, ...]
    """Of all tile layers and object layers."""
    has_walls: bool
    notes: tuple[str, ...]
    """What the user should know of what was left out."""


@dataclass(frozen=True)
class _Entry:
    """A layer or a group, with what the groups round it leave it."""

    document: Document
    name: str = ""
    visible: bool = True
    opacity: float = 1.0
    offset: complex = 0j
    mark: bool | None = None
    """Whether all that is on it is a wall, or nothing is."""

    @property
    def has_tiles(self) -> bool:
        return self.document.get("type") == "tilelayer"


def read_tiled(path: Path, collision_layers: Collection[str] = ()) -> TiledMap:
    """Read a .tmx, .tmj or .json map, taking the named layers for walls besides those that it marks.

    Its cells measure 1 across, and no image is opened.
    """
    with about(path.name):
        files, folder = Files(), path.absolute().parent
        document, classes = files.load(path), Classes(folder, files)
        _check_kind(document)
        entries = _chosen(list(_entries(document, classes)), collision_layers)
        pixels = integer(document, "tilewidth", low=1), integer(document, "tileheight", low=1)
        grid = _grid(document, pixels)
        sources = read_sources(document, folder, files, classes)
        in_pixels = _in_pixels(grid, document, pixels)
        objects = Objects(in_pixels, sources, folder, files, classes)
        walls = _object_walls(entries, objects)
        tile_layers, infinite = [entry for entry in entries if entry.has_tiles], is_true(document.get("infinite"))
        chunks = [_chunks(entry, document, infinite) for entry in tile_layers]
        if infinite:
            covered = [_under(in_pixels, polygons) for _, polygons in walls]
            grid = _around(grid, [*covered, *[chunk for parts in chunks for chunk in parts]])
        check_size(*grid.size, len(tile_layers) + len(walls))
        if sum(chunk.size[0] * chunk.size[1] for parts in chunks for chunk in parts) > MOST_LAYER_CELLS:
            raise HammeriteError(f"its layers are over the limit of {MOST_LAYER_CELLS:,} cells in all")
        layers = [_tile_layer(grid, entry, parts) for entry, parts in zip(tile_layers, chunks, strict=True)]
        tilesets, solid = renumber(sources, [layer.tiles for layer in layers])
        tilemap = Tilemap(grid, tuple(layers), tilesets, solid, pixels)
        tilemap = _with_walls(tilemap, walls, _in_pixels(grid, document, pixels)) if walls else tilemap
        has_walls = solid_cells(grid, [(layer.tiles, layer.solid) for layer in tilemap.layers], tilemap.solid).any()
        return TiledMap(tilemap, tuple(entry.name for entry in entries), bool(has_walls), objects.notes())


def _check_kind(document: Document) -> None:
    if document.get("type") in ("tileset", "template", "world"):
        raise HammeriteError(f"it is a {document['type']}, not a map")
    if document.get("type", "map") != "map" or "layers" not in document:
        raise HammeriteError("it is not a Tiled map")


def _entries(document: Document, classes: Classes) -> Iterator[_Entry]:
    """The tile layers and object layers, from the bottom up."""
    waiting = [(layer, _Entry(document)) for layer in reversed(children(document, "layers"))]
    while waiting:
        layer, group = waiting.pop()
        name = text(layer, "name", "Layer")
        # A layer's type is not its class, as an object's is.
        entry = _Entry(
            layer,
            f"{group.name[-200:]}/{name}" if group.name else name,
            group.visible and is_true(layer.get("visible", True)),
            group.opacity * min(max(number(layer, "opacity", 1), 0), 1),
            group.offset + pair(layer, "offsetx", "offsety"),
            first_said(classes.mark_of(layer | {"type": ""}), says_collision(name) or group.mark),
        )
        if layer.get("type") == "group":
            waiting += [(inner, entry) for inner in reversed(children(layer, "layers"))]
        elif layer.get("type") in ("tilelayer", "objectgroup"):
            yield entry


def _chosen(entries: list[_Entry], names: Collection[str]) -> list[_Entry]:
    if unknown := set(names) - {entry.name for entry in entries}:
        raise HammeriteError(f'it has no layer called "{min(unknown)}"')
    return [replace(entry, mark=True) if entry.name in names else entry for entry in entries]


def _object_walls(entries: list[_Entry], objects: Objects) -> list[tuple[str, Ragged[Array]]]:
    """The name and the polygons of each object layer that has walls."""
    # Tiles keep their cells whatever their layer's offset, so objects move only against the ground.
    ground, found = next((entry.offset for entry in entries if entry.has_tiles), 0j), []
    for entry in entries:
        with about(f'layer "{entry.name}"'):
            if entry.mark is not False:
                found.append((entry.name, objects.walls(entry.document, bool(entry.mark), entry.offset - ground)))
    return [(name, polygons) for name, polygons in found if len(polygons)]


def _with_walls(tilemap: Tilemap, walls: list[tuple[str, Ragged[Array]]], in_pixels: Grid) -> Tilemap:
    """Paint what the objects cover on layers of their own, with one solid tile of a tileset of its own."""
    tile = max((next_first(tileset.first, tileset.count) for tileset in tilemap.tilesets), default=0)
    if tile >= MOST_TILES:
        raise HammeriteError(f"its objects take it over the limit of {MOST_TILES:,} tiles")
    layers = list(tilemap.layers)
    for name, polygons in walls:
        with about(f'layer "{name}"'):
            layers.append(Layer(name, cells_inside(in_pixels, polygons).astype(np.uint32) * (tile + 1), opacity=0.6))
    tilesets, solid = (*tilemap.tilesets, Tileset("Objects", tile, 1)), (*tilemap.solid, range(tile, tile + 1))
    return replace(tilemap, layers=tuple(layers), tilesets=tilesets, solid=solid)


def _chunks(entry: _Entry, document: Document, infinite: bool) -> list[_Chunk]:
    layer = entry.document
    with about(f'layer "{entry.name}"'):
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


def _in_pixels(grid: Grid, document: Document, pixels: tuple[int, int]) -> Grid:
    """The grid as Tiled shows it, which is what objects are placed on."""
    along = pixels[0] if grid.stagger_columns else pixels[1]
    side = number(document, "hexsidelength", along / 2) / along
    return replace(grid, cell_size=pixels, hex_side=min(max(side, 1e-6), 1))


def _under(grid: Grid, polygons: Ragged[Array]) -> _Chunk:
    """An empty chunk that holds the polygons."""
    places = grid.places(polygons.values).clip(-FURTHEST_CELL + 1, FURTHEST_CELL)
    low, high = np.floor(places.min(axis=0) + 0.25 - grid.staggered), np.ceil(places.max(axis=0) - 0.25)
    (column, row), (columns, rows) = low.astype(np.int64), np.maximum(high - low, 1).astype(np.int64)
    return _Chunk((column, row), (columns, rows), None)


def _around(grid: Grid, chunks: list[_Chunk]) -> Grid:
    """The grid that just holds the chunks of an infinite map."""
    if not chunks:
        return replace(grid, size=(max(grid.size[0], 1), max(grid.size[1], 1)))
    firsts = np.array([chunk.first for chunk in chunks])
    low, high = firsts.min(axis=0), (firsts + [chunk.size for chunk in chunks]).max(axis=0)
    return replace(grid, first=tuple(low.tolist()), size=tuple((high - low).tolist()))


def _tile_layer(grid: Grid, entry: _Entry, chunks: list[_Chunk]) -> Layer:
    tiles, layer = grid.full(0, np.uint32), entry.document
    with about(f'layer "{entry.name}"'):
        for chunk in chunks:
            check_size(*chunk.size)
            cells = decode(
                chunk.data, text(layer, "encoding"), text(layer, "compression"), chunk.size[0] * chunk.size[1]
            )
            grid.paste(tiles, cells.reshape(chunk.size[::-1]), chunk.first)
    return Layer(entry.name, tiles, entry.visible, entry.opacity, _SOLID_BY_MARK[entry.mark])
