"""What scripts/benchmarks/redraw.py runs."""

import gzip
import json
import os
from pathlib import Path
from statistics import median

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from hammerite_addon.scene.names import name_portals
from hammerite_addon.scene.rebuild import rebuild
from support.redraws import cost_of_a_frame


def add_level(path):
    sky, stone = bpy.data.materials.new("sky_day"), bpy.data.materials.new("stone")
    collection, brushes = bpy.data.collections.new("Brushes"), []
    for entry in json.loads(gzip.decompress(path.read_bytes()))["brushes"]:
        mesh = bpy.data.meshes.new(entry["name"])
        mesh.from_pydata(entry["vertices"], [], entry["faces"])
        mesh.materials.append(stone)
        mesh.materials.append(sky)
        for face in entry.get("sky", ()):
            mesh.polygons[face].material_index = 1
        brush = bpy.data.objects.new(entry["name"], mesh)
        brush.matrix_world = Matrix(entry.get("matrix", Matrix()))
        brush.hammerite.kind, brush.hammerite.order = entry["kind"], entry.get("order", 0)
        collection.objects.link(brush)
        brushes.append(brush)
    bpy.context.scene.collection.children.link(collection)
    return brushes


def report(what, costs):
    middle = sorted(costs, key=lambda cost: cost.seconds.total())[len(costs) // 2]
    worst = ", ".join(f"{name} {1000 * seconds:.1f}" for name, seconds in middle.seconds.most_common(3))
    buffers = median(cost.vertex_buffers for cost in costs)
    print(f"| {what} | {1000 * middle.seconds.total():.1f} | {middle.draw_calls} | {buffers:g} | {worst} |")


@pytest.mark.usefixtures("open_panels")
def test_measure(window):
    scene = bpy.context.scene
    scene.hammerite.live = False
    # Drawing ten thousand objects in software takes seconds a frame, and none of that is Python.
    window.space.show_object_viewport_mesh = False
    air = [brush for brush in add_level(Path(os.environ["LEVEL"])) if brush.hammerite.kind == "AIR"]
    graph, brush = rebuild(bpy.context), air[len(air) // 2]
    brush.select_set(True)
    bpy.context.view_layer.objects.active = brush
    scene.hammerite.view.overlay, scene.hammerite.view.show_sky_chain = "NONE", True
    yield from window.open_sidebar()
    apertures = graph.portals.id[graph.portals.aperture]
    name_portals(bpy.context, {portal: f"door {portal}" for portal in apertures[::10].tolist()})
    middle = graph.rooms.center[graph.room_brushes.name == brush.name][0]
    print(f"\n{len(graph.brushes):,} brushes, {len(graph.rooms):,} rooms, every panel open")
    print("| Frame | Python, ms | Draw calls | Vertex arrays filled | Most of it, ms |\n|---|---|---|---|---|")
    for view, direction, overlay in (("Perspective", (1, 1, -1), "LIGHTING"), ("Floorplan", (0, 0, -1), "ROOMS")):
        scene.hammerite.view.overlay = "NONE"
        yield from window.look(middle, direction, distance=120, ortho=view == "Floorplan")
        scene.hammerite.view.overlay = overlay
        report(f"{view}, first", [(yield from cost_of_a_frame(window))])
        unchanged, panned, edited = [], [], []
        for _ in range(5):
            unchanged.append((yield from cost_of_a_frame(window)))
        for _ in range(3):
            window.space.region_3d.view_location.x += 1
            panned.append((yield from cost_of_a_frame(window)))
        for _ in range(3):
            brush.location.y += 0.1
            rebuild(bpy.context)
            edited.append((yield from cost_of_a_frame(window)))
        for what, costs in (("unchanged", unchanged), ("panned", panned), ("after moving a brush", edited)):
            report(f"{view}, {what}", costs)
        assert not any(cost.vertex_buffers for cost in unchanged)
    for span, distance in (("120 m", 120), ("all", 2 * np.ptp(graph.rooms.center))):
        yield from window.look(middle, distance=distance, ortho=True)
        sliced, unchanged = [], []
        for step in range(5):
            scene.hammerite.view.top.depth = 1 + 0.1 * step
            sliced.append((yield from cost_of_a_frame(window)))
            unchanged.append((yield from cost_of_a_frame(window)))
        report(f"Floorplan of {span}, unchanged", unchanged)
        report(f"Floorplan of {span}, slice moved", sliced)
