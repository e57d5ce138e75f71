#!/usr/bin/env python3
"""Save a fixture in today's format, into a new folder: make_fixture.py tests/fixtures/format-N

It is the level of format 1 and a cloister, which has enough columns to be carved in blocks, and a door with a leaf.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import toolchain
from build import ROOT

_MAKE = """
import sys, bpy
tests, folder = sys.argv[-2:]
sys.path.insert(0, tests)
from bl_ext.user_default.hammerite.scene.doors.adding import add_door
from bl_ext.user_default.hammerite.scene.rebuild import rebuild
from support.brushes import add_box

bpy.context.preferences.filepaths.save_version = 0
add_box("Cloister", (50, -60, 0), (70, -40, 4))
add_box("Cell", (70, -57, 0), (73, -56, 2.2))
columns = add_box("Columns", (51, -59, -1), (51.5, -58.5, 5), "SOLID")
for axis in range(2):
    array = columns.modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 9, [4 * (each == axis) for each in range(3)]
portals = rebuild(bpy.context).portals
add_door(bpy.context, int(portals.id[portals.center[:, 1].argmin()]))
bpy.ops.hammerite.rebuild_audio_graph()
bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/market.blend", compress=True)
bpy.ops.hammerite.export_audio_graph(filepath=f"{folder}/market.json")
"""


def main() -> None:
    # The oldest Blender, whose files all others open.
    folder, tests, blender = Path(sys.argv[1]).resolve(), ROOT / "tests", toolchain.blender("4")
    level = tests / "fixtures" / "format-1" / "market.blend"
    # A .blend notes where it was saved, so that is not in the checkout.
    with tempfile.TemporaryDirectory() as profile, tempfile.TemporaryDirectory() as saved:
        copy = shutil.copy(level, saved)
        script = ["--python-exit-code", "1", "--python-expr", _MAKE, "--", str(tests), saved]
        subprocess.run(
            [blender, "-b", copy, *script], env=toolchain.install_extension(blender, Path(profile)), check=True
        )
        shutil.copytree(saved, folder)


if __name__ == "__main__":
    main()
