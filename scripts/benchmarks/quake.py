"""Time importing a Quake map, finding its rooms and carving them, beside qbsp: quake.py --qbsp COMMAND LEVEL.map..."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import toolchain

_IMPORT = """
import json, sys, time, bpy
from bl_ext.user_default.hammerite.scene.rebuild import rebuild
bpy.ops.wm.read_homefile(use_empty=True)
start, cpu = time.perf_counter(), time.process_time()
bpy.ops.hammerite.import_map(filepath=sys.argv[-2])
rooms = len(rebuild(bpy.context).rooms)
with open(sys.argv[-1], "w") as file:
    json.dump([rooms, time.perf_counter() - start, time.process_time() - cpu], file)
"""
HEADINGS = ("Map", "Rooms", "Hammerite, s", "qbsp, s", "Ratio", "Hammerite, CPU s", "qbsp, CPU s", "Ratio")


def time_qbsp(command: str, level: Path, folder: str) -> tuple[float, float]:
    start, before = time.perf_counter(), os.times()
    subprocess.run([*shlex.split(command), level, Path(folder, "level.bsp")], check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="+", type=Path)
    parser.add_argument("--qbsp", default="qbsp", metavar="COMMAND", help="that of ericw-tools")
    parser.add_argument("--blender", choices=("4", "5"))
    options = parser.parse_args()
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    with tempfile.TemporaryDirectory() as folder:
        blender, times = toolchain.blender(options.blender), Path(folder, "times.json")
        environment = toolchain.install_extension(blender, Path(folder, "profile"))
        for level in options.levels:
            script = ["--python-exit-code", "1", "--python-expr", _IMPORT, "--", level, times]
            subprocess.run([blender, "-b", *script], env=environment, check=True, capture_output=True)
            rooms, *ours = json.loads(times.read_bytes())
            pairs = zip(ours, time_qbsp(options.qbsp, level, folder), strict=True)
            cells = [f"{own:.1f} | {peer:.1f} | {own / peer:.1f}" for own, peer in pairs]
            print("|", " | ".join([level.stem, str(rooms), *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
