"""What scripts/benchmarks/redraw.py runs."""

import os
from collections import Counter

import bpy
import numpy as np

from hammerite_addon.scene.names import name_portals
from hammerite_addon.scene.rebuild import rebuild
from support.level_scene import add_level
from support.redraws import every_panel_open, seconds_of_a_frame, work_of_a_frame


def report(window, what, change=lambda: None, repeats=5):
    """Print the middle one of several frames, each after the change."""
    frames = []
    for _ in range(repeats):
        change()
        frames.append((yield from seconds_of_a_frame(window)))
        del frames[-1]["_tick"]  # The sound is baked between frames, and listening.py times that.
    change()
    work, seconds = (yield from work_of_a_frame(window)), sorted(frames, key=Counter.total)[repeats // 2]
    worst = ", ".join(f"{name} {1000 * each:.1f}" for name, each in seconds.most_common(4))
    print(
        f"| {what} | {1000 * seconds.total():.1f} | {work.draw_calls} | {work.vertex_buffers} | {worst} |", flush=True
    )
    return work


def test_measure(window):
    with every_panel_open():
        yield from measure(window)


def measure(window):
    scene = bpy.context.scene
    scene.hammerite.live = False
    # Blender itself takes long to draw ten thousand objects, and none of that is Python.
    window.space.show_object_viewport_mesh = False
    air = [brush for brush in add_level(os.environ["LEVEL"]) if brush.hammerite.kind == "AIR"]
    graph, brush = rebuild(bpy.context), air[len(air) // 2]
    brush.select_set(True)
    bpy.context.view_layer.objects.active = brush
    scene.hammerite.view.show_sky_chain = True
    yield from window.open_sidebar()
    apertures = graph.portals.id[graph.portals.aperture]
    name_portals(bpy.context, {portal: f"door {portal}" for portal in apertures[::10].tolist()})
    middle = graph.rooms.center[graph.room_brushes.name == brush.name][0]
    print(f"\n{len(graph.brushes):,} brushes, {len(graph.rooms):,} rooms, every panel open")
    print("| Frame | Python, ms | Draw calls | Vertex arrays filled | Most of it, ms |\n|---|---|---|---|---|")

    def pan():
        window.space.region_3d.view_location.x += 0.01

    def edit():
        brush.location.y += 0.1
        rebuild(bpy.context)

    def move_slice():
        scene.hammerite.view.top.depth += 0.01

    for view, distance in (("Perspective", 120), ("Floorplan", 120), ("Floorplan of all", 3 * np.ptp(graph.rooms.box))):
        flat = view != "Perspective"
        yield from window.look(middle, (0, 0, -1) if flat else (1, 1, -1), distance, ortho=flat)
        assert not (yield from report(window, f"{view}, unchanged", repeats=9)).vertex_buffers
        yield from report(window, f"{view}, panned", pan)
        yield from report(window, f"{view}, after moving a brush", edit, repeats=3)
        if flat:
            yield from report(window, f"{view}, slice moved", move_slice)
