import numpy as np
import pytest
import shapely

from hammerite_addon.core.modelling.leaves import Finish, glazed, panelled
from hammerite_addon.core.modelling.shapes import arch, rectangle

OUTLINES = {
    "door": rectangle(1, 2.1),
    "arch": arch(1.8, 3),
    "squat arch": arch(3, 1.6),
    "slit": rectangle(0.02, 2),
    "triangle": [(0, 0), (2, 0), (0, 1.6)],
}


@pytest.mark.parametrize("make", [glazed, lambda outline: panelled(outline, 1, lever=True)], ids=["glazed", "panelled"])
@pytest.mark.parametrize("outline", OUTLINES)
def test_a_leaf_covers_its_outline_once_from_each_side(outline, make):
    outline = np.array(OUTLINES[outline], float)
    shape = make(outline)
    faces = [face for face, finish in zip(shape.faces, shape.finishes, strict=True) if finish != Finish.METAL]
    facing = [np.cross(face, np.roll(face, -1, axis=0)).sum(axis=0)[1] / 2 for face in faces]
    for side in (-1, 1):
        seen = [face for face, area in zip(faces, facing, strict=True) if area * side > 1e-12]
        assert all((face[:, 1] * side > 0).all() for face in seen)
        parts, whole = [shapely.Polygon(face[:, ::2]) for face in seen], shapely.Polygon(outline)
        assert sum(part.area for part in parts) == pytest.approx(whole.area)
        assert shapely.union_all(parts, grid_size=1e-7).symmetric_difference(whole).area < 1e-5
