#!/usr/bin/env python3
"""Export, route and listen on Windows and on this machine, and compare the results.

    compare.py PYTHON        a Python for Windows that has Blender's bpy module, such as one under Wine

Official Blender for Windows has numpy 1, whose default integer has 32 bits there.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(SCRIPTS))

import toolchain  # noqa: E402

PROBE = SCRIPTS / "windows" / "probe.py"
TOLERANCES = {"dB": 1.0, "routes": 0.05}
"""By a word of the result's name. Rounding may turn a ray or a corner the other way."""
OTHER_TOLERANCE = 0.01


def differences(name: str, here: Any, there: Any) -> Iterator[str]:
    if isinstance(here, dict) and isinstance(there, dict) and here.keys() == there.keys():
        for key in here:
            yield from differences(f"{name} {key}", here[key], there[key])
    elif isinstance(here, list) and isinstance(there, list) and len(here) == len(there):
        yield from differences(name, dict(enumerate(here)), dict(enumerate(there)))
    else:
        tolerance = next((TOLERANCES[word] for word in name.split() if word in TOLERANCES), OTHER_TOLERANCE)
        if abs(here - there) > tolerance if isinstance(here, float) and isinstance(there, float) else here != there:
            yield f"{name}: {str(here)[:100]} here, but {str(there)[:100]} on Windows"


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="hammerite-") as folder:
        # Blender 4.2 cannot open what 5 saves.
        blender = [toolchain.blender("4"), "-b", "--factory-startup", "--python-exit-code", "1", "--python"]
        subprocess.run([*blender, str(PROBE), "--", "here"], cwd=folder, check=True)
        subprocess.run([os.path.realpath(sys.argv[1]), os.path.relpath(PROBE, folder), "there"], cwd=folder, check=True)
        here, there = (json.loads(Path(folder, side, "results.json").read_bytes()) for side in ("here", "there"))
    found = list(differences("", here, there))
    print(*found, f"{len(found)} differences in: {', '.join(here)}", sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
