"""What scripts can call on ``Object.hammerite.tilemap``, with nothing to import."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import bpy
from bpy.types import Object

from ...core.tiles.rooms import TileRoom, TileRooms
from . import events
from .editing import paint, tile_at
from .placement import cell_at, cell_center, world_matrix
from .rooms import last_found, refresh


class TilemapMethods:
    """Questions are answered as of the last update of the scene, or the last ``refresh``."""

    id_data: Any

    def refresh(self) -> None:
        """Find the rooms now. Subscribers still hear of a change once, at the end of the step."""
        refresh(bpy.context, self.id_data)

    def rooms(self) -> list[TileRoom]:
        return self._found().all()

    def room(self, room_id: int) -> TileRoom | None:
        return self._found().room(room_id)

    def room_at_cell(self, column: int, row: int) -> TileRoom | None:
        return self._found().room_at((column, row))

    def room_at_point(self, point: Sequence[float]) -> TileRoom | None:
        """The room over or under a point of the world."""
        return self.room_at_cell(*self.cell_at(point))

    def room_of(self, obj: Object) -> TileRoom | None:
        """The room that an object's origin stands in."""
        return self.room_at_point(world_matrix(obj).translation[:])

    def cell_at(self, point: Sequence[float]) -> tuple[int, int]:
        return cell_at(self.id_data, point)

    def cell_center(self, column: int, row: int) -> tuple[float, ...]:
        return cell_center(self.id_data, (column, row))

    def tile_at(self, column: int, row: int, layer: int | None = None) -> int | None:
        """The tile on a layer, or by default the highest one."""
        return tile_at(self.id_data, (column, row), layer)

    def paint(self, cells: Sequence[tuple[int, int]], tile: int | None, layer: int | None = None) -> None:
        """Put a tile, or None to erase, in (column, row) cells of a layer: by default the active one."""
        paint(self.id_data, cells, tile, layer)

    def subscribe(self, callback: events.Callback) -> Callable[[], None]:
        """Call ``callback(tilemap)`` after each step that changes these rooms. Return a function that stops it."""
        return events.subscribe(self.id_data.original.session_uid, callback)

    @staticmethod
    def listen(message: str, callback: events.Callback) -> Callable[[], None]:
        """Call ``callback(tilemap)`` when any tilemap sends this message. Return a function that stops it."""
        return events.subscribe(message, callback)

    def _found(self) -> TileRooms:
        return last_found(self.id_data.original) or refresh(bpy.context, self.id_data.original)
