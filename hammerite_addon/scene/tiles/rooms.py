"""Keeping each tilemap's rooms, and all that is read from them, in step with its walls."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Depsgraph, Object

from ...core.problems.blame import about
from ...core.problems.errors import HammeriteError
from ...core.tiles.packing import pack_rooms, unpack_rooms
from ...core.tiles.rooms import TileRooms, find_rooms
from ...core.tiles.tilemap import classify
from ..session import session
from .cell_mesh import update_cell_mesh
from .colliders import layer_names
from .ownership import unshare_cell_mesh
from .placement import cell_at, world_matrix
from .storage import grid_of, layers_of, listed_tiles, solid_in
from .tilemaps import Memory, Tilemaps, paused


def last_found(tilemap: Object) -> TileRooms | None:
    """The rooms as they are stored. This changes nothing in the file, so drawing code may call it."""
    return _memory(tilemap).rooms


def refresh(context: Context, tilemap: Object) -> TileRooms:
    """Bring a tilemap's rooms up to date at once. Subscribers hear of it at the end of the step."""
    unshare_cell_mesh(tilemap)
    with paused(), about(tilemap.name):
        rooms = update(tilemap, context.evaluated_depsgraph_get())
    if _memory(tilemap).announced is not rooms:
        tilemap.update_tag()
    return rooms


def update(tilemap: Object, depsgraph: Depsgraph) -> TileRooms:
    """Find the rooms again if the walls have changed. On an error they stay as they were, and ``problem`` says why."""
    settings = tilemap.hammerite.tilemap
    try:
        memory = _memory(tilemap)
        rooms = _current_rooms(tilemap, memory, depsgraph)
    except HammeriteError as error:
        _put(settings, problem=str(error))
        raise
    missing = [name for name in layer_names(tilemap) if name not in bpy.data.collections]
    problem = f'Wall Layers: there is no collection "{missing[0]}"' if missing else ""
    _put(settings, closed=rooms.closed, problem=problem)
    for readout in settings.readouts:
        present = readout.object and readout.object.name in depsgraph.scene.objects
        room = rooms.room_at(cell_at(tilemap, world_matrix(readout.object).translation[:])) if present else None
        _put(readout, room_id=room.id if room else 0, room_area=room.area if room else 0)
    update_cell_mesh(tilemap, rooms, memory.stamp)
    return rooms


def take_news(tilemap: Object) -> bool:
    """Whether the rooms have changed since this was last asked."""
    memory = _memory(tilemap)
    before, memory.announced = memory.announced, memory.rooms
    return memory.rooms is not None and (before is None or not before.matches(memory.rooms))


def _memory(tilemap: Object) -> Memory:
    packed, memories = tilemap.hammerite.tilemap.packed_rooms, session.of_file(Tilemaps).memories
    memory = memories.get(tilemap.session_uid) or Memory()
    if memory.packed != packed:
        memory.keep(packed, unpack_rooms(packed) if packed else None)
    if tilemap.session_uid not in memories:
        memory.announced, memories[tilemap.session_uid] = memory.rooms, memory
    return memory


def _current_rooms(tilemap: Object, memory: Memory, depsgraph: Depsgraph) -> TileRooms:
    settings, grid = tilemap.hammerite.tilemap, grid_of(tilemap)
    covered = memory.cover.cells(tilemap, grid, depsgraph)
    walls = (
        grid,
        covered,
        settings.empty_is_outside,
        settings.wall_tiles,
        settings.solid if settings.solid_tiles else None,
        [(layer.tiles, layer.solid) for layer in settings.layers],
    )
    rooms = memory.rooms
    if rooms is None or walls != memory.walls:
        spans = listed_tiles(tilemap, "wall_tiles")
        mask = solid_in(tilemap) if settings.solid_tiles else grid.full(False, bool)
        if covered:
            mask |= np.frombuffer(covered, bool).reshape(mask.shape)
        kinds = classify(grid, layers_of(tilemap), spans, settings.empty_is_outside, mask)
        if rooms is None or rooms.grid != grid or not np.array_equal(kinds, rooms.kinds):
            rooms = find_rooms(grid, kinds, rooms)
            memory.keep(pack_rooms(rooms), rooms)
            settings.packed_rooms = memory.packed
        memory.walls = walls
    return rooms


def _put(group: Any, **values: object) -> None:
    """Set only what differs, because each write has Blender update the scene again."""
    for name, value in values.items():
        if getattr(group, name) != value:
            setattr(group, name, value)
