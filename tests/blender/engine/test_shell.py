"""What the shell brings to the glTF besides its shape."""

import runpy
from pathlib import Path

import bpy
import numpy as np
import pytest

from support.gltf import Gltf

MARKET = Path(__file__).parents[3] / "examples" / "market.py"


@pytest.fixture
def export(scene, tmp_path):
    def run():
        bpy.ops.hammerite.export_gltf(filepath=str(tmp_path / "level.glb"))
        return Gltf(tmp_path / "level.glb")

    return run


def areas(triangles):
    triangles = np.pad(triangles, ((0, 0), (0, 0), (0, 3 - triangles.shape[2])))
    return np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)), axis=1) / 2


def test_the_second_uv_map_is_a_lightmap_with_a_box_for_each_room(export):
    runpy.run_path(str(MARKET))["build"]()
    gltf = export()
    for room in (node for node in gltf.of_kind("room") if "mesh" in node):
        uvs, lightmap = gltf.corners(room, "TEXCOORD_1"), room["extras"]["lightmap"]
        own = (uvs - lightmap["box"][:2]) / lightmap["box"][2:]
        assert 0 < own.min() < own.max() < 1
        assert areas(own * lightmap["texels"]).sum() / areas(gltf.triangles(room)).sum() == pytest.approx(25, rel=0.1)
    assert all("TEXCOORD_1" not in each["attributes"] for sky in gltf.of_kind("sky") for each in gltf.primitives(sky))
