"""Which of a map's objects are walls, and where those stand."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...arrays.indexing import Array
from ...arrays.table import Ragged
from ...problems.blame import about
from ...problems.errors import HammeriteError
from ..grid import Grid, Shape
from ..limits import MOST_OBJECT_CORNERS
from ..tilemap import FLIP_X, FLIP_Y, TILE_BITS
from .documents import Document, Files, child, children, integer, linked_path, text
from .marks import Classes, first_said
from .shapes import outline, pair, rectangle, stretched, turn_of
from .tilesets import Source, read_source

_ANCHORS = {
    f"{row}{column}" or "center": complex(across, down)
    for down, row in ((0, "top"), (0.5, ""), (1, "bottom"))
    for across, column in ((0, "left"), (0.5, ""), (1, "right"))
}
"""The point of its image that a tile object's position names, by the tileset's Object Alignment."""


class Objects:
    def __init__(self, grid: Grid, sources: list[Source], folder: Path, files: Files, classes: Classes) -> None:
        """The grid is measured in the map's pixels."""
        self._grid, self._sources, self._folder, self._files, self._classes = grid, sources, folder, files, classes
        self._templates: dict[str, tuple[Document, list[Source]]] = {}
        self._corners = self._lines = 0
        self._missing: set[str] = set()

    def notes(self) -> tuple[str, ...]:
        """What was left out of the walls so far."""
        lines = [f"Lines cover no cell, so they are no walls (there are {self._lines})"] if self._lines else []
        missing = [f'The template "{link}" is missing, so its objects are no walls' for link in sorted(self._missing)]
        return (*lines, *missing[:3])

    def walls(self, layer: Document, marked: bool, offset: complex) -> Ragged[Array]:
        """Polygons in the grid's space. If the layer is marked, its objects are walls unless they say otherwise."""
        outlines = [np.empty(0, complex)]
        for placed in children(layer, "objects"):
            with about(f"object {text(placed, 'id') or text(placed, 'name')}".strip()):
                for points in self._outlines(placed, marked, offset):
                    outlines.append(points)
                    self._corners += len(points)
            if self._corners > MOST_OBJECT_CORNERS:
                raise HammeriteError(f"the map's walls are over the limit of {MOST_OBJECT_CORNERS:,} corners")
        points, counts = np.concatenate(outlines), np.array([len(each) for each in outlines], np.intp)
        return Ragged(np.column_stack([points.real, -points.imag]), counts[counts > 0])

    def _outlines(self, placed: Document, layer_marked: bool, offset: complex) -> Iterator[Array]:
        template, template_sources = self._template(text(placed, "template"), layer_marked)
        item = template | placed
        gid = integer(item, "gid", 0, -(2**31), 2**32 - 1)
        source, index = _tile(gid, self._sources if "gid" in placed else template_sources)
        own = first_said(*map(self._classes.own_mark, (placed, template)), self._classes.mark_of(item))
        marked = first_said(own, source.marks.get(index) if source else None, layer_marked or None)
        position, turn = complex(self._on_screen(np.array(pair(item, "x", "y")))) + offset, turn_of(item)
        if source and marked is not False:
            for points in self._tile_outlines(item, gid, source, index, whole=bool(marked)):
                yield position + turn * points
                if not marked:
                    yield self._speck_under(position + turn * points.mean())
        elif marked:
            self._lines += "polyline" in item
            yield position + turn * self._on_screen(outline(item))

    def _tile_outlines(self, item: Document, gid: int, source: Source, index: int, whole: bool) -> Iterator[Array]:
        """The whole image of a tile that is marked as a wall, or else its collision shapes."""
        image = source.image_size(index)
        size = pair(item, "width", "height") or image
        scale = complex(size.real / image.real, size.imag / image.imag)
        anchor = _ANCHORS.get(source.alignment, _ANCHORS["bottom" if self._isometric else "bottomleft"])
        middle = stretched(np.array(0.5 + 0.5j - anchor), size) + stretched(
            np.array(complex(*source.tileset.offset)), scale
        )
        flips = complex(-1 if gid & FLIP_X else 1, -1 if gid & FLIP_Y else 1)
        if whole:
            # A hair smaller, because the image of a diamond has its neighbours' middles on its corners.
            yield middle + (rectangle(size) - size / 2) * 0.999
            return
        for shape in source.shapes.get(index, ()):
            points = pair(shape, "x", "y") + turn_of(shape) * outline(shape)
            if len(points):
                yield middle + stretched(stretched(points - image / 2, scale), flips)

    def _speck_under(self, point: complex) -> Array:
        """A collision shape blocks the cell that it stands in, however small it is, as it does on a tile layer."""
        x, y = self._grid.centers(self._grid.cells_at(np.array([[point.real, -point.imag]])))[0]
        return complex(x, -y) + rectangle(0.2 + 0.2j) - (0.1 + 0.1j)

    @property
    def _isometric(self) -> bool:
        return self._grid.shape == Shape.ISOMETRIC

    def _on_screen(self, points: Array) -> Array:
        """An isometric map measures objects along its slanting axes, at a tile's height to the cell."""
        if not self._isometric:
            return points
        width, height = self._grid.cell_size
        return stretched(points * (1 + 1j), complex(width / height, 1) / 2)

    def _template(self, link: str, needed: bool) -> tuple[Document, list[Source]]:
        if not link:
            return {}, []
        if link not in self._templates:
            path = linked_path(self._folder, link)
            if not needed and not self._files.exists(path):
                self._missing.add(link)
                return {}, []
            with about(f'template "{link}"'):
                document = self._files.load(path)
                entries = [child(document, "tileset")] if document.get("tileset") else []
                sources = [read_source(entry, path.parent, self._files, self._classes) for entry in entries]
                self._templates[link] = child(document, "object"), sources
        return self._templates[link]


def _tile(gid: int, sources: list[Source]) -> tuple[Source | None, int]:
    """The tileset of a tile object, and its tile's position there."""
    place = bisect_right(sources, gid & TILE_BITS, key=lambda source: source.first_gid)
    return (sources[place - 1], (gid & TILE_BITS) - sources[place - 1].first_gid) if place else (None, 0)
