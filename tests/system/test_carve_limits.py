"""A level past a limit is refused within a cap on memory and time."""

import os
import sys

import pytest

from build import ROOT

_SCRIPT = """
import resource, sys
import numpy as np
from hammerite_addon.core.level.brush import Brush, Mesh
from hammerite_addon.core.carve import carve
from hammerite_addon.core.problems.errors import HammeriteError

def brush(faces, size=1.0):
    corners = np.tile([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3], faces // 4)
    points, triangles = np.eye(4, 3, -1) * size, np.arange(3 * faces).reshape(-1, 3)
    return Brush("Huge", Mesh(points, corners, np.full(faces, 3), triangles, np.zeros(faces, int)))

brushes = {level}
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
try:
    print(carve(brushes).graph.diagnostics[0].message)
except HammeriteError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ("dict.fromkeys(range(200_001), brush(4))", "200,001 brushes, and the limit is 200,000"),
        ("{1: brush(1_000_000)}", '"Huge" has more than 100,000 faces'),
        ("{1: brush(4, 1e30)}", '"Huge" reaches more than 100 km'),
    ],
)
def test_the_refusal_is_quick(run, level, message):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    assert message in run(sys.executable, "-c", _SCRIPT.format(level=level), cwd=ROOT, env=environment).stdout
