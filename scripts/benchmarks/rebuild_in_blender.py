"""The part of rebuild.py that Blender runs."""

import json
import resource
import sys
import time
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from statistics import median

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support.level_scene import add_level

EDITS = 15
LEVEL, FOLDER, CLOCK = sys.argv[-3:]
clock = getattr(time, CLOCK)


def seconds(work: Callable[[], object]) -> float:
    start = clock()
    work()
    return clock() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def fresh(level: str) -> list[bpy.types.Object]:
    bpy.ops.wm.read_homefile(use_empty=True)
    return add_level(level)


def time_edit(brush: bpy.types.Object) -> float:
    brush.location.x += 0.25
    return seconds(bpy.ops.hammerite.rebuild_audio_graph)


def time_update(brush: bpy.types.Object) -> float:
    """What Blender takes to evaluate the scene after any change, as it does before an edit's rebuild and after."""
    brush.location.x += 0.25
    return seconds(bpy.context.view_layer.update)


def time_opening(path: Path) -> float:
    """Our share: from the file being open to its graph being there and known to be up to date."""
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return seconds(bpy.ops.hammerite.rebuild_audio_graph)


def time_exact(brushes: list[bpy.types.Object]) -> float:
    def step_of(brush: bpy.types.Object) -> tuple[int, str]:
        return brush.hammerite.order, brush.hammerite.kind

    first, *others = sorted(brushes, key=step_of)
    for (_, kind), group in groupby(others, step_of):
        boolean = first.modifiers.new(kind, "BOOLEAN")
        boolean.solver, boolean.operation = "EXACT", "UNION" if kind == "AIR" else "DIFFERENCE"
        boolean.operand_type, boolean.collection = "COLLECTION", bpy.data.collections.new(kind)
        boolean.show_viewport = False
        for brush in group:
            boolean.collection.objects.link(brush)
    bpy.context.view_layer.update()
    for boolean in first.modifiers:
        boolean.show_viewport = True
    return seconds(bpy.context.view_layer.update)


def main(level: str, folder: str) -> None:
    fresh(level)
    blenders_own = peak_megabytes()
    rebuilds = []
    for _ in range(3):
        brushes = fresh(level)
        rebuilds.append(seconds(bpy.ops.hammerite.rebuild_audio_graph))
    edit = median(time_edit(brushes[len(brushes) * each // (EDITS + 1)]) for each in range(1, EDITS + 1))
    middle = brushes[len(brushes) // 2].name
    memory, opening = peak_megabytes() - blenders_own, time_opening(Path(folder, "level.blend"))
    first_edit = time_edit(bpy.data.objects[middle])
    update = median(time_update(bpy.data.objects[middle]) for _ in range(5))
    times = [min(rebuilds), time_exact(fresh(level)), edit, update, opening, first_edit, memory]
    Path(folder, "times.json").write_text(json.dumps(times))


if __name__ == "__main__":
    main(LEVEL, FOLDER)
