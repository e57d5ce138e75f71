"""Walking is a fade, and the level depends on the shape of the air alone."""

from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.level.brush import Zone
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.core.sound.spill import Neighborhoods
from support.levels import box, moved, prism, random_motion
from support.ray_tracer import RayTracer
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


@pytest.mark.parametrize("seed", range(10))
def test_no_step_of_a_random_walk_in_a_random_level_is_over_1_db(seed):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, turned=seed % 2)
    points, same_walk = random_walks(graph, rng, 120)
    bands = Acoustics(graph).weather_bands(points)
    assert 0.2 < np.abs(np.diff(bands, axis=0))[same_walk].max() <= 1
    assert bands.max() <= 0


@pytest.mark.parametrize("seed", range(10, 18))
def test_the_fade_holds_beside_shut_doors_and_excluded_rooms(seed):
    rng = np.random.default_rng(seed)
    graph = with_doors(random_graph(rng, turned=seed % 2, excluded=0.15), rng, 12)
    points, same_walk = random_walks(graph, rng, 120)
    steps = np.abs(np.diff(Acoustics(graph).weather_bands(points), axis=0))
    assert 0.2 < steps[same_walk & allowed_steps(graph, points)].max() <= 1


@pytest.mark.parametrize("size", [0.01, 0.05, 0.3])
def test_the_fade_holds_through_tiny_holes_one_after_another(size):
    holes = [hole(f"Hole {x}", (0, size), (1, 1 + size), (x, x + 0.3)) for x in (0, 1)]
    rooms = [box("Gap", (0.3, -3, 0), (1, 3, 3)), box("Hall", (1.3, -20, 0), (30, 20, 9))]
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


@pytest.mark.parametrize("first", ZONES)
@pytest.mark.parametrize("second", ZONES)
@pytest.mark.parametrize("overlap", [0, 1])
def test_the_fade_holds_between_any_two_zones(first, second, overlap):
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


def test_skipping_quiet_neighbours_changes_nothing(monkeypatch):
    rng = np.random.default_rng(3)
    graph = random_graph(rng)
    points = random_walks(graph, rng, 60)[0][::9]
    quick = Acoustics(graph).weather_bands(points)
    monkeypatch.setattr(Neighborhoods, "room", lambda self, loudest, cells, levels: np.full(len(cells), 120.0))
    assert Acoustics(graph).weather_bands(points) == pytest.approx(quick, abs=1e-9)


@pytest.mark.parametrize("name", LAYOUTS)
def test_turning_and_moving_a_level_changes_nothing_audible(name):
    rng = np.random.default_rng(1)
    points, motion = RayTracer(LAYOUTS[name]).enclosed_points(200, rng), random_motion(rng, 1000)
    turned = acoustics_of(*[moved(brush, motion) for brush in LAYOUTS[name][::-1]])
    expected = levels(acoustics_of(*LAYOUTS[name]), points)
    assert levels(turned, points @ motion[:3, :3].T + motion[:3, 3]) == pytest.approx(expected, abs=0.25)


@pytest.mark.parametrize("name", ["one window", "hairpin", "corridor with bends", "chain of rooms"])
def test_splitting_rooms_into_more_cells_changes_nothing_audible(name):
    rng = np.random.default_rng(2)
    points = RayTracer(LAYOUTS[name]).enclosed_points(200, rng)
    motes = [
        replace(box(f"Mote {number}", (0, 0, 0), (0.01,) * 3, solid=True), matrix=random_motion(rng, 0))
        for number in range(8)
    ]
    for mote, point in zip(motes, points, strict=False):
        mote.matrix[:3, 3] = point
    plain, split = acoustics_of(*LAYOUTS[name]), acoustics_of(*LAYOUTS[name], *motes)
    assert len(split.graph.cells) > len(plain.graph.cells) + 30
    errors = np.abs(levels(split, points[8:]) - levels(plain, points[8:]))
    assert np.percentile(errors, 90) < 0.6
    assert errors.max() < 1.5


def test_overlapping_rooms_sound_like_one_room_of_their_shape():
    outline = [(0, -1), (8, -1), (8, 6), (15, 6), (15, 8), (6, 8), (6, 1), (0, 1)]
    points = RayTracer(LAYOUTS["corridor with bends"]).enclosed_points(200, np.random.default_rng(0))
    whole = levels(acoustics_of(STREET, prism("Corridor", outline, 0, 2.5)), points)
    assert levels(acoustics_of(*LAYOUTS["corridor with bends"]), points) == pytest.approx(whole, abs=0.25)


def test_a_room_nested_at_the_window_changes_nothing():
    points = [(0.5, 0, 1.5), (1.5, 0, 1), (6, 2, 1)]
    nested = acoustics_of(*LAYOUTS["one window"], box("Alcove", (0.3, -1, 0), (2, 1, 2.5)))
    assert levels(nested, points) == pytest.approx(levels(acoustics_of(*LAYOUTS["one window"]), points), abs=0.1)


def test_a_corridor_in_abutting_slices_sounds_much_like_a_whole_one():
    points = walk((0.5, 0, 1.5), (13.5, 0, 1.5), step=0.7)
    whole = levels(acoustics_of(STREET, box("Corridor", (0, -1, 0), (14, 1, 2.5))), points)
    assert levels(acoustics_of(*LAYOUTS["corridor in slices"]), points) == pytest.approx(whole, abs=2)
