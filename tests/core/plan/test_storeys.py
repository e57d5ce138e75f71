import numpy as np
from pytest import approx

from hammerite_addon.core.plan.slicing import Cut, segments_under
from hammerite_addon.core.plan.storeys import storey_at, storeys
from support.levels import box, graph_of


def test_floors_are_storeys_but_platforms_and_ledges_are_not():
    rooms = [
        box("Hall", (0, 0, 0), (9, 9, 6)),
        box("Loft", (0, 0, 6.3), (9, 9, 7.5)),
        box("Vault", (0, 0, -4), (3, 3, -1)),
    ]
    solids = [box("Dais", (0, 0, 0), (4, 4, 0.6), solid=True), box("Ledge", (8, 8, 0), (9, 9, 3), solid=True)]
    found = storeys(graph_of(*rooms, *solids))
    assert np.array(found) == approx(np.array([(-7.3, -5.8), (-4, -2.5), (0, 1.5), (6.3, 7.2), (9.6, 11.1)]))
    assert [storey_at(found, depth) for depth in (-99, -0.1, 0, 7.2, 99)] == [0, 1, 2, 3, 4]


def test_there_is_an_empty_storey_between_the_ground_floor_and_the_roof():
    yard, house = box("Yard", (-5, -5, 0), (9, 9, 12), sky=True), box("House", (0, 0, 0), (6, 6, 7), solid=True)
    found = storeys(graph_of(yard, house, box("Hall", (1, 1, 0), (5, 5, 3.2), order=1)))
    assert [storey.floor for storey in found] == approx([-3.3, 0, 3.5, 7, 10.3])


def test_a_cutaway_shortens_the_lines_that_cross_it():
    ends = np.array([[(0, 0, 0), (4, 0, 4)], [(0, 0, 3), (1, 1, 3)], [(2, 0, 2), (0, 0, 0)]], float)
    wanted = [[(0, 0, 0), (1, 0, 1)], [(1, 0, 1), (0, 0, 0)]]
    assert segments_under(ends, Cut("TOP", 1)) == approx(np.array(wanted), abs=1e-3)
