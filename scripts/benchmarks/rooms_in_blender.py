"""The part of rooms.py that Blender runs."""

import json
import sys
import time
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support.level_scene import add_level


def peak_megabytes() -> float:
    """Since the last call, so that building the level does not count. It needs Linux."""
    kilobytes = Path("/proc/self/status").read_text("ascii").split("VmHWM:")[1].split()[0]
    Path("/proc/self/clear_refs").write_text("5", "ascii")
    return int(kilobytes) / 1024


def time_exact(level: Path) -> float:
    """The solids, taken out of the one air brush that comes last."""
    bpy.ops.wm.read_homefile(use_empty=True)
    *solids, air = add_level(level)
    boolean = air.modifiers.new("Solids", "BOOLEAN")
    boolean.solver, boolean.operand_type = "EXACT", "COLLECTION"
    boolean.collection = bpy.data.collections.new("Solids")
    for solid in solids:
        boolean.collection.objects.link(solid)
    start = time.process_time()
    bpy.context.view_layer.update()
    return time.process_time() - start


def main(level: Path, results: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    if level.suffix == ".gz":
        add_level(level)
    elif level.suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(level))
    elif level.suffix == ".obj":
        bpy.ops.wm.obj_import(filepath=str(level))
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(True)
    peak_megabytes()
    before, start = peak_megabytes(), time.process_time()
    if level.suffix == ".map":
        bpy.ops.hammerite.import_map(filepath=str(level))
    else:
        bpy.ops.hammerite.find_rooms()
    bpy.ops.hammerite.rebuild_audio_graph()
    seconds, memory = time.process_time() - start, peak_megabytes() - before
    faces = [len(obj.data.polygons) for obj in bpy.data.objects if obj.hammerite.kind == "AIR"]
    bpy.ops.hammerite.export_audio_graph(filepath=str(results))
    portals = len(json.loads(results.read_bytes())["portals"])
    generated = {part.object for part in bpy.context.scene.hammerite.parts}
    walls = [
        obj for obj in bpy.data.objects if obj.type == "MESH" and obj.hammerite.kind != "AIR" and obj not in generated
    ]
    triangles = sum(len(obj.data.loops) - 2 * len(obj.data.polygons) for obj in walls)
    exact = time_exact(level) if level.name.startswith("solids") else 0
    results.write_text(json.dumps([triangles, portals, faces, seconds, memory, exact]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[-2:]))
