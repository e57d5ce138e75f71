"""Time Rebuild Audio Graph beside Blender's Exact Boolean and Manifold: rebuild.py [--blender 4|5] LEVEL.json.gz..."""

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

HEADINGS = (
    *("Level", "Brushes", "Rebuild, s", "Exact, s", "Exact ÷ rebuild", "Core, s", "Manifold, s", "Manifold ÷ core"),
    *("Edit, ms", "Manifold ÷ edit", "Open, s", "First edit, s", "Memory, MB"),
)


def best_of_three(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def time_manifold(brushes: list[Brush]) -> float:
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

    return best_of_three(work)


def row(level: Path, environment: dict[str, str], folder: str) -> tuple[str, ...]:
    script = ["--python-exit-code", "1", "--python", str(HERE / "rebuild_in_blender.py"), "--", str(level), folder]
    subprocess.run([environment["BLENDER"], "-b", *script], env=environment, check=True, stdout=subprocess.DEVNULL)
    rebuild, exact, edit, opening, first_edit, memory = json.loads(Path(folder, "times.json").read_bytes())
    brushes = read_level(level)
    core, manifold = best_of_three(lambda: graph_of(*brushes)), time_manifold(brushes)
    return (
        *(level.name.split(".")[0], f"{len(brushes):,}", f"{rebuild:.3f}", f"{exact:.2f}", f"{exact / rebuild:.1f}"),
        *(f"{core:.3f}", f"{manifold:.3f}", f"{manifold / core:.2f}", f"{1000 * edit:.0f}", f"{manifold / edit:.1f}"),
        *(f"{opening:.3f}", f"{first_edit:.3f}", f"{memory:.0f}"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="+", type=Path)
    parser.add_argument("--blender", choices=("4", "5"))
    options = parser.parse_args()
    blender = toolchain.blender(options.blender)
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    with tempfile.TemporaryDirectory() as folder:
        environment = toolchain.install_extension(blender, Path(folder, "profile"))
        for level in options.levels:
            print("|", " | ".join(row(level.resolve(), environment, folder)), "|", flush=True)


if __name__ == "__main__":
    main()
