"""Running a reader in a process that has 400 MB and 5 seconds."""

import os
import subprocess
import sys
from pathlib import Path

_SCRIPT = """
import importlib, pathlib, resource, sys
from hammerite_addon.core.problems.errors import HammeriteError
module, function, path = sys.argv[1:]
read = getattr(importlib.import_module(module), function)
resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
try:
    read(pathlib.Path(path))
except HammeriteError as error:
    print(error)
"""


def refusal_under_a_cap(module, function, path):
    """The message with which the function refuses the file, or nothing if it reads it."""
    done = subprocess.run(
        [sys.executable, "-c", _SCRIPT, module, function, path],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
