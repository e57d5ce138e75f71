"""What scripts/benchmarks/modelling.py runs, in the window. Each edit is timed with the rebuild that follows it."""

import os
import time
from contextlib import suppress
from functools import partial

import bpy
import numpy as np

from hammerite_addon.core.modelling.picking import wall_on_ray
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.sync.reader import object_of
from hammerite_addon.ui.modelling.strokes import Stroke
from support.level_scene import add_level
from support.modelling import box_of
from support.scenes import select_only

ROUNDS = 7
TOOLS = ("draw", "resize", "cut_opening", "clip", "snap_wall", "texture_wall", "drag_texture")


def timed(work):
    """In milliseconds of CPU."""
    start = time.thread_time()
    work()
    return 1000 * (time.thread_time() - start)


def first_few(measure, cases):
    """The results for the first cases that are not refused."""
    found = []
    for case in cases:
        with suppress(HammeriteError, RuntimeError):
            found.append(measure(case))
        if len(found) == ROUNDS:
            break
    return np.array(found)


def test_measure(window):
    add_level(os.environ["LEVEL"])
    context, ops, rng = bpy.context, bpy.ops.hammerite, np.random.default_rng(0)
    scene, graph = context.scene, rebuild(context)
    scene.hammerite_tools.material, scene.hammerite_tools.follow = bpy.data.materials.new("Brick"), True
    scene.hammerite.live, scene.tool_settings.use_snap = False, True
    rooms = rng.choice(np.flatnonzero(~graph.room_brushes.passage), 600)
    hits = list(
        filter(None, (wall_on_ray(graph, graph.rooms.center[room], (*rng.normal(size=2), 0)) for room in rooms))
    )
    unused = iter(hits)

    def move(hit):
        object_of(scene, hit.source).location.x += 0.25

    def face(hit):
        select_only(object_of(scene, hit.source))
        next(window.look(hit.point, direction=hit.normal - (0, 0, 0.3), distance=1))

    def preview(tool, hit):
        face(hit)
        stroke = Stroke(window.center, tuple(np.add(window.center, (150, 200))), shift=True)
        return timed(lambda: getattr(bpy.types, f"HAMMERITE_OT_{tool}").propose(context, stroke))

    def after_an_edit(hit):
        move(next(unused))
        rebuild(context, thorough=False)
        return preview("draw", hit)

    previews = {tool: np.median(first_few(partial(preview, tool), hits)) for tool in TOOLS}
    previews["draw, the first after an edit"] = np.median(first_few(after_an_edit, hits))

    def clip(hit):
        ops.clip(point=np.reshape(box_of(context.object), (2, 3)).mean(axis=0), normal=(1, 0.3, 0))

    def on_wall(hit):
        return {"point": hit.point, "normal": hit.normal}

    def add_cube(hit):
        bpy.ops.mesh.primitive_cube_add(location=hit.point)

    def committed(edit, hit):
        return timed(lambda: (edit(hit), rebuild(context, thorough=False)))

    def beside_the_goal(edit, hit):
        """Brushes differ widely in what they cost to carve, so each tool is held against moving the same one."""
        face(hit)
        return committed(edit, hit), committed(move, hit), committed(add_cube, hit)

    edits = {
        "Draw a box": lambda hit: ops.add_box(kind="SOLID", location=hit.point),
        "Draw stairs": lambda hit: ops.add_stairs(kind="SOLID", location=hit.point),
        "Resize": lambda hit: ops.resize(brush=context.object.name, distance=0.2, **on_wall(hit)),
        "Cut Opening": lambda hit: ops.cut_opening(**on_wall(hit)),
        "Clip": clip,
        "Snap Wall": lambda hit: ops.snap_wall(**on_wall(hit)),
        "Texture Wall": lambda hit: ops.texture_wall(material="Brick", **on_wall(hit)),
        "Align Texture": lambda hit: ops.drag_texture(move=(0.2, 0), **on_wall(hit)),
    }
    print("\n| Preview | ms |\n|---|---|", *[f"| {name} | {cost:.1f} |" for name, cost in previews.items()], sep="\n")
    print("\n| Commit | ms | Move the brush | Add Cube | ÷ their sum |\n|---|---|---|---|---|")
    for name, edit in edits.items():
        times = first_few(partial(beside_the_goal, edit), unused)
        ratio = np.median(times[:, 0] / times[:, 1:].sum(axis=1))
        print(f"| {name} |", *[f"{cost:.0f} |" for cost in np.median(times, axis=0)], f"{ratio:.2f} |", flush=True)
    window.reset()  # software would take long to draw it all
