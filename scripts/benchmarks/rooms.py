"""Time Find Rooms on generated levels beside the Exact Boolean, and Import Quake Map beside qbsp.

rooms.py [--blender 4|5] [--qbsp COMMAND] [LEVEL.map...] [LEVEL.blend...] [LEVEL.obj...]
"""

import argparse
import gzip
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parents[1]), str(HERE.parents[1] / "tests"), str(HERE.parent)]

import toolchain  # noqa: E402
from support.buildings import KINDS, as_level, building, roughened  # noqa: E402
from support.rough import as_entries, cave, props, spots_for_props  # noqa: E402

HEADINGS = (
    "Level",
    "Triangles",
    "Rooms",
    "Portals",
    "Faces: median, most",
    "CPU s",
    "Memory, MB",
    "Peer, CPU s",
    "Ratio",
)
_POINT = re.compile(r'(^\( |\) \( |"origin" ")(\S+)', re.MULTILINE)
_COPIES_APART = 8192


def generated(folder: Path) -> Iterator[Path]:
    small, large = building(1, (5, 4), 3), building(1, (15, 15), 3)
    levels = {
        f"{kind}{size}": as_level(made, kind, degrees=25)
        for kind in KINDS
        for size, made in (("", small), ("-x10", large))
    }
    for name, spacing in (("fine-kit", 0.29), ("fine-kit-x10", 0.088)):
        levels[name] = roughened(levels["kit"], spacing, height=0)
    plain = as_level(building(1, (3, 3), 2), "meshes")
    furniture = props(spots_for_props(plain["expected"]), 120, 64)
    levels["furnished"] = {"brushes": plain["brushes"] + as_entries(furniture)}
    levels["displaced"] = roughened(plain, 0.095, height=0.12)
    levels["coarse-cave"], levels["cave"] = ({"brushes": as_entries(cave(divisions))} for divisions in (0, 3))
    for name, level in levels.items():
        (path := folder / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(level).encode(), 1))
        yield path


def ten_times(level: Path, folder: Path) -> Path:
    """Copies of a map, side by side along X."""

    def shifted(by: int) -> str:
        text = _POINT.sub(lambda found: f"{found[1]}{float(found[2]) + by!r}", level.read_text("latin-1"))
        return text.replace('"worldspawn"', '"func_group"') if by else text

    path = folder / f"{level.stem}-x10.map"
    path.write_text("".join(shifted(copy * _COPIES_APART) for copy in range(10)), "latin-1")
    return path


def time_qbsp(command: str, level: Path, folder: Path) -> float:
    before = os.times()
    subprocess.run([*shlex.split(command), level, folder / "level.bsp"], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="with none, generated levels are timed")
    parser.add_argument("--qbsp", default="qbsp", metavar="COMMAND", help="that of ericw-tools")
    parser.add_argument("--blender", choices=("4", "5"))
    options = parser.parse_args()
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    with tempfile.TemporaryDirectory() as name:
        folder, blender = Path(name), toolchain.blender(options.blender)
        environment, results = toolchain.install_extension(blender, folder / "profile"), folder / "results.json"
        maps = [path for path in options.files if path.suffix == ".map"]
        for level in [*options.files, *(ten_times(path, folder) for path in maps[:1])] or generated(folder):
            script = ["--python-exit-code", "1", "--python", HERE / "rooms_in_blender.py", "--", level, results]
            subprocess.run([blender, "-b", *script], env=environment, check=True, stdout=subprocess.DEVNULL)
            triangles, portals, faces, seconds, memory, peer = json.loads(results.read_bytes())
            peer = time_qbsp(options.qbsp, level, folder) if level in maps else peer
            beside = f"{peer:.2f} | {seconds / peer:.1f}" if peer else "|"
            counts = f"{triangles:,} | {len(faces)} | {portals} | {statistics.median_low(faces)}, {max(faces)}"
            print(f"| {level.name.split('.')[0]} | {counts} | {seconds:.2f} | {memory:.0f} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
