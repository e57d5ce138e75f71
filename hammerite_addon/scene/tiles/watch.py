"""Looks at tilemaps at the end of each step, which is when Blender has updated the scene."""

from __future__ import annotations

from contextlib import ExitStack, suppress

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ...core.problems.errors import HammeriteError
from ..session import session
from ..sync.watch import on_edit
from . import events, rooms
from .tilemaps import Tilemaps, is_tilemap, paused, tilemaps_in

_POLL_SECONDS = 0.1


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode != "VIEWPORT":
        return
    if not session.of_file(Tilemaps).paused and tilemaps_in(scene):
        # Blender calls no handler for what subscribers change from within this one, so that needs a later look too.
        unfinished = _is_dragging() or _end_step(scene, depsgraph)
        if unfinished and not bpy.app.timers.is_registered(_look_again):
            bpy.app.timers.register(_look_again, first_interval=_POLL_SECONDS)


def _note_changes(objects: list[Object]) -> None:
    state = session.of_file(Tilemaps)
    if state.known is not None and any(is_tilemap(obj) and obj.session_uid not in state.known for obj in objects):
        state.known = None
    for memory in state.memories.values():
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
    state = session.of_file(Tilemaps)
    state.known = None
    for memory in state.memories.values():
        memory.cover.forget()


def _stop() -> None:
    events.clear()
    if bpy.app.timers.is_registered(_look_again):
        bpy.app.timers.unregister(_look_again)


def register(undo: ExitStack) -> None:
    on_edit.add(undo, _note_changes)
    undo.callback(_stop)


HANDLERS = (
    ("depsgraph_update_post", _after_update),
    ("frame_change_post", _after_update),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
)
