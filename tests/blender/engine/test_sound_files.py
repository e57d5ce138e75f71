"""Sound files go beside the exported level, and never over a file of the user's."""

import bpy
import pytest

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.steps import finish
from hammerite_addon.scene.export import Outputs, export_steps
from hammerite_addon.scene.objects import make_entity
from support.brushes import add_box
from support.gltf import Gltf


@pytest.fixture
def sound(scene, tmp_path):
    """``sound(sound_file, path)`` adds a sound, and writes its file under the test's folder."""
    add_box("Hall", (-2, -2, -1), (2, 2, 2))
    scene.hammerite.hearing.sounds_folder = str(tmp_path / "sounds")

    def add(sound_file, path):
        make_entity(bpy.context, "SOUND").hammerite.sound.sound_file = sound_file
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(path)
        return tmp_path / path

    return add


def export(tmp_path, **options):
    graph = finish(export_steps(bpy.context, Outputs(gltf=tmp_path / "game" / "a.glb", with_bake=False, **options)))
    return [each.code for each in graph.diagnostics]


def test_each_lands_where_its_node_says(sound, tmp_path):
    sound("cave\\drip.wav", "sounds/cave/drip.wav")
    sound("../other/bell.wav", "other/bell.wav")
    sound(str(tmp_path / "far" / "wind.ogg"), "far/wind.ogg")
    assert export(tmp_path) == []
    names = [node["extras"]["game_file"] for node in Gltf(tmp_path / "game" / "a.glb").of_kind("sound")]
    assert names == ["cave/drip.wav", "bell.wav", "wind.ogg"]
    copies = [(tmp_path / "game" / name).read_text() for name in names]
    assert copies == ["sounds/cave/drip.wav", "other/bell.wav", "far/wind.ogg"]


def test_its_own_copy_is_renewed_and_the_users_file_is_kept(sound, tmp_path):
    source, copy = sound("drip.wav", "sounds/drip.wav"), tmp_path / "game" / "drip.wav"
    export(tmp_path)
    source.write_text("second take")
    assert (export(tmp_path), copy.read_text()) == ([], "second take")
    copy.write_text("mastered")
    for _ in range(2):
        assert (export(tmp_path), copy.read_text()) == (["sound-not-copied"], "mastered")


def test_copying_can_be_turned_off(sound, tmp_path):
    sound("drip.wav", "sounds/drip.wav")
    export(tmp_path, with_sounds=False)
    assert [path.name for path in (tmp_path / "game").iterdir()] == ["a.glb"]


def test_two_files_with_one_name_are_refused(sound, tmp_path):
    sound("drip.wav", "sounds/drip.wav")
    sound("../drip.wav", "drip.wav")
    with pytest.raises(HammeriteError, match=r'both be "drip\.wav"'):
        export(tmp_path)
