"""Time Find Rooms on generated buildings beside the Exact Boolean, and Import Quake Map beside qbsp.

rooms.py [--blender 4|5] [--qbsp COMMAND] [LEVEL.map...]
"""

import argparse
import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parents[1] / "tests"), str(HERE.parent)]

import toolchain  # noqa: E402
from support.buildings import KINDS, as_level, building, roughened  # noqa: E402

HEADINGS = ("Level", "Triangles", "Rooms", "CPU s", "Memory, MB", "Peer, CPU s", "Ratio")
_POINT = re.compile(r'(^\( |\) \( |"origin" ")(\S+)', re.MULTILINE)
_COPIES_APART = 8192


def buildings(folder: Path) -> Iterator[Path]:
    small, large = building(1, (5, 4), 3), building(1, (15, 15), 3)
    levels = {
        f"{kind}{size}": as_level(made, kind, degrees=25)
        for kind in KINDS
        for size, made in (("", small), ("-x10", large))
    }
    for name, spacing in (("fine-kit", 0.29), ("fine-kit-x10", 0.088)):
        levels[name] = roughened(levels["kit"], spacing, height=0)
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
    parser.add_argument("maps", nargs="*", type=Path, help="with none, buildings are timed")
    parser.add_argument("--qbsp", default="qbsp", metavar="COMMAND", help="that of ericw-tools")
    parser.add_argument("--blender", choices=("4", "5"))
    options = parser.parse_args()
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    with tempfile.TemporaryDirectory() as name:
        folder, blender = Path(name), toolchain.blender(options.blender)
        environment, results = toolchain.install_extension(blender, folder / "profile"), folder / "results.json"
        for level in [*options.maps, ten_times(options.maps[0], folder)] if options.maps else buildings(folder):
            script = ["--python-exit-code", "1", "--python", HERE / "rooms_in_blender.py", "--", level, results]
            subprocess.run([blender, "-b", *script], env=environment, check=True, stdout=subprocess.DEVNULL)
            triangles, rooms, seconds, memory, peer = json.loads(results.read_bytes())
            peer = time_qbsp(options.qbsp, level, folder) if level in options.maps else peer
            beside = f"{peer:.2f} | {seconds / peer:.1f}" if peer else "|"
            print(
                f"| {level.name.split('.')[0]} | {triangles:,} | {rooms} | {seconds:.2f} | {memory:.0f} | {beside} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
