"""Time each export, and loading a graph, beside a full rebuild: ``export.py LEVEL.json.gz...``.

Times are the least CPU seconds of $ROUNDS rounds, and in brackets their share of the first column. $BLENDER chooses
the Blender, in which this file runs again to time the operators. BAKE=0 leaves out the exports that bake the sound.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

ROUNDS = int(os.environ.get("ROUNDS", 3))
BAKE = os.environ.get("BAKE") != "0"
PACKAGE = "bl_ext.user_default.hammerite"
OPERATORS = ("Rebuild", "JSON", "Floorplan", "Weather plan", "glTF, no bake", "glTF", "Load the graph")
# A whole process each. Checking a level that was never built is Blender's start and a full rebuild.
COMMANDS = {
    "check, never built": "unbuilt.blend -c hammerite check",
    "check": "built.blend -c hammerite check",
    "export": "built.blend -c hammerite export -o graph.json",
    "plan": "built.blend -c hammerite plan -o plan.svg",
    "export --gltf --no-bake": "built.blend -c hammerite export -o graph.json --gltf level.glb --no-bake",
    "export --gltf": "built.blend -c hammerite export -o graph.json --gltf level.glb",
}

times: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timing(name: str, clock: Callable[[], float] = time.process_time) -> Iterator[None]:
    start = clock()
    yield
    times[name].append(clock() - start)


def time_operators(level: Path) -> None:
    bpy, api = map(import_module, ("bpy", f"{PACKAGE}.api"))
    unbuilt, operators = str(Path("unbuilt.blend").absolute()), bpy.ops.hammerite
    bpy.ops.wm.read_homefile(use_empty=True)
    import_module("support.level_scene").add_level(level)
    bpy.ops.wm.save_as_mainfile(filepath=unbuilt)
    for _ in range(ROUNDS):
        bpy.ops.wm.open_mainfile(filepath=unbuilt)
        with timing("Rebuild"):
            operators.rebuild_audio_graph()
        with timing("JSON"):
            operators.export_audio_graph(filepath="graph.json")
        with timing("Floorplan"):
            operators.export_floorplan(filepath="plan.svg", overlay="ROOMS")
        with timing("Weather plan"):
            operators.export_floorplan(filepath="plan.svg", overlay="WEATHER")
        with timing("glTF, no bake"):
            operators.export_gltf(filepath="level.glb", with_graph=False, with_bake=False)
        if BAKE:
            with timing("glTF"):
                operators.export_gltf(filepath="level.glb", with_graph=False)
        with timing("Load the graph"):
            api.load("graph.json")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("built.blend").absolute()))
    Path("times.json").write_text(json.dumps(times))


def measure(level: Path, folder: Path, environment: dict[str, str]) -> dict[str, float]:
    def blender(*arguments: str) -> None:
        command = [environment["BLENDER"], "-b", *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stdout + done.stderr)

    blender("--python-exit-code", "1", "--python", str(Path(__file__).resolve()), "--", str(level.resolve()))
    times.clear()
    times.update(json.loads((folder / "times.json").read_bytes()))
    for name in [name for name in COMMANDS if BAKE or name != "export --gltf"] * ROUNDS:
        with timing(name, lambda: os.times().children_user + os.times().children_system):
            blender(*COMMANDS[name].split())
    return {name: min(rounds) for name, rounds in times.items()}


def main() -> None:
    toolchain = import_module("toolchain")
    with tempfile.TemporaryDirectory(prefix="hammerite-") as folder:
        environment = toolchain.install_extension(toolchain.blender(), Path(folder, "profile"))
        environment["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, which would count as work
        results = {
            Path(name).name.split(".")[0]: measure(Path(name), Path(folder), environment) for name in sys.argv[1:]
        }
    for first, *others in (OPERATORS, tuple(COMMANDS)):
        print(f"\n| Level | {' | '.join([first, *others])} |\n|{'---|' * (len(others) + 2)}")
        for level, seconds in results.items():
            shares = [
                f"{own:.2f} ({own / seconds[first]:.2f})" if (own := seconds.get(name)) else "" for name in others
            ]
            print(f"| {level} | {seconds[first]:.2f} | {' | '.join(shares)} |")


if __name__ == "__main__":
    if "bpy" in sys.modules:
        time_operators(Path(sys.argv[-1]))
    else:
        main()
