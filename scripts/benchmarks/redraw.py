"""Time the Python in a redraw of the real window: redraw.py LEVEL.json.gz [--blender 4|5]."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # The window tests' harness starts Blender on a virtual screen, here one tall enough for every panel.
    command = [
        sys.executable,
        ROOT / "scripts/test.py",
        "--as",
        "window",
        ROOT / "scripts/benchmarks/redraw_in_blender.py",
    ]
    options = ["--screen", "1400x2000", "-qs", *sys.argv[2:]]
    # Mesa then skips the work of a graphics card, which on a virtual screen it would do inside each draw call.
    settings = {"GALLIUM_NOOP": "1", "LEVEL": str(Path(sys.argv[1]).resolve())}
    sys.exit(subprocess.call([*command, *options], env=os.environ | settings))
