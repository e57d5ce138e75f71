import numpy as np
import pytest

from hammerite_addon.core.geometry.polygons import areas
from hammerite_addon.core.level.entities import Door
from hammerite_addon.core.plan.doors import shut_parts
from support.levels import box
from support.sound import acoustics_of


def leaves_of(*doors):
    rooms = box("Hall", (0, 0, 0), (4, 9, 3)), box("Den", (4, 1, 0), (6, 3, 2)), box("Shed", (4, 5, 0), (6, 6, 1))
    return shut_parts(acoustics_of(*rooms, doors=doors).graph)


@pytest.mark.parametrize("openness", [0, 0.25, 1])
def test_a_leaf_covers_the_shut_share_of_its_own_opening(openness):
    leaves = leaves_of(
        Door("Lost", "gone"), Door("Hatch", "", (4, 5.5, 0.5), 0.5), Door("Door", "", (4, 2, 1), openness)
    )
    in_den = leaves.values[leaves.starts, 1] < 4
    assert areas(leaves)[in_den].sum() == pytest.approx(4 * (1 - openness))
    assert areas(leaves)[~in_den].sum() == pytest.approx(0.5)
    assert np.allclose(leaves.values[:, 0], 4)


def test_a_door_without_an_opening_has_no_leaf():
    assert not len(leaves_of(Door("Lost", "gone")))
