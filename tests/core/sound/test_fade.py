"""Walking is a fade."""

import numpy as np
import pytest

from hammerite_addon.core.level.brush import Zone
from hammerite_addon.core.level.entities import Door, Surface
from hammerite_addon.core.sound.acoustics import Acoustics
from support.levels import box
from support.sound import (
    HALL,
    LAYOUTS,
    STREET,
    acoustics_of,
    allowed_steps,
    hole,
    levels,
    random_graph,
    random_walks,
    semi,
    walk,
    with_doors,
)


def steepest(acoustics, points):
    return np.abs(np.diff(levels(acoustics, points))).max()


@pytest.mark.parametrize("seed", range(4))
def test_no_step_of_a_random_walk_in_a_random_level_is_over_1_db(seed):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, turned=seed % 2)
    points, same_walk = random_walks(graph, rng, 120)
    bands = Acoustics(graph).weather_bands(points)
    assert 0.1 < np.abs(np.diff(bands, axis=0))[same_walk].max() <= 1
    assert bands.max() <= 0


@pytest.mark.parametrize("seed", [11, 25, 26, 30, 51])
def test_the_fade_holds_beside_shut_doors_and_excluded_rooms(seed):
    rng = np.random.default_rng(seed)
    graph = with_doors(random_graph(rng, turned=seed % 2, excluded=0.15), rng, 12)
    points, same_walk = random_walks(graph, rng, 120)
    steps = np.abs(np.diff(Acoustics(graph).weather_bands(points), axis=0))
    assert 0.1 < steps[same_walk & allowed_steps(graph, points)].max() <= 1


@pytest.mark.parametrize("size", [0.01, 0.05, 0.3])
def test_the_fade_holds_through_tiny_holes_one_after_another(size):
    holes = [hole(f"Hole {x}", (0, size), (1, 1 + size), (x, x + 0.3)) for x in (0, 1)]
    rooms = [box("Gap", (0.3, -3, 0), (1, 3, 3)), box("Hall", (1.3, -6, 0), (12, 6, 5))]
    y, z = size / 2, 1 + size / 2
    assert steepest(acoustics_of(STREET, *holes, *rooms), walk((-1, y, z), (1.31, y, z), (1.31, 5, z), (9, y, z))) <= 1


def test_the_fade_holds_round_the_very_end_of_a_thin_wall():
    wall = box("Wall", (0.3, -0.005, 0), (1, 0.005, 3), solid=True)
    acoustics = acoustics_of(STREET, hole("Window", (-0.4, -0.01)), HALL, wall)
    assert (
        steepest(acoustics, walk((-1, -0.02, 1.5), (1.001, -0.006, 1.5), (1.001, 0.006, 1.5), (0.31, 0.006, 1.5))) <= 1
    )


def test_street_awning_and_hall_are_one_fade_and_a_slab_overhead_changes_nothing():
    slab = box("Slab", (-5, -3, 4), (-1, 3, 4.3), solid=True)
    points = walk((-4, 0, 1.6), (9.9, 0, 1.6), step=0.01)
    heard = levels(acoustics_of(*LAYOUTS["awning"], slab), points)
    assert (heard[points[:, 0] < 0] == 0).all()
    assert -0.5 <= np.diff(heard).min() <= np.diff(heard).max() <= 0.01
    assert heard[-1] < -10


ZONES = [{"zone": Zone.INTERIOR}, semi(0.01), semi(0.5), {"zone": Zone.EXTERIOR}]


@pytest.mark.parametrize("number", range(16))
def test_the_fade_holds_between_any_two_zones(number):
    first, second, overlap = ZONES[number // 4], ZONES[number % 4], (number // 4 + number) % 2
    rooms = box("First", (0, -3, 0), (20 + overlap, 3, 3), **first), box("Second", (20, -2, 0), (28, 2, 2.5), **second)
    assert steepest(acoustics_of(STREET, *rooms), walk((-1, 0, 1), (27, 1.9, 1))) <= 1


@pytest.mark.parametrize("past", [-0.0006, 0, 0.0006, 0.002])
def test_the_fade_holds_where_a_bigger_room_ends_a_hair_from_a_seam(past):
    porch = box("Porch", (0, -2, 0), (8, 2, 3), **semi(0.5))
    pier = box("Pier", (3, -2, 0), (4, 1, 3), solid=True)
    for y in (0.5, 1.5):
        bigger = box("Hall", (5, 1 - past, 0), (30, 9, 4)), box("Vault", (4 - past, -9, 0), (30, y, 4))
        acoustics = acoustics_of(porch, pier, *bigger)
        assert steepest(acoustics, walk((1, 1.7, 1), (6, 1.7, 1), (6, -1, 1), (4.5, 1.2, 1), (3.5, 1.2, 1))) <= 1


@pytest.mark.parametrize("post", [0, 0.05])
def test_the_fade_holds_where_two_open_doors_meet_in_a_corner(post):
    """One is a slit to the street, and the other leads to a felt-lined vault that is far quieter."""

    rooms = box("Porch", (0, 0, 0), (0.6, 1, 2)), box("Lobby", (0.6, 0, 0), (12, 8, 2))
    vault = box("Vault", (0.6 + post, -20, 0), (6, 0, 2), material="felt")
    doors = [Door("Front", "Front", openness=1), Door("Side", "Side", openness=1)]
    names = {"Front": (0.6, 0.5, 1), "Side": (3, 0, 1)}
    acoustics = acoustics_of(
        STREET, *rooms, vault, names=names, doors=doors, surfaces=[Surface("felt", "", (0.9,) * 3)]
    )
    assert steepest(acoustics, walk((0.3, 0.01, 1), (0.61 + post, 0.01, 1), (0.61 + post, -1, 1))) <= 1
