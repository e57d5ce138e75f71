"""What scripts/benchmarks/modelling.py runs, in the window. Each edit is timed with the rebuild that follows it."""

import os
import time
from contextlib import suppress
from statistics import median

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

ROUNDS = 5
TOOLS = ("draw", "resize", "cut_opening", "clip", "snap_wall", "texture_wall", "drag_texture")


def milliseconds(work, cases, before=lambda _: None):
    """The median CPU time over the first few cases that are not refused."""
    times = []
    for case in cases:
        with suppress(HammeriteError, RuntimeError):
            before(case)
            start = time.thread_time()
            work(case)
            times.append(1000 * (time.thread_time() - start))
        if len(times) == ROUNDS:
            break
    return median(times) if times else float("nan")


def test_measure(window):
    add_level(os.environ["LEVEL"])
    context, ops, rng = bpy.context, bpy.ops.hammerite, np.random.default_rng(0)
    scene, graph = context.scene, rebuild(context)
    scene.hammerite_tools.material, scene.hammerite_tools.follow = bpy.data.materials.new("Brick"), True
    scene.hammerite.live, scene.tool_settings.use_snap = False, True
    rooms = rng.choice(np.flatnonzero(~graph.room_brushes.passage), 400)
    hits = list(
        filter(None, (wall_on_ray(graph, graph.rooms.center[room], (*rng.normal(size=2), 0)) for room in rooms))
    )
    unused = iter(hits)

    def move(hit):
        object_of(scene, hit.source).location.x += 0.25

    def face(hit):
        select_only(object_of(scene, hit.source))
        next(window.look(hit.point, direction=hit.normal - (0, 0, 0.3), distance=1))

    def preview(tool):
        stroke = Stroke(window.center, tuple(np.add(window.center, (150, 200))), shift=True)
        getattr(bpy.types, f"HAMMERITE_OT_{tool}").propose(context, stroke)

    def after_an_edit(hit):
        move(next(unused))
        rebuild(context, thorough=False)
        face(hit)

    previews = {tool: milliseconds(lambda _, tool=tool: preview(tool), hits, face) for tool in TOOLS}
    previews["draw, the first after an edit"] = milliseconds(lambda _: preview("draw"), hits, after_an_edit)

    def clip(hit):
        ops.clip(point=np.reshape(box_of(context.object), (2, 3)).mean(axis=0), normal=(1, 0.3, 0))

    def on_wall(hit):
        return {"point": hit.point, "normal": hit.normal}

    edits = {
        "Move a brush": move,
        "Blender's Add Cube": lambda hit: bpy.ops.mesh.primitive_cube_add(location=hit.point),
        "Draw a box": lambda hit: ops.add_box(kind="SOLID", location=hit.point),
        "Draw stairs": lambda hit: ops.add_stairs(kind="SOLID", location=hit.point),
        "Resize": lambda hit: ops.resize(brush=context.object.name, distance=0.2, **on_wall(hit)),
        "Cut Opening": lambda hit: ops.cut_opening(**on_wall(hit)),
        "Clip": clip,
        "Snap Wall": lambda hit: ops.snap_wall(**on_wall(hit)),
        "Texture Wall": lambda hit: ops.texture_wall(material="Brick", **on_wall(hit)),
        "Align Texture": lambda hit: ops.drag_texture(move=(0.2, 0), **on_wall(hit)),
    }
    times = {
        name: milliseconds(lambda hit, edit=edit: (edit(hit), rebuild(context, thorough=False)), unused, face)
        for name, edit in edits.items()
    }
    goal = times["Move a brush"] + times["Blender's Add Cube"]
    print("\n| Preview | ms |\n|---|---|", *[f"| {name} | {cost:.1f} |" for name, cost in previews.items()], sep="\n")
    print("\n| Commit | ms | ÷ (Add Cube + moving a brush) |\n|---|---|---|")
    print(*[f"| {name} | {cost:.0f} | {cost / goal:.2f} |" for name, cost in times.items()], sep="\n")
    window.reset()  # software would take long to draw it all
