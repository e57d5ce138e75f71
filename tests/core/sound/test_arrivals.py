"""Where weather seems to come from."""

import numpy as np
import pytest

from hammerite_addon.core.sound.bands import power_of
from support.levels import box, prism
from support.sound import DOORWAY, HALL, LAYOUTS, RAIN, STREET, WINDOW, acoustics_of, hole, portal_row, walk

YARD = box("Yard", (8.6, -12, 0), (14, 12, 6), sky=True)
LONG_HALL = box("Hall", (0.3, -12, 0), (8.3, 12, 3))


def windows(places, x=(0, 0.3)):
    return [hole(f"Window {x} {y}", (y - 0.5, y + 0.5), x=x) for y in places]


def shares(acoustics, points):
    """(points, portal ids): each arrival's share of the power."""
    found = np.zeros((len(points), acoustics.graph.next_portal_id))
    for row, heard in zip(found, acoustics.weather_along(points, [RAIN])[0], strict=True):
        assert len(heard.arrivals) <= 4
        for arrival in heard.arrivals:
            row[arrival.portal] = power_of(arrival.level_db - heard.level_db)
    return found


def test_an_arrival_is_at_its_opening():
    acoustics = acoustics_of(STREET, WINDOW, HALL)
    (arrival,) = acoustics.weather_at((4.3, 3, 1.5), RAIN).arrivals
    assert arrival.portal == acoustics.graph.portals.id[portal_row(acoustics.graph, (0.3, 0, 1.5))]
    assert arrival.position == pytest.approx((0.3, 0, 1.5))
    assert arrival.direction == pytest.approx((-0.8, -0.6, 0), abs=0.02)


@pytest.mark.parametrize(("x", "nearest"), [(0.5, 0.3), (4.2, 0.3), (4.4, 8.3), (7, 8.3)])
def test_windows_on_two_sides_are_both_heard_and_the_nearest_is_loudest(x, nearest):
    acoustics = acoustics_of(STREET, YARD, HALL, WINDOW, *windows([0], (8.3, 8.6)))
    first, second = acoustics.weather_at((x, 1, 1.5), RAIN).arrivals
    assert (first.position[0], second.position[0]) == pytest.approx((nearest, 8.6 - nearest))
    assert first.level_db > second.level_db


def test_equal_windows_are_heard_in_the_order_of_their_distances():
    acoustics = acoustics_of(STREET, LONG_HALL, *windows([-7.5, -4.5, -1.5, 1.5, 4.5, 7.5]))
    for point in np.random.default_rng(0).uniform((0.5, -7, 0.5), (5, 7, 2.5), (100, 3)):
        distances = [np.linalg.norm(point - arrival.position) for arrival in acoustics.weather_at(point, RAIN).arrivals]
        assert len(distances) == 4
        assert np.diff(distances).min() > -0.3


def test_of_two_windows_equally_far_the_larger_is_louder():
    acoustics = acoustics_of(STREET, YARD, HALL, WINDOW, hole("Large", (-1, 1), x=(8.3, 8.6)))
    assert acoustics.weather_at((4.3, 0, 1.5), RAIN).arrivals[0].position[0] == pytest.approx(8.3)


def test_a_dead_end_is_no_way_out():
    closet = box("Closet", (8.3, -1, 0), (10, 1, 2))
    (arrival,) = acoustics_of(STREET, WINDOW, HALL, closet).weather_at((7, 0, 1), RAIN).arrivals
    assert arrival.position[0] == pytest.approx(0.3)


def test_a_back_room_hears_its_own_doorway():
    (arrival,) = acoustics_of(*LAYOUTS["chain of rooms"]).weather_at((8, 0, 1), RAIN).arrivals
    assert arrival.position == pytest.approx((5.3, 2, 1))


def test_an_opening_out_of_sight_is_heard_from_the_corner():
    (arrival,) = acoustics_of(*LAYOUTS["hairpin"]).weather_at((2, 0.2, 1), RAIN).arrivals
    assert arrival.position[:2] == pytest.approx((0.3, -1.5))
    assert arrival.direction[0] > 0.9


def test_an_arrival_by_a_concave_opening_is_on_it():
    shaft = prism("Shaft", [(1, -2), (5, -2), (5, -1.5), (1.5, -1.5), (1.5, 2), (1, 2)], 3, 4, zone=2)
    (arrival,) = acoustics_of(HALL, shaft).weather_at((4, 1, 1), RAIN).arrivals
    x, y, z = arrival.position
    assert z == pytest.approx(3)
    assert (1 <= x <= 1.5 and -2 <= y <= 2) or (1 <= x <= 5 and -2 <= y <= -1.5)


def test_an_arrival_is_not_in_a_thin_post_that_stands_in_a_wide_opening():
    post = box("Post", (-0.1, -0.03, 0), (0.1, 0.03, 2), solid=True)
    acoustics = acoustics_of(STREET, box("Porch", (0, -4, 0), (6, 4, 3)), post)
    (arrival,) = acoustics.weather_at((3, 0.01, 1), RAIN).arrivals
    assert acoustics.graph.rooms_at(np.array([arrival.position]))
    assert arrival.position == pytest.approx((0, 0, 1.5), abs=1.1)


def test_an_overlap_round_a_corner_is_one_way_out():
    yard = box("Yard", (-20, -20, 0), (2, 0, 6), sky=True)
    (arrival,) = acoustics_of(yard, HALL).weather_at((5, 2, 1), RAIN).arrivals
    assert arrival.portal == 1


@pytest.mark.parametrize("both_sides", [False, True])
@pytest.mark.parametrize("x", [1, 4.3, 6])
def test_one_way_out_fades_before_another_replaces_it(both_sides, x):
    places = [-9, -6, -3, 0, 3, 6, 9]
    others = [YARD, *windows(places, (8.3, 8.6))] if both_sides else []
    found = shares(acoustics_of(STREET, LONG_HALL, *windows(places), *others), walk((x, -11, 1.5), (x, 11, 1.5)))
    swapping = (found[1:] > 0) != (found[:-1] > 0)
    assert swapping.sum() >= 6
    assert np.maximum(found[1:], found[:-1])[swapping].max() < 0.03
    assert np.abs(np.diff(found, axis=0)).max() < 0.05
    assert found.sum(axis=1) == pytest.approx(1)


def test_eight_equal_windows_fade_in_the_very_middle_of_their_room():
    outside = box("Outside", (-9, -9, 0), (9, 9, 6), sky=True)
    walls, room = box("House", (-4.3, -4.3, 0), (4.3, 4.3, 4), solid=True), box("Room", (-4, -4, 0), (4, 4, 3), order=1)
    holes = [((at - 0.5, at + 0.5), side) for at in (-2, 2) for side in ((-4.3, -4), (4, 4.3))]
    holes = [hole(f"Window {y} {x}", y, x=x, order=1) for pair in holes for y, x in (pair, pair[::-1])]
    found = shares(acoustics_of(outside, walls, room, *holes), walk((-2, 0, 1.5), (2, 0, 1.5)))
    assert np.abs(np.diff(found, axis=0)).max() < 0.1
    assert found.sum(axis=1)[[0, -1]] == pytest.approx(1)


@pytest.mark.parametrize(
    ("brushes", "route"),
    [
        (LAYOUTS["chain of rooms"], [(-1, 0), (1, 0), (4.5, 2), (5.8, 2), (9.5, -2), (11, -2), (14, 2)]),
        (LAYOUTS["hairpin"], [(-1, -1.5), (7, -1), (7, 1), (1, 1)]),
        (LAYOUTS["awning"], [(-1, 3), (2, 0), (8, 0)]),
        ([STREET, DOORWAY, HALL, box("Pillar", (3, -0.5, 0), (4, 0.5, 3), solid=True)], [(1, 2), (5, 2), (5, -2)]),
    ],
)
def test_the_balance_between_the_ears_never_jumps(brushes, route):
    all_heard = acoustics_of(*brushes).weather_along(walk(*[(x, y, 1.2) for x, y in route]), [RAIN])[0]
    pans = [
        sum(
            (
                power_of(one.level_db - heard.level_db) * (1 - one.spread) * np.array(one.direction)
                for one in heard.arrivals
            ),
            np.zeros(3),
        )
        for heard in all_heard
    ]
    assert np.linalg.norm(pans, axis=1).max() > 0.9
    assert np.linalg.norm(np.diff(pans, axis=0), axis=1).max() < 0.15
