"""The file's tilemaps, and what is remembered of each while it is open."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import bpy
from bpy.types import ID, Object, Scene

from ...core.tiles.rooms import TileRooms
from ..kinds import kind_of
from ..session import session
from .colliders import Cover


@dataclass
class Memory:
    """What spares a tilemap needless work. It holds no Blender data, and is checked against the file before use."""

    packed: str = ""
    rooms: TileRooms | None = None
    stamp: str = ""
    """A short stand-in for ``packed``."""
    announced: TileRooms | None = None
    """The rooms that subscribers last heard of."""
    walls: tuple[Any, ...] = ()
    """All that the rooms were found from."""
    cover: Cover = field(default_factory=Cover)

    def keep(self, packed: str, rooms: TileRooms | None) -> None:
        self.packed, self.rooms, self.walls = packed, rooms, ()
        self.stamp = blake2b(packed.encode(), digest_size=8).hexdigest()


@dataclass
class Tilemaps:
    known: dict[int, tuple[str, str | None]] | None = None
    """The name and library of each tilemap, by ``session_uid``. None when they have to be looked for."""
    memories: dict[int, Memory] = field(default_factory=dict)
    """By the same."""
    paused: bool = False


def is_tilemap(obj: Object | None) -> bool:
    return obj is not None and kind_of(obj) == "TILEMAP"


def lookup_key(data: ID) -> tuple[str, str | None]:
    """What finds this data again in ``bpy.data``, even if linked data has the same name."""
    return data.name, data.library.filepath if data.library else None


def tilemaps_in(scene: Scene) -> list[Object]:
    """The scene's tilemaps as of its last update, without going through its objects."""
    state = session.of_file(Tilemaps)
    if state.known is not None:
        found = [bpy.data.objects.get(key) for key in state.known.values()]
        if all(is_tilemap(obj) and obj.session_uid in state.known for obj in found):
            return [obj for obj in found if obj.name in scene.objects]
    found = [obj for obj in bpy.data.objects if is_tilemap(obj)]
    state.known = {obj.session_uid: lookup_key(obj) for obj in found}
    for gone in state.memories.keys() - state.known.keys():
        del state.memories[gone]
    return [obj for obj in found if obj.name in scene.objects]


@contextmanager
def paused() -> Iterator[None]:
    """Updates of the scene within this block do not end a step."""
    state = session.of_file(Tilemaps)
    before, state.paused = state.paused, True
    try:
        yield
    finally:
        state.paused = before
