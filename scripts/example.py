#!/usr/bin/env python3
"""Build the extension, make the example level with it, and export that level and a Godot project, into dist/."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import toolchain
from build import GODOT_ADDON, ROOT, build

_MAKE = """
import runpy, sys, bpy
source, target = sys.argv[-2:]
bpy.ops.wm.read_homefile(use_empty=True)
bpy.context.preferences.filepaths.save_version = 0
bpy.ops.wm.save_as_mainfile(filepath=target)  # the level keeps its sounds beside the file
runpy.run_path(source)["build"]()
bpy.ops.hammerite.rebuild_audio_graph()
bpy.ops.wm.save_mainfile()
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="where to write instead")
    folder = parser.parse_args().folder.resolve()
    blender, archive, level = toolchain.blender(), build(folder), folder / "market.blend"
    print(f"Wrote {archive}", flush=True)
    command = ["-b", level, "-c", "hammerite"]
    steps: list[list[str | Path]] = [
        ["-b", "--python-exit-code", "1", "--python-expr", _MAKE, "--", ROOT / "examples" / "market.py", level],
        [*command, "export", "--strict", "-o", level.with_suffix(".json"), "--gltf", level.with_suffix(".glb")],
        [*command, "plan", "-o", level.with_suffix(".svg")],
    ]
    with tempfile.TemporaryDirectory(prefix="hammerite-") as profile:
        environment = toolchain.install_extension(blender, Path(profile), archive)
        for step in steps:
            done = subprocess.run([blender, *step], env=environment, capture_output=True, text=True)
            if done.returncode:
                print(done.stdout + done.stderr, file=sys.stderr)
                return done.returncode
    for suffix in (".blend", ".json", ".glb", ".svg"):
        print(f"Wrote {level.with_suffix(suffix)}")
    print(f"Wrote {_godot_project(folder)}")
    return 0


def _godot_project(folder: Path) -> Path:
    """With a copy of the add-on, because the example's link to it is only a text file in a checkout on Windows."""
    project, left_out = folder / "godot", shutil.ignore_patterns("addons", "levels", ".godot")
    shutil.copytree(ROOT / "examples" / "godot", project, ignore=left_out, dirs_exist_ok=True)
    shutil.copytree(GODOT_ADDON, project / "addons" / "hammerite", dirs_exist_ok=True)
    (project / "levels").mkdir(exist_ok=True)
    for path in (folder / "market.glb", *folder.glob("synthetic-*.wav")):
        shutil.copy(path, project / "levels")
    return project


if __name__ == "__main__":
    sys.exit(main())
