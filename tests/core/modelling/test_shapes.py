from math import pi, sin, tan

import manifold3d
import numpy as np
import pytest

from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.modelling import shapes
from support.levels import graph_of, mesh_of

SIZE = 2, 3, 4
ARCH = 3 + 8 * sin(pi / 8) / 4
"""Half the area under an arch 2 wide and 4 high, of 8 segments."""


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (shapes.box(SIZE), 24),
        (shapes.wedge(SIZE), 12),
        (shapes.cylinder(SIZE, 12), 12 * tan(pi / 12) * 1.5 * 4),
        (shapes.cylinder(SIZE, 4), 24),
        (shapes.vault(SIZE, 8), 2 * ARCH * 3),
        (shapes.archway((3, 3, 4.5), 8, 0.5), (3 * 4.5 - 2 * ARCH) * 3),
        (shapes.stairs(SIZE, 4), 2 * 0.75 * (1 + 2 + 3 + 4)),
        (shapes.stairs(SIZE, 1), 24),
        (shapes.stairwell(SIZE, 4, 2), 2 * 0.75 * (3 * 2.5 + 2)),
        (shapes.stairwell(SIZE, 1, 2), 12),
    ],
)
def test_each_is_closed_faces_outward_and_has_its_volume(shape, volume):
    mesh = mesh_of(*shape)
    solid = manifold3d.Manifold(manifold3d.Mesh(np.float32(mesh.vertices), np.uint32(mesh.corners[mesh.triangles])))
    assert solid.volume() == pytest.approx(volume, rel=1e-5)
    graph = graph_of(Brush("Shape", mesh))
    assert graph.rooms.volume == pytest.approx([volume]) and not graph.diagnostics
