"""The shell in the exported glTF, on shapes that are finer than the tolerance."""

from collections import Counter
from pathlib import Path

import bpy
import pytest

from support.brushes import add_box
from support.gltf import Gltf

SLIVERS = Path(__file__).parents[4] / "shared" / "maps" / "dialects" / "q2_missing_faces.map"


def spheres_pole_to_pole():
    add_box("Hall", (-2, -2, -2), (2, 2, 2))
    for z in (-0.5, 0.5):
        bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32, radius=0.5, location=(0, 0, z))
        bpy.context.object.hammerite.kind = "SOLID"


def map_with_slivers():
    if not SLIVERS.exists():
        pytest.skip("The map is not here")
    bpy.ops.hammerite.import_map(filepath=str(SLIVERS))
    add_box("Around", (-99, -99, -99), (99, 99, 99))


@pytest.mark.usefixtures("scene")
@pytest.mark.parametrize("build", [spheres_pole_to_pole, map_with_slivers])
def test_every_edge_has_a_partner(build, tmp_path):
    build()
    bpy.ops.hammerite.export_gltf(filepath=str(tmp_path / "level.glb"))
    gltf = Gltf(tmp_path / "level.glb")
    triangles = [
        each for node in gltf.of_kind("room", "sky") if "mesh" in node for each in gltf.triangles(node).tolist()
    ]
    edges = Counter((tuple(each[at - 1]), tuple(each[at])) for each in triangles for at in range(3))
    assert len(triangles) > 100
    assert all(edges[end, start] == count for (start, end), count in edges.items())
