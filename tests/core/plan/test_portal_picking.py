import numpy as np
import pytest

from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.plan.portal_picking import Aim, PortalPicker, shared_space
from hammerite_addon.core.plan.slicing import Cut
from support.levels import box, graph_of

GRAPH = graph_of(
    box("Yard", (-6, 0, 0), (0, 6, 3)),
    box("Doorway", (0, 1, 0), (1, 2, 2), passage=True),
    box("Hall", (1, 0, 0), (9, 6, 3)),
    box("Pillar", (4, 4, 0), (5, 4.5, 3), solid=True),
    box("Closet", (9, 4, 0), (11, 5, 2)),
    box("Niche", (3, 5, 0), (7, 8, 2)),
)
DOWN = (0, 0, -1)


def picked(origin, direction, slack=0.0, cut=None):
    row = PortalPicker(GRAPH, cut).pick(Aim(np.array(origin, float), np.array(direction, float), slack))
    return set(GRAPH.room_brushes.name[GRAPH.portal_rooms[row]]) if row >= 0 else None


def test_the_nearest_aperture_is_picked_from_either_side_unless_a_wall_hides_it():
    assert picked((-3, 1.5, 1), (1, 0, 0)) == {"Yard", "Doorway"}
    assert picked((5, 1.5, 1), (-1, 0, 0)) == {"Doorway", "Hall"}
    assert picked((6, 4.2, 1), (1, 0, 0)) == {"Hall", "Closet"}
    assert picked((2, 4.2, 1), (1, 0, 0)) is None
    assert picked((-3, 1.5, 1), (-1, 0, 0)) is None


@pytest.mark.parametrize("cut", [None, Cut("TOP", 1)])
def test_from_above_a_line_a_passage_and_shared_space_are_picked(cut):
    assert picked((9.05, 4.5, 20), DOWN, 0.1, cut) == {"Hall", "Closet"}
    assert picked((9.2, 4.5, 20), DOWN, 0.1, cut) is None
    assert "Doorway" in picked((0.5, 1.5, 20), DOWN, 0.1, cut)
    assert picked((6, 5.5, 20), DOWN, 0.1, cut) == {"Hall", "Niche"}
    assert picked((50, 50, 20), DOWN, 0.1, cut) is None


def test_a_floorplan_offers_only_what_its_slice_cuts():
    for point in ((9, 4.5, 20), (0.5, 1.5, 20), (6, 5.5, 20)):
        assert picked(point, DOWN, 0.1, Cut("TOP", 2.5)) is None


def test_shared_space_is_outlined_without_seams():
    hall = box("Hall", (1, 0, 0), (9, 6, 3)), box("Pillar", (4, 4, 0), (5, 4.5, 3), solid=True)
    graph = graph_of(*hall, box("Niche", (3, 5, 0), (7, 8, 2)), box("Post", (5.5, 7, 0), (6, 7.5, 2), solid=True))
    assert graph.portals.overlaps.counts.tolist() > [1]
    surface, edges = shared_space(graph, 0)
    assert poly.areas(surface).sum() == pytest.approx(2 * (4 * 1 + 4 * 2 + 1 * 2))
    # Each of the box's edges comes once for each of its two faces.
    assert poly.norm(edges[:, 1] - edges[:, 0]).sum() == pytest.approx(2 * 4 * (4 + 1 + 2))
