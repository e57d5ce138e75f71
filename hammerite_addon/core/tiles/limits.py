"""How large a tilemap may be."""

from ..errors import HammeriteError

MAX_CELLS = 2048 * 2048
MAX_LAYER_CELLS = 16 * MAX_CELLS
"""In all layers together. At four bytes a cell, this bounds what a file may decompress to."""
MAX_LAYERS = 1024
MAX_COORDINATE = 1_000_000
"""The farthest column or row from zero."""
MAX_TILES = 1_000_000
"""Tile numbers stay below this."""
MAX_FILE_BYTES = 64 * 2**20
"""A Tiled map and its tilesets together."""


def check_size(columns: int, rows: int, layers: int = 1) -> None:
    if columns < 1 or rows < 1:
        raise HammeriteError(f"a map of {columns} × {rows} has no cells")
    if columns * rows > MAX_CELLS:
        raise HammeriteError(f"{columns} × {rows} cells is over the limit of {MAX_CELLS:,} cells")
    if layers > MAX_LAYERS:
        raise HammeriteError(f"{layers} layers is over the limit of {MAX_LAYERS:,}")
    if columns * rows * layers > MAX_LAYER_CELLS:
        raise HammeriteError(
            f"{layers} layers of {columns} × {rows} is over the limit of {MAX_LAYER_CELLS:,} cells in all layers"
        )
