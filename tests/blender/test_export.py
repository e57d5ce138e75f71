import json

import bpy
import pytest

from support.brushes import add_box
from support.house_scene import add_house, add_open_box


@pytest.fixture
def export(scene, tmp_path):
    def run(**options):
        assert bpy.ops.hammerite.export_audio_graph(filepath=str(tmp_path / "graph.json"), **options) == {"FINISHED"}
        return (tmp_path / "graph.json").read_bytes()

    return run


def volumes(content):
    return {room["brush"]: room["volume"] for room in json.loads(content)["rooms"]}


def test_export_rebuilds_what_has_changed(export):
    add_house()
    assert volumes(export()) == {"Yard": 450, "Doorway": 1, "Hall": 141}
    bpy.data.objects["Pillar"].location.z += 1
    assert volumes(export())["Hall"] == 142


def test_the_default_is_y_up_and_lengths_are_metres(export):
    add_box("Tower", (0, 0, 0), (100, 200, 900))
    bpy.context.scene.unit_settings.scale_length = 0.01
    for options, corner in (({}, [1, 9, 0]), ({"up": "Z"}, [1, 2, 9])):
        (cell,) = json.loads(export(**options))["rooms"][0]["cells"]
        assert max(cell["vertices"]) == pytest.approx(corner)


def test_a_level_with_errors_is_refused_by_name(export, tmp_path):
    add_house()
    earlier = export()
    add_open_box()
    with pytest.raises(RuntimeError, match="Leaky"):
        export()
    assert (tmp_path / "graph.json").read_bytes() == earlier


def test_a_path_that_cannot_be_written_is_reported(scene, tmp_path):
    add_house()
    (tmp_path / "file").touch()
    with pytest.raises(RuntimeError, match="Cannot write"):
        bpy.ops.hammerite.export_audio_graph(filepath=str(tmp_path / "file" / "graph.json"))


def test_export_never_replaces_the_level(scene, tmp_path):
    add_house()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    saved = (tmp_path / "level.blend").read_bytes()
    with pytest.raises(RuntimeError, match=r"level\.blend"):
        bpy.ops.hammerite.export_audio_graph(filepath=bpy.data.filepath)
    assert (tmp_path / "level.blend").read_bytes() == saved


def select_everything():
    bpy.ops.object.select_all(action="SELECT")


def edit_the_hall():
    bpy.context.view_layer.objects.active = bpy.data.objects["Hall"]
    bpy.ops.object.mode_set(mode="EDIT")


def hide_by_the_eye():
    bpy.data.objects["Pillar"].hide_set(True)
    bpy.data.objects["Rain"].hide_set(True)


def hide_by_the_monitor():
    for name in ("Doorway", "Pillar", "Rain"):
        bpy.data.objects[name].hide_viewport = True


@pytest.mark.parametrize("rebuilt", [False, True])
@pytest.mark.parametrize("fiddle", [select_everything, edit_the_hall, hide_by_the_eye, hide_by_the_monitor])
def test_selection_mode_and_hiding_change_no_byte(export, tmp_path, fiddle, rebuilt):
    plain, fiddled = str(tmp_path / "plain.blend"), str(tmp_path / "fiddled.blend")
    add_house()
    if rebuilt:
        bpy.ops.hammerite.rebuild_audio_graph()
    bpy.ops.wm.save_as_mainfile(filepath=plain, copy=True)
    fiddle()
    bpy.ops.wm.save_as_mainfile(filepath=fiddled, copy=True)
    exports = {export()}
    for path in (plain, fiddled):
        bpy.ops.wm.open_mainfile(filepath=path)
        exports |= {export(), export()}
    assert len(exports) == 1


def test_a_tilemap_is_exported_with_its_problem(export):
    bpy.ops.hammerite.add_tilemap()
    tilemap = bpy.context.object
    tilemap.hammerite.tilemap.wall_layers = "Gone"
    document = json.loads(export())
    assert [entry["name"] for entry in document["tilemaps"]] == [tilemap.name]
    assert [(problem["code"], "Gone" in problem["message"]) for problem in document["diagnostics"]] == [
        ("tilemap", True)
    ]


def test_an_empty_scene_gets_a_warning(export):
    assert [problem["code"] for problem in json.loads(export())["diagnostics"]] == ["no-rooms"]
