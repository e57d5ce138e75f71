"""Watches the extension's Python while Blender draws."""

import sys
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field

import bpy
from gpu.types import GPUBatch, GPUVertBuf


def _entry_name(frame):
    """What Blender has called, if this is a call from Blender into the extension."""
    if frame.f_back is None and "bl_ext" in frame.f_globals.get("__name__", ""):
        # Draw handlers all come through one wrapper.
        return getattr(frame.f_locals.get("draw"), "__name__", frame.f_code.co_qualname)
    return None


@dataclass
class Work:
    entries: set = field(default_factory=set)
    draw_calls: int = 0
    vertex_buffers: int = 0


def work_of_a_frame(window):
    work = Work()

    def note(frame, event, function):
        if event == "call":
            work.entries.add(_entry_name(frame))
        elif event == "c_call":
            owner = type(getattr(function, "__self__", None))
            work.draw_calls += owner is GPUBatch
            work.vertex_buffers += owner is GPUVertBuf

    yield from _watched_frame(window, sys.setprofile, note)
    return work


def seconds_of_a_frame(window):
    """CPU time by entry point, with all that it calls: Blender's layouts, text and the graphics driver too."""
    seconds = Counter()

    def enter(frame, *_):
        if frame.f_back or not (name := _entry_name(frame)):
            return None
        frame.f_trace_lines, start = False, time.thread_time()

        def leave(_frame, event, _value):
            if event == "return":
                seconds[name] += time.thread_time() - start

        return leave

    yield from _watched_frame(window, sys.settrace, enter)
    return seconds


def _watched_frame(window, install, watcher):
    install(watcher)
    try:
        window.area.tag_redraw()
        yield
    finally:
        install(None)


@contextmanager
def every_panel_open():
    """Python cannot unfold a panel, so register those that start folded again, as ones that do not."""
    panels = [panel for panel in bpy.types.Panel.__subclasses__() if panel.__name__.startswith("HAMMERITE")]
    parents = {getattr(panel, "bl_parent_id", "") for panel in panels}
    options = {panel: getattr(panel, "bl_options", set()) for panel in panels if panel.__name__ not in parents}
    folded = [panel for panel in options if panel.is_registered and "DEFAULT_CLOSED" in options[panel]]
    for panel in folded:
        _register_again(panel, set())
    try:
        yield
    finally:
        for panel in folded:
            _register_again(panel, options[panel])


def _register_again(panel, options):
    bpy.utils.unregister_class(panel)
    panel.bl_options = options
    bpy.utils.register_class(panel)
