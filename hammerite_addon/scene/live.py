"""Live rebuild: a timer that follows edits, outside Blender's own updates and without undo steps."""

import time
from contextlib import ExitStack, suppress

import bpy
from bpy.types import Context

from ..core.problems.errors import HammeriteError
from .background import Running
from .rebuild import begin, current_build, current_graph, finish, is_out_of_date, refresh_entities
from .storage.provisional import without_undo_step
from .sync import watch

_SOON = 0.02
_LATER = 0.1
_SLOW = 0.04
"""A rebuild that takes more seconds than this would make a drag stutter."""
_PATIENCE = 0.08
"""Seconds to wait for a carve, before the window goes on without it."""
_TOOLS = ("TRANSFORM_OT", "MESH_OT", "GIZMOGROUP_OT", "VIEW3D_OT", "OBJECT_OT", "SCULPT_OT", "HAMMERITE_OT")
"""Other add-ons keep modal operators running for good, so only Blender's own tools and ours count as drags."""
_last_duration = [0.0]


def _wake() -> None:
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=_SOON)


def _tick() -> float | None:
    windows = bpy.context.window_manager.windows
    busy = any(window.screen.is_animation_playing for window in windows) or _is_running(_TOOLS)
    if (
        bpy.app.is_job_running("RENDER")
        or (busy and _last_duration[0] > _SLOW)
        or _is_running("HAMMERITE_OT_rebuild_audio_graph")
    ):
        return _LATER
    started, unfinished = time.perf_counter(), False
    for window in {window.scene: window for window in reversed(windows)}.values():
        if watch.is_watched(window.scene):
            with bpy.context.temp_override(window=window):
                unfinished |= _follow(bpy.context, started)
    return _LATER if unfinished else None


def _is_running(prefixes: str | tuple[str, ...]) -> bool:
    windows = bpy.context.window_manager.windows
    return any(operator.bl_idname.startswith(prefixes) for window in windows for operator in window.modal_operators)


def _follow(context: Context, started: float) -> bool:
    """Return whether a carve or a drag is still under way."""
    scene, state = context.scene, watch.watch_of(context.scene)
    before = current_graph(scene), state.out_of_date
    stale = is_out_of_date(context, thorough=False)
    earlier, state.running = state.running, None
    transforming = _is_running("TRANSFORM_OT")
    if transforming and state.before_drag is None:
        state.before_drag = current_build(scene)
    if scene.hammerite.live and (stale or (state.undone and watch.has_graph(scene))):
        # The graph goes on saying that it is out of date, and the button gives the reason.
        with suppress(HammeriteError), without_undo_step():
            state.running = _rebuild(context, earlier)
        _last_duration[0] = time.perf_counter() - started + (_PATIENCE if earlier else 0)
    elif (build := current_build(scene)) is not None:
        refresh_entities(context, build)
        state.keys.save_changes(scene)
    if earlier and earlier is not state.running:
        earlier.stop()
    if not transforming and state.running is None:
        state.before_drag = None
    state.undone &= state.running is not None
    if before != (current_graph(scene), state.out_of_date):
        for window in context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()
    return state.running is not None or state.before_drag is not None


def _rebuild(context: Context, earlier: Running | None) -> Running | None:
    """Rebuild, or return the carve if it needs longer. An earlier one serves if nothing has changed since it began."""
    job = begin(context, thorough=False)
    same = earlier and earlier.job.stamp == job.stamp and earlier.job.start is job.start
    running = earlier if earlier and same else Running(job)
    if not running.ends_within(0 if same else _PATIENCE):
        return running
    finish(context, running.finished_job())
    return None


def _stop() -> None:
    watch.listeners.remove(_wake)
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def register(undo: ExitStack) -> None:
    if not bpy.app.background:
        watch.listeners.append(_wake)
        undo.callback(_stop)
