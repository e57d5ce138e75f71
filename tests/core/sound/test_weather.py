"""What each kind of place hears of the weather."""

import numpy as np
import pytest

from hammerite_addon.core.level.brush import Lighting, Zone
from hammerite_addon.core.level.entities import Surface, Weather
from hammerite_addon.core.sound.acoustics import weather_without_graph
from hammerite_addon.core.sound.bands import level_db, power_of
from support.levels import box
from support.ray_tracer import RayTracer
from support.sound import DOORWAY, HALL, LAYOUTS, RAIN, STREET, WINDOW, acoustics_of, hole, levels, semi, walk

INSIDE = [(1, 0, 1.5), (4, 2, 1), (8, -2.5, 2.5)]


def hall(**settings):
    return box("Hall", (0.3, -3, 0), (8.3, 3, 3), **settings)


def test_weather_has_its_defaults():
    assert Weather("Rain") == Weather("Rain", "", 0.0, True, True, (0, 0, 0))


@pytest.mark.parametrize("point", [(-3, 0, 1), (-0.001, 0, 1.5), (-5.9, 13, 7.9)])
def test_exterior_is_all_round_at_exactly_the_volume(point):
    heard = acoustics_of(STREET, WINDOW, HALL).weather_at(point, Weather("Rain", volume=-7.3))
    assert heard.level_db == -7.3
    assert heard.bands_db == heard.all_round_db == (-7.3,) * 3
    assert heard.arrivals == ()


def test_the_zone_decides_and_not_the_sky_or_the_lighting():
    assert levels(acoustics_of(hall(zone=Zone.EXTERIOR)), INSIDE).tolist() == [0, 0, 0]
    assert levels(acoustics_of(hall(sky=True, lighting=Lighting.INTERIOR)), INSIDE).tolist() == [0, 0, 0]
    assert levels(acoustics_of(hall(sky=True, zone=Zone.INTERIOR)), INSIDE).max() <= -60
    assert levels(acoustics_of(hall(lighting=Lighting.EXTERIOR)), INSIDE).max() <= -60


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_arrivals_and_the_all_round_part_add_up_to_the_level(name):
    points = RayTracer(LAYOUTS[name]).enclosed_points(30, np.random.default_rng(0))
    acoustics = acoustics_of(*LAYOUTS[name])
    for heard, bands in zip(acoustics.weather_along(points, [RAIN])[0], acoustics.weather_bands(points), strict=True):
        parts = np.array([heard.all_round_db, *[arrival.bands_db for arrival in heard.arrivals]])
        assert 1 <= len(heard.arrivals) <= 4
        assert heard.bands_db == pytest.approx(bands)
        assert power_of(parts).sum(axis=0) == pytest.approx(power_of(bands), rel=1e-5)
        assert heard.level_db == pytest.approx(10 * np.log10(power_of(bands).mean()))
        assert heard.level_db <= 0


def test_one_query_agrees_with_a_batch():
    acoustics, points = acoustics_of(*LAYOUTS["pillared hall"]), walk((-1, 0, 1), (3, 0, 1), (12, 7, 2), step=0.3)
    assert [acoustics.weather_at(point, RAIN).level_db for point in points] == pytest.approx(levels(acoustics, points))


@pytest.mark.parametrize(
    ("size", "depth", "wall"), [(0.2, 4, 0.3), (0.2, 30, 1), (1, 4, 0.02), (1, 30, 0.3), (2.8, 4, 1), (2.8, 30, 0.02)]
)
def test_further_in_is_quieter_and_duller(size, depth, wall):
    window = hole("Window", (-size / 2, size / 2), (1.5 - size / 2, 1.5 + size / 2), (0, wall))
    acoustics = acoustics_of(STREET, window, box("Hall", (wall, -3, 0), (depth, 3, 3)))
    bands = acoustics.weather_bands(walk((0, 0, 1.5), (depth - 0.01, 0, 1.5), step=0.25))
    # Towards the far wall the level is even.
    assert (np.diff(level_db(bands)) <= 0.03).all()
    assert (np.diff(level_db(bands[:-4:4]))[:20] < 0).all()
    falls = bands[0] - bands[1:], bands[4] - bands[-1:]
    assert all((np.diff(fall, axis=1) > 0).all() for fall in falls)


def test_each_room_of_a_chain_is_quieter_than_the_one_before():
    route = [(-1, 0), (1, 0), (4.5, 2), (5.8, 2), (9.5, -2), (11, -2), (14.5, 2)]
    heard = levels(acoustics_of(*LAYOUTS["chain of rooms"]), walk(*[(x, y, 1) for x, y in route], step=0.5))
    assert (np.diff(heard) <= 0).all()


def test_a_larger_opening_is_louder():
    windows = [hole("Window", (-half, half)) for half in (0.1, 0.3, 0.6, 1.2, 2.5)]
    heard = [levels(acoustics_of(STREET, window, HALL), INSIDE) for window in windows]
    assert (np.diff(heard, axis=0) > 0).all()


def test_every_way_out_counts_even_past_the_fourth():
    def with_windows(places):
        windows = [hole(f"Window {y}", (y - 0.2, y + 0.2)) for y in places]
        return levels(acoustics_of(STREET, HALL, *windows), (8, 0, 1.5))[0]

    four, eight = with_windows([-2.1, -0.9, 0.3, 1.5]), with_windows(np.arange(8) * 0.6 - 2.1)
    assert eight - four == pytest.approx(3, abs=0.5)


def test_walls_that_absorb_more_are_quieter():
    heard = [
        levels(
            acoustics_of(STREET, WINDOW, hall(material="wall"), surfaces=[Surface("wall", "", (share,) * 3)]), INSIDE
        )
        for share in (0, 0.1, 0.5, 1)
    ]
    assert (np.diff(heard, axis=0) < 0).all()


def test_sound_goes_round_a_partition_and_not_through_it():
    near, turn, behind = levels(acoustics_of(*LAYOUTS["hairpin"]), [(1, -0.5, 1), (7, 0, 1), (1, 0.5, 1)])
    assert near - 3 > turn > behind + 3


def test_a_doorway_left_between_solids_is_as_narrow_as_one_between_rooms():
    rooms = box("Front", (0.3, -3, 0), (6, 3, 3)), box("Back", (6.3, -3, 0), (13, 3, 3))
    carved = acoustics_of(STREET, DOORWAY, *rooms, hole("Inner doorway", (1, 2), (0, 2), (6, 6.3)))
    points = [(3, 0, 1), (5, -2, 2), (9, 0, 1), (11, -2, 2)]
    assert levels(acoustics_of(*LAYOUTS["walls of solids"]), points) == pytest.approx(levels(carved, points), abs=1)


def test_semi_exterior_lies_between_interior_and_exterior_for_it_and_its_neighbours():
    def heard(**settings):
        awning = box("Awning", (0, -4, 0), (3, 4, 3), **settings)
        return levels(acoustics_of(STREET, awning, *LAYOUTS["awning"][2:]), [(2.5, 3, 1), (6, 0, 1)])

    by_exposure = [heard(**semi(exposure)) for exposure in (0, 0.25, 0.5, 0.75, 1)]
    assert (by_exposure[0] == heard(zone=Zone.INTERIOR)).all()
    assert (by_exposure[-1] == heard(zone=Zone.EXTERIOR)).all()
    assert (np.diff(by_exposure, axis=0) > 0).all()
    assert heard(**semi(0.999)) == pytest.approx(by_exposure[-1], abs=0.3)
    assert heard(**semi(0.001)) == pytest.approx(by_exposure[0], abs=0.1)


def test_a_semi_exterior_room_needs_no_sky():
    acoustics = acoustics_of(box("Market", (-6, -3, 0), (0, 3, 3), **semi(0.5)), DOORWAY, HALL)
    market, hall = (acoustics.weather_at(point, RAIN) for point in [(-3, 0, 1), (3, 0, 1)])
    assert market.level_db == pytest.approx(-3, abs=0.1)
    assert market.arrivals == ()
    assert -25 < hall.level_db < market.level_db


def test_sealed_rooms_and_solids_are_silent():
    vault = box("Vault", (0.05, 5, 0), (4, 9, 3))
    acoustics = acoustics_of(STREET, WINDOW, HALL, vault, box("Pillar", (1, 0, 0), (2, 1, 3), solid=True))
    for point, in_a_room in [((0.07, 6, 1), True), ((1.5, 0.5, 1), False), ((0.15, 2, 1), False), ((1e6, 0, 0), False)]:
        heard = acoustics.weather_at(point, RAIN)
        assert heard.level_db <= -60
        assert heard.arrivals == ()
        assert (heard.room is not None) == in_a_room


@pytest.mark.parametrize("poke", [0, 0.5])
@pytest.mark.parametrize("sky", [False, True])
def test_sound_neither_enters_nor_crosses_an_excluded_room(poke, sky):
    lobby = box("Lobby", (-poke, -3, 0), (2 + poke, 3, 3), excluded=True, sky=sky)
    acoustics = acoustics_of(STREET, lobby, box("Back", (2, -3, 0), (8, 3, 3)))
    assert levels(acoustics, [(0.01, 0, 1), (1, 0, 1), (2.01, 0, 1), (7, 0, 1)]).max() <= -60
    assert levels(acoustics, (-0.01, 0, 1)) == 0


def test_rooms_that_meet_only_inside_an_excluded_one_pass_nothing():
    first, second = box("First", (0, -1, 0), (5, 1, 2)), box("Second", (5, -1, 0), (10, 1, 2))
    acoustics = acoustics_of(STREET, first, second, box("Excluded", (3, -5, -1), (7, 5, 4), excluded=True))
    assert levels(acoustics, [(5, 0, 1), (9, 0, 1)]).max() <= -60 < levels(acoustics, (2, 0, 1))


def test_a_skylight_that_lies_wholly_inside_a_hall_lets_the_weather_in():
    acoustics = acoustics_of(HALL, box("Skylight", (1, -1, 2.5), (3, 1, 3), sky=True))
    under, far = levels(acoustics, [(2, 0, 2), (8, 0, 2)])
    assert 0 > under > far > -30


@pytest.mark.parametrize("depth", [0.005, 0.095])
def test_a_listener_just_inside_solid_is_at_the_nearest_air(depth):
    acoustics = acoustics_of(STREET, WINDOW, HALL)
    sunk, standing = (acoustics.weather_at((4, 1, z), RAIN) for z in (-depth, 0))
    assert (sunk.room, sunk.level_db) == (standing.room, pytest.approx(standing.level_db, abs=0.1))
    assert acoustics.weather_at((4, 1, -0.11), RAIN).room is None


def test_without_a_graph_weather_is_40_db_down():
    heard = weather_without_graph(Weather("Rain", volume=-5))
    assert (heard.level_db, heard.bands_db, heard.arrivals) == (-45, (-45,) * 3, ())


def test_a_level_with_no_rooms_is_silent():
    assert acoustics_of().weather_at((0, 0, 0), RAIN).level_db <= -60


@pytest.mark.parametrize("point", [(-3, 0, 1), (5, 1, 1)])
def test_weather_with_a_direction_comes_from_that_side_at_the_same_level(point):
    acoustics = acoustics_of(STREET, WINDOW, HALL)
    thunder = acoustics.weather_at(point, Weather("Thunder", direction=(0, 0, -3)))
    (arrival,) = thunder.arrivals
    assert arrival.bands_db == thunder.bands_db == acoustics.weather_at(point, RAIN).bands_db
    assert arrival.direction == (0, 0, 1)
    assert arrival.position[:2] == point[:2]
    assert arrival.position[2] > point[2]
