"""Time how soon the real window answers at a listener: listening.py [--blender=4|5] LEVEL.json.gz..."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

if __name__ == "__main__":
    options = [each for each in sys.argv[1:] if each.startswith("-")]
    levels = [str(Path(each).resolve()) for each in sys.argv[1:] if each not in options]
    if not levels:
        sys.exit(__doc__)
    script = ROOT / "scripts/benchmarks/listening_in_blender.py"
    command = [sys.executable, ROOT / "scripts/test.py", "--as", "window", script, "--screen", "1400x1400", "-qs"]
    # Mesa then skips the work of a graphics card.
    settings = {"GALLIUM_NOOP": "1", "OPENBLAS_NUM_THREADS": "1", "LEVELS": os.pathsep.join(levels)}
    sys.exit(subprocess.call([*command, *options], env=os.environ | settings))
