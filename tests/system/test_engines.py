"""The example's glTF, with awkward names, in Khronos's validator."""

import json
import xml.etree.ElementTree as ET

import pytest

from support.gltf import Gltf

AWKWARD = "a\"b' <c> & d/e\\f Двор 庭"
SPOIL = f"""
import bpy
from bl_ext.user_default.hammerite.scene.storage.builds import current_graph

objects, portals = bpy.data.objects, current_graph(bpy.context.scene).portals
bpy.ops.hammerite.name_portal(portal=int(portals.id[portals.name == "well"][0]), name={AWKWARD!r})
bpy.ops.hammerite.name_portal(portal=int(portals.id[portals.name == "market arch"][0]), name="mill_wheel")
objects["Cellar"].name = bpy.data.materials["Brick"].name = {AWKWARD!r}
objects["Crate"].name = "prop " + {AWKWARD!r}
objects["Rain"].name = "rain " + {AWKWARD!r}
objects["Apse"].hammerite.override_reverb, objects["Apse"].hammerite.reverb = True, (6, 5, 4)
objects["Barrel"].scale = 0, 0, 0
objects["Stall"].scale = -1, 2, 1
objects["Awning"].rotation_euler.z = 1
objects["Vault Lamp"].data.type = "AREA"
objects["Stairs Lamp"].data.type = "SPOT"
objects["Gold"].data.clear_geometry()
bpy.ops.hammerite.export_gltf(filepath="levels/market.glb")
bpy.ops.hammerite.name_portal(portal=int(portals.id[portals.name == "hall door"][0]), name="door " + {AWKWARD!r})
bpy.ops.hammerite.export_floorplan(filepath="../market.svg")
"""


@pytest.fixture(scope="module")
def project(blender, example_blend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("engines") / "game"
    folder.mkdir()
    blender(example_blend, "--python-exit-code", "1", "--python-expr", SPOIL, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def document(project):
    return json.loads((project / "levels" / "market.graph.json").read_bytes())


def test_the_validator_finds_no_errors_or_warnings(project, validate_gltf):
    report = validate_gltf(project / "levels" / "market.glb")
    assert [message for message in report["issues"]["messages"] if message["severity"] <= 1] == []
    assert report["info"]["hasTextures"]


def test_an_empty_level_is_valid(make_blend, validate_gltf, tmp_path):
    make_blend(f"bpy.ops.hammerite.export_gltf(filepath={str(tmp_path / 'empty.glb')!r})")
    assert validate_gltf(tmp_path / "empty.glb")["issues"]["numErrors"] == 0


def test_awkward_names_come_through(project, document):
    assert f"door {AWKWARD}" in ET.parse(project.parent / "market.svg").getroot().itertext()
    for key, field in (("rooms", "brush"), ("portals", "name"), ("materials", "name")):
        assert AWKWARD in [record[field] for record in document[key]]
    gltf = Gltf(project / "levels" / "market.glb")
    assert gltf.named(AWKWARD)["extras"]["name"] == AWKWARD
    assert gltf.named(f"{AWKWARD}-col")["extras"]["brush"] == AWKWARD
    assert AWKWARD in gltf.materials(gltf.named(f"{AWKWARD}-col"))
    for prefix in ("prop", "rain"):
        assert gltf.named(f"{prefix} {AWKWARD}")["extras"]["name"] == f"{prefix} {AWKWARD}"
