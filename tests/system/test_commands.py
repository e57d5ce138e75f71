"""The commands, through ``blender -c hammerite`` and through the launcher of the pip package."""

import json
import os
import shutil
import sys
import xml.etree.ElementTree as ET

import jsonschema
import numpy as np
import pytest
from scipy.io import wavfile

from build import ROOT
from support import quake
from support.graphs import AWKWARD, SCHEMA

_HOUSE = f"""
import sys
sys.path.append({str(ROOT / "tests")!r})
from support import house_scene
"""
_LEVELS = f"""{_HOUSE}
def save(name):
    bpy.ops.wm.save_as_mainfile(filepath=FOLDER + "/" + name + ".blend", copy=True)
house_scene.add_house({AWKWARD!r})
save("good")
house_scene.add_near_miss()
save("warned")
house_scene.add_open_box()
save("broken")
other = bpy.data.scenes.new("Other")
other.collection.objects.link(bpy.data.objects["Yard"])
save("two scenes")
extras = bpy.data.collections.new("Extras")
bpy.context.scene.collection.children.link(extras)
extras.objects.link(bpy.data.objects["Leaky"])
bpy.context.scene.collection.objects.unlink(bpy.data.objects["Leaky"])
layer = bpy.context.window_manager.windows[0].view_layer = bpy.context.scene.view_layers.new("Second")
layer.layer_collection.children["Extras"].exclude = True
save("two layers")
bpy.ops.hammerite.add_tilemap()
bpy.context.object.hammerite.tilemap.wall_tiles = "3-x"
save("bad tiles")
"""


@pytest.fixture(scope="module")
def levels(make_blend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("levels é")
    make_blend(f"FOLDER = {str(folder)!r}\n{_LEVELS}")
    (folder / "cut.blend").write_bytes((folder / "good.blend").read_bytes()[:2000])
    (folder / "text.blend").write_text("version https://git-lfs.github.com/spec/v1\n")
    saved = {path: path.read_bytes() for path in folder.iterdir()}
    yield folder
    assert {path: path.read_bytes() for path in folder.iterdir()} == saved, "a command changed the levels' folder"


@pytest.fixture
def in_blender(blender, levels, tmp_path):
    def start(level, *arguments, **options):
        return blender(levels / f"{level}.blend", "-c", "hammerite", *arguments, cwd=tmp_path, **options)

    return start


@pytest.fixture
def hammerite(run, tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "hammerite_addon"]
    return lambda *arguments, **options: run(*command, *arguments, cwd=tmp_path, env=environment, **options)


@pytest.fixture(scope="module")
def graph(blender, levels, tmp_path_factory):
    path = tmp_path_factory.mktemp("graph") / "good.json"
    blender(levels / "good.blend", "-c", "hammerite", "export", "-o", path, "--strict")
    return path


def test_an_export_follows_the_schema_and_keeps_awkward_names(graph):
    document = json.loads(graph.read_bytes())
    jsonschema.validate(document, SCHEMA)
    assert (document["up"], {room["brush"] for room in document["rooms"]}) == ("Y", {"Yard", "Doorway", AWKWARD})


def test_several_levels_give_the_worst_status_and_the_same_bytes(hammerite, levels, graph, tmp_path):
    done = hammerite("export", levels / "broken.blend", levels / "good.blend", "-o", "out/{name}.json", status=1)
    assert "Leaky" in done.stderr
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [graph.read_bytes()]


@pytest.mark.parametrize(("level", "options"), [("broken", []), ("warned", ["--strict"])])
def test_a_level_that_fails_leaves_earlier_output_alone(in_blender, tmp_path, level, options):
    (tmp_path / "graph.json").write_text("earlier")
    in_blender(level, "export", "-o", "graph.json", "--gltf", "level.glb", *options, status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_gltf_that_cannot_be_written_holds_back_the_graph(in_blender, tmp_path):
    (tmp_path / "level.glb").mkdir()
    in_blender("good", "export", "-o", "graph.json", "--gltf", "level.glb", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["level.glb"]


_FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
"""
_KILL_BEFORE_RENAMING = """
import os, sys
def hook(event, arguments):
    if event == "os.rename" and ".hammerite-" in str(arguments[0]):
        os.kill(os.getpid(), 9)
sys.addaudithook(hook)
"""


@pytest.mark.parametrize("mishap", [_FULL_DISK, _KILL_BEFORE_RENAMING], ids=["full disk", "kill"])
def test_a_mishap_leaves_both_earlier_files(blender, levels, tmp_path, mishap):
    earlier = [tmp_path / "graph.json", tmp_path / "level.glb"]
    for path in earlier:
        path.write_text("earlier")
    command = ["-c", "hammerite", "export", "-o", earlier[0], "--gltf", earlier[1]]
    done = blender(levels / "good.blend", "--python-expr", mishap, *command, status=None)
    assert [path.read_text() for path in earlier] == ["earlier"] * 2
    if mishap == _FULL_DISK:
        assert (done.returncode, "unexpected" in done.stderr) == (2, False), done.stderr
    else:
        assert len(list(tmp_path.glob(".hammerite-*.new"))) == 2
        blender(levels / "good.blend", *command)
    assert sorted(tmp_path.iterdir()) == earlier


@pytest.mark.parametrize("level", ["missing", "cut", "text"])
def test_an_unreadable_level_never_exports_the_default_scene(in_blender, hammerite, levels, tmp_path, level):
    assert "hammerite: " in in_blender(level, "export", "-o", "graph.json", status=2).stderr
    assert f"{level}.blend" in hammerite("export", levels / f"{level}.blend", "-o", "graph.json", status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_command_needs_a_level_and_its_arguments(blender, in_blender):
    assert "No level is open" in blender("-c", "hammerite", "check", status=2).stderr
    assert "--output" in in_blender("good", "export", status=2).stderr


def test_check_prints_a_line_for_each_problem(in_blender):
    (line,) = [line for line in in_blender("warned", "check").stdout.splitlines() if ": warning: " in line]
    assert "Corridor" in line


def test_check_prints_json(hammerite, levels):
    names = [levels / f"{name}.blend" for name in ("broken", "missing")]
    broken, missing = json.loads(hammerite("check", "--json", *names, status=2).stdout)
    assert (broken["status"], [problem["severity"] for problem in broken["diagnostics"]]) == (1, ["error", "warning"])
    assert (missing["status"], missing["level"]) == (2, str(names[1]))


def test_another_scene_can_be_chosen(in_blender, tmp_path):
    in_blender("two scenes", "export", "--scene", "Other", "-o", "graph.json", "--gltf", "level.glb")
    assert [room["brush"] for room in json.loads((tmp_path / "graph.json").read_bytes())["rooms"]] == ["Yard"]


def test_the_saved_view_layer_counts(in_blender, hammerite, levels):
    assert (
        "Leaky" not in in_blender("two layers", "check").stdout + hammerite("check", levels / "two layers.blend").stdout
    )


def test_what_stops_the_rebuild_is_an_error_of_the_level(in_blender):
    assert "3-x" in in_blender("bad tiles", "check", status=1).stdout


def test_listen_hears_the_same_in_a_level_and_in_its_graph(in_blender, hammerite, graph, tmp_path):
    (tmp_path / "points.json").write_text("[[-4, 3, 1], [6, 1, 1], [3.5, 2.5, 1]]")
    in_blender("good", "listen", "--points", "points.json", "-o", "level.json")
    hammerite("listen", graph, "--points", "points.json", "-o", "graph.json")
    from_level, from_graph = (
        [entry["weather"][0]["level_db"] for entry in json.loads((tmp_path / name).read_bytes())]
        for name in ("level.json", "graph.json")
    )
    yard, hall, pillar = from_level
    assert yard == 0 > hall > -60 > pillar
    assert from_graph == pytest.approx(from_level, abs=0.01)


def test_plan_draws_a_level_and_its_graph(in_blender, hammerite, graph, tmp_path):
    in_blender("good", "plan", "-o", "level.svg")
    hammerite("plan", graph, "-o", "graph.svg", "--overlay", "acoustics", "--depth", "1")
    for name in ("level.svg", "graph.svg"):
        assert AWKWARD in "".join(ET.parse(tmp_path / name).getroot().itertext())


def test_walk_renders_what_the_named_listener_hears(hammerite, make_blend, tmp_path):
    wavfile.write(tmp_path / "rain.wav", 44100, np.random.default_rng(0).integers(-3000, 3000, 44100, np.int16))
    level = make_blend(f"""{_HOUSE}
house_scene.add_house()
bpy.data.objects["Rain"].hammerite.weather.sound_file = {str(tmp_path / "rain.wav")!r}
bpy.context.scene.frame_end = 24
bpy.ops.object.empty_add(location=(-4, 3, 1))
bpy.context.object.keyframe_insert("location", frame=1)
bpy.context.object.location = (7, 5, 1)
bpy.context.object.keyframe_insert("location", frame=24)
""")
    hammerite("walk", level, "--listener", "Empty", "-o", "walk.wav")
    rate, samples = wavfile.read(tmp_path / "walk.wav")
    assert samples.shape == (pytest.approx(rate, rel=0.05), 2)
    assert samples[: rate // 5].std() > 2 * samples[-rate // 5 :].std() > 0
    assert '"Nobody"' in hammerite("walk", level, "--listener", "Nobody", "-o", "walk.wav", status=2).stderr


def test_wildcards_and_quotes_that_the_shell_left_are_understood(hammerite, graph, tmp_path):
    folder = tmp_path / "act [1]"
    folder.mkdir()
    for name in ("a.json", "b.json", "c.json5"):
        shutil.copy(graph, folder / name)
    hammerite("plan", "act [1]/*.json", "-o", "'plans/{name}.svg'")
    assert sorted(path.name for path in tmp_path.glob("plans/*")) == ["a.svg", "b.svg"]


def test_a_quake_map_is_exported_and_what_it_loses_is_told(blender, tmp_path):
    (tmp_path / "a.map").write_text(quake.yard_and_hall() + quake.entity("func_group", quake.PATCH))
    done = blender("-c", "hammerite", "export", "a.map", "-o", "a.json", "--units-per-metre", "40", cwd=tmp_path)
    document = json.loads((tmp_path / "a.json").read_bytes())
    assert sum(room["volume"] for room in document["rooms"]) == pytest.approx(513.875 * 0.8**3, rel=1e-4)
    assert [door["portal"] for door in document["doors"]] == ["gate"]
    assert "a.map: Curved patches" in done.stderr


def test_diff_tells_what_changed(hammerite, levels, graph):
    hammerite("export", levels / "warned.blend", "-o", "new.json", "--up", "Z")
    (line,) = hammerite("diff", graph, "new.json").stdout.splitlines()
    assert line.startswith('Gained "Corridor"')
    (change,) = json.loads(hammerite("diff", "new.json", graph, "--json", "--exit-code", status=1).stdout)
    assert (change["code"], change["new"]) == ("room-lost", None)
    assert hammerite("diff", graph, graph, "--exit-code").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plan good.json -o a.blend", "names a level"),
        ("export a.blend b.blend -o out.json", "Put {name} in the path"),
        ("export a.blend sub/a.blend -o {name}.json", "would replace"),
        ("export a.blend -o out.json --gltf out.gltf", "must end in .glb"),
        ("export a.blend -o out.json --blender nowhere", "Cannot find Blender"),
        ("export a.blend -o out.json --blender false", "Blender stopped"),
        ("export good.json -o out.json", "needs a .blend"),
        ("check *.bland", "There is no file *.bland"),
        ("plan good.json -o good.json", "would replace"),
        ("listen good.json --points bad.json -o bad.json", "would replace"),
        ("listen good.json --points bad.json -o out.json", "bad.json: The points must be"),
        ("diff good.json bad.json", "bad.json is not a Hammerite audio graph"),
    ],
)
def test_wrong_usage_is_explained_and_writes_nothing(hammerite, graph, tmp_path, arguments, message):
    shutil.copy(graph, tmp_path)
    (tmp_path / "a.blend").touch()
    (tmp_path / "bad.json").write_text("[[1, 2]]")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in hammerite(*arguments.split(), status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
