"""Live rebuild: a timer that follows edits, outside Blender's own updates and without undo steps."""

import time
from contextlib import ExitStack, suppress

import bpy
from bpy.types import Context

from ..core.errors import HammeriteError
from . import watch
from .provisional import without_undo_step

_SOON = 0.02
_LATER = 0.1
_SLOW = 0.04
"""A rebuild that takes more seconds than this would make a drag stutter."""
_last_duration = [0.0]


def _wake() -> None:
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=_SOON)


def _tick() -> float | None:
    windows = bpy.context.window_manager.windows
    busy = any(window.screen.is_animation_playing or _is_dragging(window) for window in windows)
    if bpy.app.is_job_running("RENDER") or (busy and _last_duration[0] > _SLOW) or _is_rebuilding():
        return _LATER
    started = time.perf_counter()
    for window in {window.scene: window for window in reversed(windows)}.values():
        if watch.is_watched(window.scene):
            with bpy.context.temp_override(window=window):
                _follow(bpy.context)
    _last_duration[0] = time.perf_counter() - started
    return None


def _is_dragging(window: bpy.types.Window) -> bool:
    """Other add-ons keep modal operators running for good, so only Blender's own tools and ours count."""
    prefixes = ("TRANSFORM_OT", "MESH_OT", "GIZMOGROUP_OT", "VIEW3D_OT", "OBJECT_OT", "SCULPT_OT", "HAMMERITE_OT")
    return any(operator.bl_idname.startswith(prefixes) for operator in window.modal_operators)


def _is_rebuilding() -> bool:
    running = (each for window in bpy.context.window_manager.windows for each in window.modal_operators)
    return any(operator.bl_idname == "HAMMERITE_OT_rebuild_audio_graph" for operator in running)


def _follow(context: Context) -> None:
    from .rebuild import current_build, current_graph, is_out_of_date, rebuild, refresh_entities

    scene = context.scene
    before = current_graph(scene), watch.looks_out_of_date(scene)
    stale = is_out_of_date(context, thorough=False)
    if scene.hammerite.live and (stale or watch.watch_of(scene).undone):
        # The graph goes on saying that it is out of date, and the button gives the reason.
        with suppress(HammeriteError), without_undo_step():
            if stale or watch.has_graph(scene):
                rebuild(context, thorough=False)
    elif (build := current_build(scene)) is not None:
        refresh_entities(context, build)
    watch.watch_of(scene).undone = False
    if before != (current_graph(scene), watch.looks_out_of_date(scene)):
        for window in context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()


def _stop() -> None:
    watch.listeners.remove(_wake)
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def register(undo: ExitStack) -> None:
    if not bpy.app.background:
        watch.listeners.append(_wake)
        undo.callback(_stop)
