"""How large a tilemap may be."""

from ..problems.errors import HammeriteError

MOST_CELLS = 2048 * 2048
MOST_LAYER_CELLS = 16 * MOST_CELLS
"""In all layers together. At four bytes a cell, this bounds what a file may decompress to."""
MOST_LAYERS = 1024
FURTHEST_CELL = 1_000_000
"""The farthest column or row from zero."""
MOST_TILES = 1_000_000
"""Tile numbers stay below this."""
MOST_FILE_BYTES = 64 * 2**20
"""A Tiled map, its tilesets and its templates together."""
MOST_OBJECT_CORNERS = 1_000_000
"""Of the objects that are walls. A rectangle has 4, and an ellipse 68."""
MOST_ROWS_CROSSED = MOST_CELLS
"""By the edges of all those objects on one layer."""
MOST_RAISED = 10_000
"""Rooms and doorways together, each of which becomes an object."""


def check_size(columns: int, rows: int, layers: int = 1) -> None:
    if columns < 1 or rows < 1:
        raise HammeriteError(f"a map of {columns} × {rows} has no cells")
    if columns * rows > MOST_CELLS:
        raise HammeriteError(f"{columns} × {rows} cells is over the limit of {MOST_CELLS:,} cells")
    if layers > MOST_LAYERS:
        raise HammeriteError(f"{layers} layers is over the limit of {MOST_LAYERS:,}")
    if columns * rows * layers > MOST_LAYER_CELLS:
        raise HammeriteError(
            f"{layers} layers of {columns} × {rows} is over the limit of {MOST_LAYER_CELLS:,} cells in all layers"
        )
