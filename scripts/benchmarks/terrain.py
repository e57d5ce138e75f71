"""What a terrain in a yard costs, and a cave, in CPU time: terrain.py [--blender 4|5] SQUARES_A_SIDE..."""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests"), str(ROOT / "scripts")]

import toolchain  # noqa: E402
from hammerite_addon.core.level.brush import Brush  # noqa: E402
from support.shapes import cave, terrain  # noqa: E402

HEADINGS = (
    *("Level", "Triangles", "Rebuild, s", "µs a triangle", "Stroke, ms", "Memory, MB", "Shell ÷ source"),
    *("glTF ÷ source", ".blend ÷ source", "Graph, bytes a triangle"),
)


def write_level(brushes: list[Brush], path: Path) -> None:
    entries = [
        {
            "name": brush.name,
            "kind": "SOLID" if brush.solid else "AIR",
            "vertices": brush.mesh.vertices.tolist(),
            "faces": [face.tolist() for face in np.split(brush.mesh.corners, brush.mesh.face_sizes.cumsum()[:-1])],
            "sky": brush.mesh.face_slots.nonzero()[0].tolist(),
        }
        for brush in brushes
    ]
    path.write_bytes(gzip.compress(json.dumps({"brushes": entries}).encode(), 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--blender", choices=("4", "5"))
    options = parser.parse_args()
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    with tempfile.TemporaryDirectory() as folder:
        environment = toolchain.install_extension(toolchain.blender(options.blender), Path(folder, "profile"))
        for shape, size in product((terrain, cave), options.sizes):
            write_level(shape(np.random.default_rng(0), size), Path(folder, "level.json.gz"))
            script = ["--python-exit-code", "1", "--python", str(HERE / "terrain_in_blender.py"), "--", folder]
            command = [environment["BLENDER"], "-b", *script]
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            print(f"| {shape.__name__}, {size} × {size} |", Path(folder, "row.txt").read_text(), "|", flush=True)


if __name__ == "__main__":
    main()
