"""Time enabling the extension, and its handlers in scenes without brushes: idle.py [--blender 4|5]."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import toolchain

_SCRIPT = """
import addon_utils, bpy, statistics, time

def milliseconds(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)

def switch(on):
    (addon_utils.enable if on else addon_utils.disable)("bl_ext.user_default.hammerite", default_set=True)

def move():
    cube.location.x += 1
    bpy.context.view_layer.update()

print(f"| Enabling | {milliseconds(lambda: switch(True)):.0f} ms |")
cube = bpy.data.objects["Cube"]
for count in (100, 10_000):
    for _ in range(count - len(bpy.data.objects)):
        bpy.context.scene.collection.objects.link(cube.copy())
    times = {False: [], True: []}
    for on in (False, True) * 5:
        switch(on)
        times[on] += [milliseconds(move) for _ in range(20)]
    off, on = map(statistics.median, times.values())
    print(f"| Moving one of {count:,} plain objects | {off:.2f} ms without it, {on:.2f} ms with it |")
"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blender", choices=("4", "5"))
    blender = toolchain.blender(parser.parse_args().blender)
    with tempfile.TemporaryDirectory() as profile:
        command = [blender, "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", _SCRIPT]
        subprocess.run(command, env=toolchain.install_extension(blender, Path(profile)), check=True)
