"""Watches the extension's Python while Blender draws."""

import sys
import time
from collections import Counter
from contextlib import contextmanager

import bpy
from gpu.types import GPUBatch, GPUVertBuf


class DrawingCost:
    """A profiler for the calls that Blender makes into the extension. Its own overhead counts against them."""

    def __init__(self):
        self.seconds = Counter()
        """CPU time by entry point, less the GPU driver's, which on a virtual screen does a graphics card's work."""
        self.draw_calls = 0
        self.vertex_buffers = 0
        self._entry, self._name, self._since = None, "", 0.0

    def __enter__(self):
        sys.setprofile(self._note)
        return self

    def __exit__(self, *_):
        sys.setprofile(None)

    def _note(self, frame, event, function):
        if self._entry is None:
            if event == "call" and frame.f_back is None and "bl_ext" in frame.f_globals.get("__name__", ""):
                drawing = frame.f_locals.get("draw")  # draw handlers all come through one wrapper
                self._name = getattr(drawing, "__name__", frame.f_code.co_qualname)
                self._entry, self._since = frame, time.thread_time()
        elif event == "return":
            if frame is self._entry:
                self._stop_clock()
                self._entry = None
        elif event != "call":
            owner = type(getattr(function, "__self__", None))
            if owner is GPUBatch and event == "c_call":
                self.draw_calls += 1
                self._stop_clock()
            elif owner is GPUBatch:
                self._since = time.thread_time()
            elif owner is GPUVertBuf and event == "c_call":
                self.vertex_buffers += 1

    def _stop_clock(self):
        self.seconds[self._name] += time.thread_time() - self._since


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


def cost_of_a_frame(window):
    with DrawingCost() as cost:
        window.area.tag_redraw()
        yield
    return cost
