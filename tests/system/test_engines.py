"""The example's glTF, with awkward names, in Khronos's validator and in real Godot."""

import json
import shutil
import xml.etree.ElementTree as ET

import numpy as np
import pytest

from build import ROOT
from hammerite_addon.core.formats.graph.reading import read_graph
from support.gltf import Gltf, y_up

AWKWARD = "a\"b' <c> & d/e\\f Двор 庭"
SPOIL = f"""
import bpy
from mathutils import Matrix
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
    folder = tmp_path_factory.mktemp("engines") / "godot"
    shutil.copytree(ROOT / "examples" / "godot", folder, ignore=shutil.ignore_patterns(".godot", "market.*"))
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


@pytest.fixture(scope="module")
def graph(project):
    return read_graph(project / "levels" / "market.graph.json").graph


@pytest.fixture(scope="module")
def points(graph):
    """200 in and around the rooms, small ones as often as large, and none within a centimetre of a change."""
    random = np.random.default_rng(6)
    low, high = np.resize(graph.rooms.box, (400, 2, 3)).transpose(1, 0, 2)
    found = np.vstack([(-12.5, 0.5, 1), low + (high - low) * random.uniform(-0.1, 1.1, (400, 3))])
    steps = 0.01 * np.vstack([np.eye(3), -np.eye(3)])
    return found[np.all([graph.rooms_at(found + step) == graph.rooms_at(found) for step in steps], axis=0)][:200]


@pytest.fixture(scope="module")
def imported(godot, project):
    shutil.copy(ROOT / "tests" / "system" / "godot" / "probe.gd", project)
    done = godot("--path", project, "--import")
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return project


@pytest.fixture(scope="module", params=["GodotPhysics3D", "Jolt Physics"])
def answers(request, godot, imported, document, points):
    openings = [portal["name"] for portal in document["portals"] if portal["name"]]
    questions = {"points": y_up(points).tolist(), "drop": [-8.7, 3, 2], "openings": openings}
    (imported / "questions.json").write_text(json.dumps(questions))
    (imported / "override.cfg").write_text(f'[physics]\n3d/physics_engine="{request.param}"\n')
    (imported / "answers.json").unlink(missing_ok=True)
    done = godot("--path", imported, "--fixed-fps", "60", "--quit-after", "6000", "--script", "probe.gd")
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return json.loads((imported / "answers.json").read_bytes())


def test_godot_finds_the_same_rooms(answers, graph, points):
    expected = graph.rooms_at(points).tolist()
    assert len(expected) == 200
    assert set(expected) == {0, *graph.rooms.id.tolist()}
    assert graph.room_brushes.name[graph.room_rows(expected[:1])] == ["Hall"]  # within the apse too
    assert answers["at"] == expected
    assert [set(areas) for areas in answers["areas"]] == [{room} - {0} for room in expected]


def test_a_sound_in_shared_space_is_heard_directly_and_with_the_bigger_rooms_reverb(answers):
    buses = {area["brush"]: area["bus"] for area in answers["rooms"]}
    assert buses["Hall"] != buses["Apse"]
    assert answers["heard"] == ["Master", buses["Hall"]]


def test_a_body_lands_on_the_floor_of_the_hall(answers):
    assert answers["ball"] == pytest.approx([-8.7, 0.5, 2], abs=0.05)


def test_the_walker_stands_in_the_street(answers):
    assert answers["label"].startswith("Street: exterior")


def test_each_room_has_its_reverb(answers, document):
    for area, room in zip(answers["rooms"], document["rooms"], strict=True):
        assert (area["id"], area["brush"]) == (room["id"], room["brush"])
        assert area["reverb"] == pytest.approx(room["reverb"], abs=1e-4)
        assert (area["room_size"] < 0) == room["passage"]
    sizes = [area["room_size"] for area in sorted(answers["rooms"], key=lambda area: area["reverb"][1])]
    assert sizes == sorted(sizes)
    assert 0 <= sizes[-1] <= 1
    assert len(set(sizes)) > 3


def test_named_portals_have_their_rooms_and_doors(answers, document):
    for portal in filter(lambda portal: portal["name"], document["portals"]):
        found = answers["portals"][portal["name"]]
        assert found["id"] == portal["id"]
        assert found["rooms"] == found["sides"] == [portal["box"]["back_room"], portal["box"]["front_room"]]
    doors = {opening: found["doors"] for opening, found in answers["portals"].items()}
    assert doors == {
        "hall door": [["Hall Door", 1]],
        "cellar door": [["Cellar Door", 0]],
        "mill_wheel": [],
        AWKWARD: [],
    }
