"""The part of terrain.py that Blender runs."""

import resource
import sys
import time
from pathlib import Path
from statistics import median

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support.gltf import Gltf
from support.level_scene import add_level


def saved_size(path: Path) -> int:
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    return path.stat().st_size


def time_stroke(mesh: bpy.types.Mesh, vertex: int) -> float:
    mesh.vertices[vertex].co.z += 0.1
    start = time.process_time()
    bpy.ops.hammerite.rebuild_audio_graph()
    return time.process_time() - start


def main(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    brushes = add_level(folder / "level.json.gz")
    source, sculpted = sum(len(brush.data.loop_triangles) for brush in brushes), brushes[-1].data
    before, start = saved_size(folder / "level.blend"), time.process_time()
    bpy.ops.hammerite.rebuild_audio_graph()
    seconds, memory = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    after = saved_size(folder / "level.blend")
    shown = sum(
        len(obj.data.loop_triangles) for obj in bpy.data.collections["Hammerite"].all_objects if obj.visible_get()
    )
    bpy.ops.hammerite.export_audio_graph(filepath=str(folder / "graph.json"))
    graph = (folder / "graph.json").stat().st_size
    bpy.ops.hammerite.export_gltf(filepath=str(folder / "level.glb"), with_bake=False)
    gltf = Gltf(folder / "level.glb")
    exported = sum(len(gltf.triangles(node)) for node in gltf.of_kind("room", "sky"))
    stroke = median(time_stroke(sculpted, len(sculpted.vertices) * each // 7) for each in range(1, 6))
    row = (
        *(f"{source:,}", f"{seconds:.2f}", f"{1e6 * seconds / source:.0f}", f"{1000 * stroke:.0f}"),
        *(
            f"{memory:.0f}",
            f"{shown / source:.2f}",
            f"{exported / source:.2f}",
            f"{after / before:.1f}",
            f"{graph / source:.0f}",
        ),
    )
    (folder / "row.txt").write_text(" | ".join(row))


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
