"""Time the Godot add-on on a level with rain, doors and 32 moving sounds: ``godot.py LEVEL.json.gz [FOLDER]``.

Godot runs without a window, so a frame is scripts and physics alone. A walk is made three times, and each frame's
time is the median of its three, which leaves out the machine's own stalls. The project is kept if a folder is given.
This file runs again in Blender to export the level.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

DOORS = 40
FRAME_MS = 1000 / 60


def export(level: str) -> None:
    """With a shut door in each of some openings that have a doorway's size."""
    bpy = import_module("bpy")
    bpy.ops.wm.read_homefile(use_empty=True)
    import_module("support.level_scene").add_level(level)
    bpy.context.scene.hammerite.hearing.sounds_folder = str(Path.cwd())
    bpy.ops.hammerite.export_audio_graph(filepath="graph.json", up="Z")
    links = [each["link"] for each in json.loads(Path("graph.json").read_bytes())["openings"]]
    links = [
        each for each in links if each["kind"] == "wall" and 0.9 < each["width"] < 4.1 and 2 < each["height"] < 4.1
    ]
    for link in links[:: max(len(links) // DOORS, 1)][:DOORS]:
        door = bpy.data.objects.new("Door", None)
        door.location, door.hammerite.kind = link["center"], "DOOR"
        bpy.context.scene.collection.objects.link(door)
    bpy.ops.hammerite.add_entity(kind="WEATHER")
    bpy.ops.hammerite.make_rain()
    bpy.ops.hammerite.export_gltf(filepath="level.glb", with_graph=False)


def run(folder: Path, *command: str | Path, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode or "SCRIPT ERROR" in done.stderr:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def main(level: Path, folder: Path) -> None:
    toolchain, here = import_module("toolchain"), Path(__file__).resolve()
    blender, godot = toolchain.blender(), toolchain.godot()
    shutil.copytree(ROOT / "godot", folder, dirs_exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="hammerite-") as profile:
        environment = toolchain.install_extension(blender, Path(profile))
        run(folder, blender, "-b", "--python-exit-code", "1", "--python", here, "--", level, environment=environment)
    # The add-on passes over a file that has no rooms, so this is what Godot makes of the glTF by itself.
    (folder / "bare.glb").write_bytes((folder / "level.glb").read_bytes().replace(b'"kind":"room"', b'"kind":"bare"'))
    plugins = 'enabled=PackedStringArray("res://addons/hammerite/plugin.cfg")'
    (folder / "project.godot").write_text(f"config_version=5\n[editor_plugins]\n{plugins}\n")
    run(folder, godot, "--headless", "--import")
    output = run(folder, godot, "--headless", "--fixed-fps", "60", "--script", here.with_suffix(".gd"))
    found = json.loads(output.partition("FOUND")[2].splitlines()[0])

    load = found.pop("load")
    print(f"Load: {load['level']:.0f} ms, and {load['bare']:.0f} ms bare ({load['level'] / load['bare']:.2f})\n")
    bare = np.median(found.pop("bare"))
    print("| Added to a frame | Mean, ms | Of a 60 Hz frame | 99th percentile, ms | Worst, ms |\n|---|---|---|---|---|")
    for trial, rounds in found.items():
        added = np.median(rounds, axis=0) - bare
        mean, high, worst = added.mean(), *np.percentile(added, [99, 100])
        print(f"| {trial} | {mean:.2f} | {mean / FRAME_MS:.1%} | {high:.2f} | {worst:.2f} |")


if __name__ == "__main__":
    if "bpy" in sys.modules:
        export(sys.argv[-1])
    elif len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    else:
        with tempfile.TemporaryDirectory(prefix="hammerite-") as scratch:
            main(Path(sys.argv[1]).resolve(), Path([*sys.argv, scratch][2]).resolve())
