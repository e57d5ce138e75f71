"""Godot's editor, kept open while the add-on is enabled and the level is exported again."""

import json
import shutil
from pathlib import Path

SCENE = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://level.glb" id="level"]
[node name="Game" type="Node3D"]
[node name="Level" parent="." instance=ExtResource("level")]
[node name="Own" type="Node3D" parent="Level"]
"""
SETTINGS = 'config_version=5\n[editor_plugins]\nenabled=PackedStringArray("res://addons/editing/plugin.cfg")\n'


def test_the_open_scene_follows(godot, project, tmp_path):
    shutil.copytree(project / "addons", tmp_path / "addons")
    shutil.copytree(Path(__file__).parent / "editing", tmp_path / "addons" / "editing")
    (tmp_path / "project.godot").write_text(SETTINGS)
    (tmp_path / "game.tscn").write_text(SCENE)
    rooms = []
    for name, copy in (("house", "level.glb"), ("town", "next.bin")):
        shutil.copy(project / "levels" / f"{name}.glb", tmp_path / copy)
        rooms.append(len(json.loads((project / "levels" / f"{name}.graph.json").read_bytes())["rooms"]))
    done = godot("--path", tmp_path, "--editor")
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    found = json.loads((tmp_path / "found.json").read_bytes())
    assert found == {"before": 0, "enabled": rooms[0], "exported_again": rooms[1], "own_node": True}
