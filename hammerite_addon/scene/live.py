"""Live rebuild: a timer that follows edits, outside Blender's own updates and without undo steps."""

import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Scene, Window

from ..core.carve import Carving
from ..core.problems.errors import HammeriteError
from ..core.steps import Task
from .rebuild import CarveJob, annotate, inspectors, is_out_of_date, next_job, store_carving
from .record.entries import has_graph
from .session import session
from .storage.builds import current_build, current_graph, history_of
from .storage.provisional import without_undo_step
from .sync import watch
from .sync.identity import keys_in

_SOON = 0.02
_LATER = 0.1
_SLOW = 0.04
"""A rebuild that takes more seconds than this would make a drag stutter."""
_FIRST_SLICE = 0.08
"""Seconds of carving before the window goes on without the result."""
_SLICE = 0.04
_BETWEEN_SLICES = 0.001
_QUIET = 0.4
"""Seconds without a change before the slow checks begin, since another edit would undo them."""
_TOOLS = ("TRANSFORM_OT", "MESH_OT", "GIZMOGROUP_OT", "VIEW3D_OT", "OBJECT_OT", "SCULPT_OT", "HAMMERITE_OT")
"""Other add-ons keep modal operators running for good, so only Blender's own tools and ours count as drags."""
_REBUILDERS = ("HAMMERITE_OT_rebuild_audio_graph", "HAMMERITE_OT_import_map")


@dataclass
class _Live:
    unfinished: tuple[CarveJob, Task[Carving | None]] | None = None
    seconds: float = 0
    """What the last rebuild took."""
    undone: bool = False
    """Whether the generated collection has yet to be looked at after an undo."""

    def close(self) -> None:
        for timer in filter(bpy.app.timers.is_registered, (_tick, _inspect)):
            bpy.app.timers.unregister(timer)


def is_carving(scene: Scene) -> bool:
    return session.of_scene(scene, _Live).unfinished is not None


def is_busy() -> bool:
    """Whether an animation is playing, or a tool is moving something or the view. Long work would make it stutter."""
    windows = bpy.context.window_manager.windows
    return any(window.screen.is_animation_playing for window in windows) or _is_running(_TOOLS)


def _wake() -> None:
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=_SOON)
    inspect_soon()


def inspect_soon() -> None:
    """Begin the slow checks, once nothing has changed for a moment."""
    if bpy.app.background:
        return
    if bpy.app.timers.is_registered(_inspect):
        bpy.app.timers.unregister(_inspect)
    bpy.app.timers.register(_inspect, first_interval=_QUIET)


def _tick() -> float | None:
    if bpy.app.is_job_running("RENDER") or _is_running(_REBUILDERS):
        return _LATER
    busy, waits = is_busy(), []
    for window in _watched_windows():
        live = session.of_scene(window.scene, _Live)
        with bpy.context.temp_override(window=window):
            waits.append(_LATER if busy and live.seconds > _SLOW else _follow(bpy.context, live))
    return min(filter(None, waits), default=None)


def _inspect() -> float | None:
    """Give the inspectors a slice, in each scene whose graph is up to date."""
    if bpy.app.is_job_running("RENDER") or is_busy() or bpy.app.timers.is_registered(_tick):
        return _QUIET
    for window in _watched_windows():
        if (build := current_build(window.scene)) and not history_of(window.scene).out_of_date:
            with bpy.context.temp_override(window=window):
                before = build.graph
                if not all(Task(inspect(bpy.context, before, False)).advance(_SLICE) for inspect in inspectors):
                    return _BETWEEN_SLICES
                if annotate(bpy.context, build) is not before:
                    _redraw()
    return None


def _watched_windows() -> list[Window]:
    """One for each watched scene that is shown."""
    windows = reversed(bpy.context.window_manager.windows)
    return [*{window.scene: window for window in windows if watch.is_watched(window.scene)}.values()]


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def _is_running(prefixes: str | tuple[str, ...]) -> bool:
    windows = bpy.context.window_manager.windows
    return any(operator.bl_idname.startswith(prefixes) for window in windows for operator in window.modal_operators)


def _follow(context: Context, live: _Live) -> float | None:
    """Return the seconds until the next look, if a carve or a drag is still under way."""
    scene, history, started = context.scene, history_of(context.scene), time.perf_counter()
    before = current_graph(scene), history.out_of_date
    stale = is_out_of_date(context, thorough=False)
    earlier, live.unfinished = live.unfinished, None
    transforming = _is_running("TRANSFORM_OT")
    if transforming and history.before_drag is None:
        history.before_drag = current_build(scene)
    if scene.hammerite.live and (stale or (live.undone and has_graph(scene))):
        # The graph goes on saying that it is out of date, and the button gives the reason.
        with suppress(HammeriteError), without_undo_step():
            live.unfinished = _rebuild(context, earlier)
        live.seconds = time.perf_counter() - started + (live.seconds if earlier else 0)
    elif (build := current_build(scene)) is not None:
        annotate(context, build)
        keys_in(scene).save_changes(scene)
    if before != (current_graph(scene), history.out_of_date):
        _redraw()
    if live.unfinished:
        return _BETWEEN_SLICES
    live.undone = False
    if not transforming:
        history.before_drag = None
    return _LATER if history.before_drag else None


def _rebuild(
    context: Context, earlier: tuple[CarveJob, Task[Carving | None]] | None
) -> tuple[CarveJob, Task[Carving | None]] | None:
    """Rebuild, or return the carve if it needs longer. An earlier one goes on if nothing has changed since it began."""
    job = next_job(context, thorough=False)
    if earlier and earlier[0].stamp == job.stamp and earlier[0].start is job.start:
        (job, task), seconds = earlier, _SLICE
    else:
        task, seconds = Task(job.steps()), _FIRST_SLICE
    if not task.advance(seconds):
        return job, task
    store_carving(context, job, task.result)
    return None


@persistent
def _on_undo(*_: object) -> None:
    for scene in filter(watch.is_watched, bpy.data.scenes):
        session.of_scene(scene, _Live).undone = True


def register(undo: ExitStack) -> None:
    if not bpy.app.background:
        watch.on_change.add(undo, _wake)


HANDLERS = (("undo_post", _on_undo), ("redo_post", _on_undo))
