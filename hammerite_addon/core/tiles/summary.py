"""A tilemap's rooms as plain values, for the export."""

from dataclasses import dataclass

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from .rooms import TileRooms


@dataclass(frozen=True)
class RoomSummary:
    id: int
    area: int
    open: bool
    runs: list[list[int]]
    """Its cells, as ``[column, row, length]`` for each stretch along a row."""


@dataclass(frozen=True)
class TilemapSummary:
    name: str
    shape: str
    stagger_axis: str
    stagger_index: str
    first_cell: tuple[int, int]
    size: tuple[int, int]
    cell_size: tuple[float, float]
    hex_side: float
    matrix: list[list[float]]
    """From the map's space to the world's metres, with Z up."""
    closed: int
    rooms: tuple[RoomSummary, ...]
    problem: str
    """What is wrong with the tilemap's settings, if anything."""


def summarise(name: str, matrix: Array, rooms: TileRooms, problem: str = "") -> TilemapSummary:
    grid = rooms.grid
    owners, runs = rooms.runs()
    by_room = Ragged.grouped(runs, owners, len(rooms.id))
    return TilemapSummary(
        name=name,
        shape=grid.shape.lower(),
        stagger_axis="x" if grid.stagger_columns else "y",
        stagger_index="even" if grid.stagger_even else "odd",
        first_cell=grid.first,
        size=grid.size,
        cell_size=grid.cell_size,
        hex_side=grid.hex_side,
        matrix=matrix.tolist(),
        closed=rooms.closed,
        rooms=tuple(
            RoomSummary(int(rooms.id[row]), int(rooms.area[row]), bool(rooms.open[row]), by_room.row(row).tolist())
            for row in rooms.id.argsort()
        ),
        problem=problem,
    )
