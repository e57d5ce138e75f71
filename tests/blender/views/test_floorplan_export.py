from xml.etree import ElementTree

import bpy
import pytest

from support.brushes import add_box
from support.house_scene import add_house, add_open_box


def exported(path, **options):
    assert bpy.ops.hammerite.export_floorplan(filepath=str(path), **options) == {"FINISHED"}
    return ElementTree.parse(path)


def room_names(svg):
    return {path.findtext("{*}title") for path in svg.find(".//*[@id='rooms']")}


def test_it_rebuilds_and_slices_where_the_viewport_does(scene, tmp_path):
    add_house(hall='Зал <"&">')
    add_box("Crypt", (0, 0, -6), (4, 4, -3))
    assert room_names(exported(tmp_path / "plan.svg")) == {"Yard", "Doorway", 'Зал <"&">'}
    scene.unit_settings.scale_length = 0.5
    scene.hammerite.view.top.depth = -4
    assert room_names(exported(tmp_path / "plan.svg")) == {"Crypt"}
    assert "Z = -2 m" in (tmp_path / "plan.svg").read_text("utf-8")
    scene.hammerite.view.side.depth = 2
    assert room_names(exported(tmp_path / "plan.svg", view="SIDE")) == {"Crypt", 'Зал <"&">'}


def test_a_bad_brush_is_circled(scene, tmp_path):
    add_house()
    add_open_box()
    assert "Leaky" in exported(tmp_path / "plan.svg").findtext(".//*[@id='problems']/{*}circle/{*}title")


def test_a_path_that_cannot_be_written_is_named(scene, tmp_path):
    add_house()
    (tmp_path / "file").touch()
    with pytest.raises(RuntimeError, match=r"plan\.svg"):
        exported(tmp_path / "file" / "plan.svg")


def test_leaving_automatic_keeps_the_depth(scene):
    room = add_box("Hall", (0, 0, 0), (4, 4, 4))
    bpy.ops.hammerite.rebuild_audio_graph()
    top = scene.hammerite.view.top
    assert top.depth == 1.5
    top.automatic = False
    room.location.z += 10
    bpy.ops.hammerite.rebuild_audio_graph()
    assert top.depth == 1.5
    top.automatic = True
    assert top.depth == 11.5
