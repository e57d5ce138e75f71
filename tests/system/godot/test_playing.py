"""Play in Godot, from Blender. The program that it is given starts real Godot, but with no window and for a moment."""

import os
import shlex
from pathlib import Path

import pytest

import toolchain

PLAY = """
import bpy
from bl_ext.user_default.hammerite.scene import play

def refusal():
    try:
        bpy.ops.hammerite.play_in_godot()
    except RuntimeError as error:
        print("Refused:", error)

bpy.ops.wm.read_homefile(use_empty=True)
preferences = bpy.context.preferences.addons["bl_ext.user_default.hammerite"].preferences
for preferences.godot in ("missing", "./old", "./godot"):
    refusal()
bpy.ops.hammerite.add_box(kind="AIR")
bpy.context.scene.cursor.location = 1, 0.5, 0
bpy.ops.hammerite.add_entity(kind="PLAYER_START")
bpy.ops.hammerite.play_in_godot()
play.session.of_file(play.Game).process.wait()
"""
REPORT = Path(__file__).parent / "project" / "played.gd"


def test_the_walk_starts_at_the_player_start(blender, godot, tmp_path):
    if Path(os.environ["BLENDER"]) == toolchain.CACHE / "blender-4":
        pytest.skip("this Blender runs within Debian 13, which has no Godot; try --blender 5")
    real = "godot" if Path(os.environ["BLENDER"]).parent == toolchain.CACHE else shlex.quote(toolchain.godot())
    programs = {
        "old": "echo 4.2.1.stable",
        "godot": f'[ "$#" = 2 ] && set -- "$@" --headless --script {shlex.quote(str(REPORT))}\nexec {real} "$@"',
    }
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    done = blender("--python-exit-code", "1", "--python-expr", PLAY, cwd=tmp_path)
    for expected in ("missing is not a program", "is Godot 4.2", "is no room", "Standing at 1.0 0.0 -0.5 in Room"):
        assert expected in done.stdout, done.stdout
    assert "ERROR" not in done.stderr
