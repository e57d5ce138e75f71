"""What scripts/benchmarks/modelling.py runs. Each edit is timed together with the rebuild that follows it."""

import os
import time
from contextlib import suppress
from statistics import median

import bpy
import numpy as np

from hammerite_addon.core.modelling.openings import frame_at, placed_opening
from hammerite_addon.core.modelling.picking import wall_on_ray, wall_outline
from hammerite_addon.core.modelling.snapping import plane_behind
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.modelling.fitting import refit_openings
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.sync.reader import object_of
from support.level_scene import add_level
from support.modelling import box_of, select

ROUNDS = 5


def milliseconds(work, cases):
    """The median CPU time over the first few cases that are not refused."""
    times = []
    for case in cases:
        start = time.process_time()
        with suppress(HammeriteError, RuntimeError):
            work(case)
            times.append(1000 * (time.process_time() - start))
        if len(times) == ROUNDS:
            break
    return median(times) if times else float("nan")


def test_measure(scene):
    add_level(os.environ["LEVEL"])
    context, ops, rng = bpy.context, bpy.ops.hammerite, np.random.default_rng(0)
    graph, material = rebuild(context), bpy.data.materials.new("Brick").name
    rays = [(graph.rooms.center[rng.integers(len(graph.rooms))], (*rng.normal(size=2), 0)) for _ in range(200)]
    hits = list(filter(None, (wall_on_ray(graph, *ray) for ray in rays)))

    def preview_opening(hit):
        placed_opening(graph, frame_at(graph, hit.point, hit.normal), np.array([1, 2.1]), np.zeros(2), True)

    def move(hit):
        object_of(scene, hit.source).location.x += 0.25

    def clip(hit):
        select(brush := object_of(scene, hit.source))
        ops.clip(point=np.reshape(box_of(brush), (2, 3)).mean(axis=0), normal=(1, 0.3, 0))

    times = {
        "Find the wall under the mouse": milliseconds(lambda ray: wall_on_ray(graph, *ray), rays),
        "Preview an opening": milliseconds(preview_opening, hits),
        "Preview a snap": milliseconds(lambda hit: (wall_outline(graph, hit), plane_behind(graph, hit)), hits),
    }
    unused = iter(hits)
    for name, edit in {
        "Move a brush": move,
        "Blender's Add Cube": lambda hit: bpy.ops.mesh.primitive_cube_add(location=hit.point),
        "Add Box": lambda hit: ops.add_box(kind="SOLID", location=hit.point),
        "Cut Opening": lambda hit: ops.cut_opening(point=hit.point, normal=hit.normal),
        "Clip": clip,
        "Snap Wall": lambda hit: ops.snap_wall(point=hit.point, normal=hit.normal),
        "Texture Wall": lambda hit: ops.texture_wall(point=hit.point, normal=hit.normal, material=material),
    }.items():
        times[name] = milliseconds(lambda hit, edit=edit: (edit(hit), rebuild(context)), unused)
    graph = rebuild(context)
    times["Check that the openings fit"] = milliseconds(lambda _: refit_openings(context, graph, graph), hits)
    print("\n| Task | ms | ÷ moving a brush |\n|---|---|---|")
    for name, cost in times.items():
        print(f"| {name} | {cost:.1f} | {cost / times['Move a brush']:.3f} |")
