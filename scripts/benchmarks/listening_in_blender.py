"""What scripts/benchmarks/listening.py runs. Times are the main thread's CPU time."""

import os
import time
from pathlib import Path

import bpy
import numpy as np

from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.ui.sound.readout import current_readout
from hammerite_addon.ui.views import baking, jobs
from support.hearing import add_ears, add_entity
from support.level_scene import add_level

HEADINGS = "Level", "Rebuild, s", "First answer after opening, s", "After an edit, s", "Full bake, s"
HEADINGS += "Longest slice of the draft, ms", "Of the full bake, ms"


def seconds_until(window, condition):
    start = time.thread_time()
    yield from window.until(condition, 600)
    return time.thread_time() - start


def measure(window, level, saved, slices):
    window.reset()
    yield
    bpy.context.scene.hammerite.live = False
    brushes, start = add_level(level), time.thread_time()
    graph = rebuild(bpy.context)
    rebuilding, edited = time.thread_time() - start, brushes[len(brushes) // 2].name
    room = np.lexsort((graph.rooms.volume, graph.exposure < 1))[-1]
    add_entity("Rain", "WEATHER")
    add_ears(graph.rooms.center[room]).select_set(False)
    rebuild(bpy.context)
    # Blender itself takes long to draw ten thousand objects, and none of that is ours.
    window.space.show_object_viewport_mesh = False
    window.space.show_region_ui = True
    bpy.ops.wm.save_as_mainfile(filepath=saved)
    yield
    slices.clear()
    bpy.ops.wm.open_mainfile(filepath=saved)
    yield
    opened = yield from seconds_until(window, lambda: current_readout(bpy.context))
    bpy.data.objects[edited].location.y += 0.1
    rebuild(bpy.context)
    after_edit = yield from seconds_until(window, lambda: current_readout(bpy.context))
    drafting = len(slices)
    full = yield from seconds_until(window, lambda: current_readout(bpy.context) and not baking.progress())
    answers = [f"{each:.2f} ({each / rebuilding:.2f})" for each in (opened, after_edit)]
    longest = [f"{1000 * max(part, default=0):.0f}" for part in (slices[:drafting], slices[drafting:])]
    return [Path(level).name.split(".")[0], f"{rebuilding:.2f}", *answers, f"{full:.1f}", *longest]


def test_measure(window, tmp_path, monkeypatch):
    slices, advance = [], jobs.Job.advance

    def timed(job):
        start = time.thread_time()
        advance(job)
        slices.append(time.thread_time() - start)

    monkeypatch.setattr(jobs.Job, "advance", timed)
    print(f"\n| {' | '.join(HEADINGS)} |\n|{'---|' * len(HEADINGS)}")
    for level in os.environ["LEVELS"].split(os.pathsep):
        row = yield from measure(window, level, str(tmp_path / "level.blend"), slices)
        print(f"| {' | '.join(row)} |", flush=True)
