"""Sounds at a point: level, path, delay and apparent position."""

import numpy as np
import pytest

from hammerite_addon.core.level.entities import Door, Sound, Surface
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.core.sound.bands import power_of
from hammerite_addon.core.sound.diagnostics import sound_diagnostics
from support.levels import box, graph_of
from support.sound import (
    DOORWAY,
    HALL,
    LAYOUTS,
    STREET,
    acoustics_of,
    allowed_steps,
    hole,
    points_in_cells,
    random_level,
    random_walks,
    walk,
    with_doors,
)


def length(path):
    return np.linalg.norm(np.diff(path, axis=0), axis=1).sum()


def test_in_the_open_a_sound_has_its_volume_at_one_metre_and_falls_6_db_for_each_doubling():
    acoustics = acoustics_of(box("Sky", (-6, -3, -2), (0, 19, 4), sky=range(6)))
    bell = Sound("Bell", (-3, 0, 1), volume=-4)
    near, far = acoustics.sound_along([(-3, 1, 1), (-3, 16, 1)], bell)
    assert near.bands_db == pytest.approx((-4, -4, -4))
    assert far.bands_db[0] == pytest.approx(-28.1, abs=0.05)
    assert far.bands_db[2] < far.bands_db[0] - 2
    assert (far.distance, far.delay) == pytest.approx((16, 16 / 343))
    assert far.apparent_position == pytest.approx(bell.position, abs=1e-6)
    assert far.path == (bell.position, (-3, 16, 1))


def test_open_ground_reflects_as_a_lambertian_plane_does():
    acoustics = acoustics_of(box("Field", (-30, -30, 0), (30, 30, 8), sky=[0, 1, 2, 3, 5]))
    heard = acoustics.sound_at((10, 1, 1.6), Sound("Bell", (-5, 1, 1.6)))
    x, y = np.meshgrid(*[np.arange(-29.95, 30, 0.1)] * 2)
    first, second = np.hypot(np.hypot(x + 5, y - 1), 1.6), np.hypot(np.hypot(x - 10, y - 1), 1.6)
    expected = (0.9 * 1.6 / first**3 * 1.6 / second**3 / np.pi).sum() * 0.1**2
    assert heard.all_round_db[0] == pytest.approx(10 * np.log10(expected), abs=1)
    assert heard.reverberant_share[0] == pytest.approx(expected / (expected + 1 / 15**2), abs=0.05)


def test_a_distant_cliff_echoes_unless_a_fence_hides_it_from_the_ears():
    """Nothing else reflects, so the echo is one integral over the cliff."""
    sky = box("Sky", (-30, -12, 0), (30, 32, 40), sky=[0, 1, 2, 3, 5], material="felt")
    fence = box("Fence", (3, 2.9, 0), (30, 3, 2.3), solid=True, material="felt")
    cliff = box("Cliff", (-12, 30, 0), (12, 32, 7), solid=True)
    acoustics = acoustics_of(sky, fence, cliff, surfaces=[Surface("felt", "", (1, 1, 1))])
    source, *listeners = ends = [(-7.5, -4.5), (-1, 1.5), (-20, -8), (-25, 9), (13.5, 1.5)]
    x, z = np.meshgrid(np.arange(-11.95, 12, 0.1), np.arange(0.05, 7, 0.1))
    lit = [(30 - y0) / np.hypot(np.hypot(x - x0, 30 - y0), z - 1.6) ** 3 for x0, y0 in ends]
    expected = [10 * np.log10((0.9 * lit[0] * other).sum() * 0.1**2 / np.pi) for other in lit[1:]]
    heard = acoustics.sound_along([(*point, 1.6) for point in listeners], Sound("Bell", (*source, 1.6)))
    *in_view, hidden = np.subtract([one.all_round_db[0] for one in heard], expected)
    assert in_view == pytest.approx([0, 0, 0], abs=1.5)
    assert hidden < -10


def test_a_sound_5_mm_inside_the_floor_is_as_on_the_floor():
    acoustics = acoustics_of(HALL, sounds=[Sound("Sunk", (2, 0, -0.005))])
    sunk, standing = (acoustics.sound_at((6, 1, 1.6), Sound("Step", (2, 0, z))) for z in (-0.005, 0))
    assert sunk.bands_db == pytest.approx(standing.bands_db, abs=0.02)
    assert sunk.level_db > -20
    assert not sound_diagnostics(acoustics.graph)


def test_the_path_is_pulled_tight_round_corners():
    source, listener = (1, 0, 1), (14, 7, 1)
    heard = acoustics_of(*LAYOUTS["corridor with bends"]).sound_at(listener, Sound("Drip", source))
    shortest = [source, (6, 1, 1), (8, 6, 1), listener]
    assert heard.distance == pytest.approx(length(shortest), rel=0.05)
    assert length(heard.path) == pytest.approx(length(shortest), rel=0.02)
    towards = np.subtract(shortest[2], listener) / length(shortest[2:])
    assert heard.apparent_position == pytest.approx(listener + heard.distance * towards, abs=2)


def test_a_corner_weakens_the_high_band_most():
    """With nothing to reflect it, the sound is what Maekawa's curve leaves."""
    wall = box("Wall", (-8, 0, -4), (0, 0.2, 8), solid=True, sky=range(6))
    acoustics = acoustics_of(box("Sky", (-8, -6, -2), (4, 6, 4), sky=range(6)), wall)
    heard = acoustics.sound_at((-3, 3.2, 1), Sound("Bell", (-3, -3, 1)))
    way = 2 * np.hypot(3, 3) + 0.2
    fresnel = 2 * (way - 6.2) * np.array([400, 2500]) / 343
    assert heard.bands_db[:2] == pytest.approx(-10 * np.log10(way**2 * (3 + 20 * fresnel)), abs=6)
    assert heard.bands_db[0] - 5 > heard.bands_db[1] > heard.bands_db[2] + 5
    assert heard.arrivals[0].direction == pytest.approx((0.7, -0.7, 0), abs=0.15)


def test_a_house_hides_a_sound_however_high_the_sky_is():
    sky = box("Sky", (-30, -30, 0), (30, 30, 60), sky=[0, 1, 2, 3, 5])
    acoustics = acoustics_of(sky, box("House", (-4, -8, 0), (4, 8, 7), solid=True))
    behind, in_view = acoustics.sound_along([(8, 0, 1.6), (-8, 16, 1.6)], Sound("Bell", (-8, 0, 1.6)))
    assert behind.level_db < in_view.level_db - 15


def test_a_sound_next_door_is_heard_from_the_doorway():
    heard = acoustics_of(*LAYOUTS["chain of rooms"]).sound_at((5.8, -2, 1), Sound("Radio", (4.5, -2, 1)))
    assert heard.distance > 7
    assert all(arrival.direction[1] > 0.9 for arrival in heard.arrivals)
    parts = np.array([heard.all_round_db, *[arrival.bands_db for arrival in heard.arrivals]])
    assert power_of(parts).sum(axis=0) == pytest.approx(power_of(np.array(heard.bands_db)), rel=1e-5)


def test_a_sound_takes_the_open_window_when_the_door_is_shut():
    brushes = STREET, DOORWAY, HALL, hole("Window", (2, 2.9))
    shut = acoustics_of(*brushes, doors=[Door("Door", "", (0, 0, 1))])
    paths = [one.sound_at((3, 0, 1), Sound("Cart", (-3, 0, 1))).path for one in (shut, shut.with_openness({"Door": 1}))]
    assert [path[1][1] for path in paths] == pytest.approx([2, 0], abs=0.01)


@pytest.mark.parametrize("source", [(2, 6, 1), (0.15, 2, 1), (10, 0, 1)], ids=["sealed", "solid", "excluded"])
def test_a_sound_with_no_way_to_the_listener_is_silent(source):
    others = box("Vault", (0.3, 3.1, 0), (4, 9, 3)), box("Store", (8.3, -3, 0), (12, 3, 3), excluded=True)
    heard = acoustics_of(STREET, DOORWAY, HALL, *others).sound_at((2, 2.9, 1), Sound("Bell", source))
    assert heard.level_db <= -60
    assert (heard.arrivals, heard.path, heard.delay) == ((), (), None)


def test_a_listener_at_the_source_hears_a_finite_level():
    heard = acoustics_of(HALL).sound_at((2, 0, 1), Sound("Bell", (2, 0, 1)))
    assert 0 < heard.level_db < 15
    assert heard.distance == 0


@pytest.mark.parametrize("seed", range(3))
def test_paths_in_random_levels_stay_in_the_air_and_are_as_long_as_stated(seed):
    rng = np.random.default_rng(seed)
    graph = graph_of(*random_level(rng))
    points = points_in_cells(graph, rng.integers(len(graph.cells), size=25), rng)
    bell = Sound("Bell", tuple(graph.rooms.center[np.bincount(graph.portal_rooms.ravel()).argmax()]))
    reached = [one for one in Acoustics(graph).sound_along(points, bell) if one.distance]
    assert len(reached) > 5
    for heard in reached:
        assert graph.rooms_at(walk(*heard.path, step=0.05)).all()
    assert np.median([abs(length(heard.path) / heard.distance - 1) for heard in reached]) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_a_point_sound_fades_on_random_walks(seed):
    rng = np.random.default_rng(seed)
    graph = with_doors(graph_of(*random_level(rng)), rng, 6 * seed)
    points, same_walk = random_walks(graph, rng, 15)
    heard = [one.bands_db for one in Acoustics(graph).sound_along(points, Sound("Bell", tuple(points[0])))]
    assert 0.1 < np.abs(np.diff(heard, axis=0))[same_walk & allowed_steps(graph, points)].max() <= 1


def test_a_point_sound_fades_in_every_band_round_the_end_of_a_thin_wall_beside_it():
    acoustics = acoustics_of(STREET, box("Wall", (-6, -0.005, -4), (-3, 0.005, 8), solid=True))
    points = walk((-3.4, -0.01, 1), (-2.99, -0.01, 1), (-2.99, 0.01, 1), (-5, 0.01, 1))
    heard = [one.bands_db for one in acoustics.sound_along(points, Sound("Bell", (-3.6, -0.02, 1)))]
    assert 0.1 < np.abs(np.diff(heard, axis=0)).max() <= 1


def test_a_batch_of_listeners_hears_what_each_would_alone():
    acoustics = acoustics_of(STREET, DOORWAY, HALL, hole("Window", (2, 2.9)), doors=[Door("Door", "", (0, 0, 1))])
    points, cart = walk((-2, 3, 1), (0.1, 1.5, 1), (0.1, 0, 1), (8, -2, 2), step=0.9), Sound("Cart", (-3, 0, 1))
    for point, heard in zip(points, acoustics.sound_along(points, cart), strict=True):
        alone = acoustics.sound_at(point, cart)
        assert heard.bands_db == pytest.approx(alone.bands_db)
        assert np.array(heard.path) == pytest.approx(np.array(alone.path))


def test_a_sound_in_solid_is_a_warning():
    graph = acoustics_of(HALL, sounds=[Sound("Buried", (2, 0, -1)), Sound("On the floor", (2, 0, 0))]).graph
    assert [(found.severity, found.objects) for found in sound_diagnostics(graph)] == [("warning", ("Buried",))]
