"""Time Rebuild Audio Graph beside Blender's Exact Boolean and Manifold, and print two tables.

rebuild.py [--blender 4|5] [--cpu] LEVEL.json.gz...
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import numpy as np
from manifold3d import Manifold, Mesh64, OpType

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests"), str(ROOT / "scripts")]

import toolchain  # noqa: E402
from hammerite_addon.core.level.brush import Brush  # noqa: E402
from support.invariants import triangles_of  # noqa: E402
from support.levels import graph_of, read_level  # noqa: E402

Clock = Callable[[], float]
Row = dict[str, str]


def best_of_three(work: Callable[[], object], clock: Clock) -> float:
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def time_manifold(brushes: list[Brush], clock: Clock) -> float:
    """From triangles to triangles: for each order, air is added and then solids are taken away."""

    def step_of(brush: Brush) -> tuple[int, bool]:
        return brush.order, brush.solid

    steps = [
        (solid, [(points, np.ascontiguousarray(faces, np.uint64)) for points, faces in map(triangles_of, group)])
        for (_, solid), group in groupby(sorted(brushes, key=step_of), step_of)
    ]

    def work() -> object:
        level = Manifold()
        for solid, meshes in steps:
            operands = [level, *(Manifold(Mesh64(*mesh)) for mesh in meshes)]
            level = Manifold.batch_boolean(operands, OpType.Subtract if solid else OpType.Add)
        return level.to_mesh64()

    return best_of_three(work, clock)


def rows(level: Path, environment: dict[str, str], folder: str, clock: Clock) -> tuple[Row, Row]:
    """One for the table of whole rebuilds, and one for the table of edits."""
    script = ["--python", str(HERE / "rebuild_in_blender.py"), "--", str(level), folder, clock.__name__]
    command = [environment["BLENDER"], "-b", "--python-exit-code", "1", *script]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    rebuild, exact, edit, update, opening, first_edit, memory = json.loads(Path(folder, "times.json").read_bytes())
    name, brushes = level.name.split(".")[0], read_level(level)
    core = best_of_three(lambda: graph_of(*brushes), clock)
    manifold = time_manifold(brushes, clock)
    return {
        "Level": name,
        "Brushes": f"{len(brushes):,}",
        "Rebuild, s": f"{rebuild:.3f}",
        "Exact, s": f"{exact:.2f}",
        "Exact ÷ rebuild": f"{exact / rebuild:.1f}",
        "Core, s": f"{core:.3f}",
        "Manifold, s": f"{manifold:.3f}",
        "Manifold ÷ core": f"{manifold / core:.2f}",
        "Memory, MB": f"{memory:.0f}",
    }, {
        "Level": name,
        "Edit, ms": f"{1000 * edit:.0f}",
        "Blender's updates, ms": f"{2000 * update:.0f}",
        "Manifold ÷ edit": f"{manifold / edit:.1f}",
        "Open ÷ rebuild": f"{opening / rebuild:.2f}",
        "First edit ÷ rebuild": f"{first_edit / rebuild:.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="+", type=Path)
    parser.add_argument("--blender", choices=("4", "5"))
    parser.add_argument("--cpu", action="store_true", help="for a busy machine: add up the time of all threads")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        environment = toolchain.install_extension(toolchain.blender(options.blender), Path(folder, "profile"))
        found = [rows(level.resolve(), environment, folder, clock) for level in options.levels]
    for table in zip(*found, strict=True):
        print("|", " | ".join(table[0]), "|\n" + "|---" * len(table[0]) + "|")
        print(*(f"| {' | '.join(row.values())} |" for row in table), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
