"""Time each modelling tool beside moving one brush: modelling.py LEVEL.json.gz [--blender 4|5]."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command = [
        sys.executable,
        ROOT / "scripts/test.py",
        "--as",
        "window",
        ROOT / "scripts/benchmarks/modelling_in_blender.py",
        "-qs",
        "-pno:faulthandler",  # it would take a large level for a test that hangs
    ]
    sys.exit(subprocess.call([*command, *sys.argv[2:]], env=os.environ | {"LEVEL": str(Path(sys.argv[1]).resolve())}))
