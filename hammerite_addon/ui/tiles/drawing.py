"""Drawing one tilemap in the viewport: its layers, its rooms' tints, its grid and a stroke under way."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gpu
import numpy as np
from bpy.types import Context, Object
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from ...core.arrays.indexing import Array
from ...core.tiles.grid import Cell, Grid
from ...core.tiles.sprites import hues
from ...scene.tiles.looks import look_of
from ...scene.tiles.rooms import last_found
from ...scene.tiles.storage import grid_of, layer_tiles
from .batches import Piece, flat_cells, tile_cells

_STRIP_CELLS = 2**14
_MOST_CELLS_OUTLINED = 2**17
_LIFT = 0.002
"""How much nearer than it is the map is drawn, as a share of its distance, so that it shows over its own mesh."""
_TINT_OPACITY = 0.6
_GRID_COLOUR, _ERASE_COLOUR, _CURSOR_COLOUR = (0, 0, 0, 0.25), (0.9, 0.2, 0.15, 0.6), (1, 0.65, 0.15, 1)

Build = Callable[[Array, Array], list[Piece]]
"""From cells and their values."""


class _Sheet:
    """The batches for an array over the grid. They are kept in strips of rows, so that an edit redoes few."""

    def __init__(self) -> None:
        self._source: object = None
        self._values: Array | None = None
        self._strips: dict[int, list[Piece]] = {}

    def pieces(self, grid: Grid, source: object, values_of: Callable[[], Array], build: Build) -> list[Piece]:
        """``source`` stands for the values, which are only asked for when it has changed. Zeros are not drawn."""
        if source != self._source:
            values, height = values_of(), max(_STRIP_CELLS // grid.size[0], 1)
            for start in range(0, len(values), height):
                strip = values[start : start + height]
                if self._values is None or not np.array_equal(strip, self._values[start : start + height]):
                    cells = grid.cells_where(strip) + np.array([0, start])
                    self._strips[start] = build(cells, strip[strip != 0]) if len(cells) else []
            self._source, self._values = source, values
        return [piece for strip in self._strips.values() for piece in strip]


class Drawing:
    """What is kept between frames. It holds no Blender data."""

    def __init__(self) -> None:
        self._look: tuple[Any, ...] = ()
        self._sheets: dict[int | str, _Sheet] = defaultdict(_Sheet)

    def draw(self, context: Context, tilemap: Object, preview: tuple[Array, int | None] | None) -> None:
        transform = _lifted_projection(context) @ gpu.matrix.get_model_view_matrix() @ tilemap.matrix_world
        passes = list(self._passes(context, tilemap, preview))
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(False)
        for pieces, opacity in passes:
            for piece in pieces:
                piece.draw(transform, opacity)
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")

    def _passes(
        self, context: Context, tilemap: Object, preview: tuple[Array, int | None] | None
    ) -> Iterator[tuple[list[Piece], float]]:
        """What to draw, from the bottom up, and how opaque."""
        settings, grid = tilemap.hammerite.tilemap, grid_of(tilemap)
        if (look := (grid, look_of(tilemap))) != self._look:
            self._look = look
            self._sheets.clear()
        tiles = partial(tile_cells, tilemap, grid)
        for index, layer in enumerate(settings.layers):
            if layer.visible:
                packed = layer.tiles
                yield self._sheets[index].pieces(grid, packed, partial(layer_tiles, packed, grid), tiles), layer.opacity

        rooms = last_found(tilemap)
        if settings.show and rooms and rooms.grid == grid:

            def tints(cells: Array, ids: Array) -> list[Piece]:
                return flat_cells(grid, cells, np.pad(0.25 + 0.75 * hues(ids), ((0, 0), (0, 1)), constant_values=1))

            yield (
                self._sheets["rooms"].pieces(grid, rooms, lambda: rooms.spread(rooms.id * ~rooms.open), tints),
                _TINT_OPACITY,
            )

        if preview:
            cells, tile = preview
            if tile is None:
                yield flat_cells(grid, cells, _ERASE_COLOUR), 1
            else:
                yield tiles(cells, np.full(len(cells), tile + 1, np.uint32)), 1

        edited = tilemap == context.active_object and tilemap.select_get() and context.space_data.overlay.show_overlays
        if edited and grid.size[0] * grid.size[1] <= _MOST_CELLS_OUTLINED:

            def lines(cells: Array, _values: Array) -> list[Piece]:
                return flat_cells(grid, cells, _GRID_COLOUR, "LINES")

            yield self._sheets["grid"].pieces(grid, grid, lambda: grid.full(True, bool), lines), 1


def _lifted_projection(context: Context) -> Matrix:
    projection = gpu.matrix.get_projection_matrix()
    if context.region_data.is_perspective:
        projection[2][3] *= 1 + _LIFT
    else:
        projection[2][3] += projection[2][2] * _LIFT * context.region_data.view_distance
    return projection


def draw_cell_cursor(context: Context, tilemap: Object, cell: Cell) -> None:
    """Outline a cell, in the window's pixels."""
    grid, region = grid_of(tilemap), context.region
    corners = [tilemap.matrix_world @ Vector((x, y, 0)) for x, y in grid.corners(np.array([cell]))[0]]
    points = [location_3d_to_region_2d(region, context.region_data, corner) for corner in corners]
    if grid.contains(np.array(cell)) and None not in points:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 2 * context.preferences.system.ui_scale)
        shader.uniform_float("color", _CURSOR_COLOUR)
        ring = [(point.x + region.x, point.y + region.y, 0) for point in [*points, points[0]]]
        gpu.state.blend_set("ALPHA")
        batch_for_shader(shader, "LINE_STRIP", {"pos": ring}).draw(shader)
        gpu.state.blend_set("NONE")
