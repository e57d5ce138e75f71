"""Looks at tilemaps at the end of each step, which is when Blender has updated the scene."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Depsgraph, Object, Scene

from ...core.problems.errors import HammeriteError
from ..kinds import kind_of
from ..sync.watch import observers
from . import events

if TYPE_CHECKING:
    from .rooms import Memory

_POLL_SECONDS = 0.1

memories: dict[int, Memory] = {}
"""By the tilemap's session id."""


@dataclass
class _Watch:
    known: dict[int, tuple[str, str | None]] | None = None
    """The name and library of each tilemap in the file, by session id. None when they have to be looked for."""
    paused: bool = False


_watch = _Watch()


def is_tilemap(obj: Object | None) -> bool:
    return obj is not None and kind_of(obj) == "TILEMAP"


def lookup_key(data: ID) -> tuple[str, str | None]:
    """What finds this data again in ``bpy.data``, even if linked data has the same name."""
    return data.name, data.library.filepath if data.library else None


def tilemaps_in(scene: Scene) -> list[Object]:
    """The scene's tilemaps as of its last update, without going through its objects."""
    if _watch.known is not None:
        found = [bpy.data.objects.get(key) for key in _watch.known.values()]
        if all(is_tilemap(obj) and obj.session_uid in _watch.known for obj in found):
            return [obj for obj in found if obj.name in scene.objects]
    found = [obj for obj in bpy.data.objects if is_tilemap(obj)]
    _watch.known = {obj.session_uid: lookup_key(obj) for obj in found}
    for gone in memories.keys() - _watch.known.keys():
        del memories[gone]
    return [obj for obj in found if obj.name in scene.objects]


@contextmanager
def paused() -> Iterator[None]:
    """Updates of the scene within this block do not end a step."""
    before, _watch.paused = _watch.paused, True
    try:
        yield
    finally:
        _watch.paused = before


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode != "VIEWPORT":
        return
    if not _watch.paused and tilemaps_in(scene):
        # Blender calls no handler for what subscribers change from within this one, so that needs a later look too.
        unfinished = _is_dragging() or _end_step(scene, depsgraph)
        if unfinished and not bpy.app.timers.is_registered(_look_again):
            bpy.app.timers.register(_look_again, first_interval=_POLL_SECONDS)


def _note_changes(objects: list[Object]) -> None:
    if _watch.known is not None and any(is_tilemap(obj) and obj.session_uid not in _watch.known for obj in objects):
        _watch.known = None
    for memory in memories.values():
        memory.cover.note_changes(objects)


def _is_dragging() -> bool:
    """A drag is one step, or a wall swept across the map would split and join rooms all the way, and lose their ids."""
    windows = bpy.context.window_manager.windows
    return any(running.bl_idname.startswith("TRANSFORM_OT") for window in windows for running in window.modal_operators)


def _look_again() -> float | None:
    if _is_dragging():
        return _POLL_SECONDS
    for tilemap in tilemaps_in(bpy.context.scene):
        tilemap.update_tag()
    return None


def _end_step(scene: Scene, depsgraph: Depsgraph) -> bool:
    """Return whether any subscriber was called."""
    from . import rooms

    changed, called = [], False
    with paused():
        for tilemap in tilemaps_in(scene):
            # The tilemap's ``problem`` holds the message.
            with suppress(HammeriteError):
                rooms.update(tilemap, depsgraph)
                if rooms.take_news(tilemap):
                    changed.append(tilemap)
        for tilemap in changed:
            # A subscriber may have deleted it.
            with suppress(ReferenceError):
                called |= events.send_changed(tilemap)
    return called


@persistent
def _after_undo(*_arguments: object) -> None:
    _watch.known = None
    for memory in memories.values():
        memory.cover.forget()


@persistent
def _forget(*_arguments: object) -> None:
    _watch.known = None
    memories.clear()


def _stop() -> None:
    _forget()
    events.clear()
    if bpy.app.timers.is_registered(_look_again):
        bpy.app.timers.unregister(_look_again)


def register(undo: ExitStack) -> None:
    observers.append(_note_changes)
    undo.callback(observers.remove, _note_changes)
    undo.callback(_stop)


HANDLERS = (
    ("depsgraph_update_post", _after_update),
    ("frame_change_post", _after_update),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_post", _forget),
)
