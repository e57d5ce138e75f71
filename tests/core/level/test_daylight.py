import numpy as np
import pytest

from hammerite_addon.core.level.brush import Lighting
from hammerite_addon.core.level.daylight import daylight
from hammerite_addon.core.problems.errors import HammeriteError
from support.levels import box, graph_of, moved, random_motion

YARD = box("Yard", (-6, -5, 0), (0, 5, 3), sky=True)
WINDOW = box("Window", (0, -1, 1), (0.2, 1, 2))
NOON, MORNING = (0, 0, -1), (1, 0, -1)


def hall(**settings):
    return box("Hall", (0.2, -3, 0), (6, 3, 3), **settings)


def test_the_sun_falls_through_a_window_in_a_patch():
    graph = graph_of(YARD, WINDOW, hall())
    floor = [(x, y, 0) for x, y in ((1.1, 0), (1.3, 0), (1.9, 0.9), (2.1, 0), (1.5, 1.1))]
    assert daylight(graph, floor, MORNING).tolist() == [False, True, True, False, False]
    assert daylight(graph, [(-3, 0, 0), (1.5, 0, 0), (-3, 0, -1)], NOON).tolist() == [True, False, False]


def test_a_room_set_to_interior_gets_none_even_under_its_own_sky():
    graph = graph_of(YARD, WINDOW, hall(lighting=Lighting.INTERIOR, sky=True))
    assert not daylight(graph, [(1.5, 0, 0), (4, 0, 1)], MORNING).any()


def test_a_room_set_to_exterior_still_needs_a_sky_face():
    assert not daylight(graph_of(hall(lighting=Lighting.EXTERIOR)), [(3, 0, 1)], NOON).any()


def test_no_ray_slips_through_the_hairline_between_rooms_that_touch():
    rooms = box("West", (-4, 0, 0), (0, 4, 3)), box("East", (0.0008, 0, 0), (4, 4, 3), sky=[1])
    graph = graph_of(*rooms, box("Roof garden", (-4, 0, 4), (4, 4, 6), sky=True))
    assert not daylight(graph, [(0.0004, 2, 1)], NOON).any()


def marched(airs, solids, points, toward):
    """Step through boxes: a ray is lit if it leaves the air by the top of one that has a sky."""
    rays = points[:, None] + np.arange(0, 30, 0.01)[:, None] * toward

    def inside(boxes):
        return np.array([((rays > low) & (rays < high)).all(axis=2) for low, high, *_ in boxes])

    in_air = inside(airs)
    left = (~in_air.any(axis=0) | inside(solids).any(axis=0)).argmax(axis=1)
    ray = np.arange(len(points))
    tops = [
        within[ray, left - 1] & sky & (rays[ray, left, 2] >= high[2])
        for within, (_, high, sky) in zip(in_air, airs, strict=True)
    ]
    return (left > 0) & np.any(tops, axis=0)


@pytest.mark.parametrize("seed", range(4))
def test_daylight_agrees_with_marching_through_random_boxes(seed):
    rng = np.random.default_rng(seed)
    airs = [(low, low + rng.uniform(2, 6, 3), index % 2 == 0) for index, low in enumerate(rng.uniform(0, 6, (8, 3)))]
    solids = [(low, low + rng.uniform(0.5, 2, 3)) for low in rng.uniform(0, 10, (8, 3))]
    motion = random_motion(rng, 500)
    brushes = [box("Air", low, high, sky=sky) for low, high, sky in airs] + [box("Solid", *at, True) for at in solids]
    graph = graph_of(*[moved(brush, motion) for brush in brushes])
    points = np.concatenate([rng.uniform(low, high, (40, 3)) for low, high, _ in airs])
    toward = np.array([*rng.normal(0, 0.6, 2), 1])
    toward /= np.linalg.norm(toward)
    expected = marched(airs, solids, points, toward)
    found = daylight(graph, points @ motion[:3, :3].T + motion[:3, 3], motion[:3, :3] @ -toward)
    assert 0.05 < expected.mean() < 0.95
    assert (found != expected).sum() <= 2  # the march can step past a corner


@pytest.mark.parametrize("direction", [(0, 0, 0), (0, np.nan, 1), (1, 2), "down"])
def test_a_bad_direction_is_refused(direction):
    with pytest.raises(HammeriteError, match="direction"):
        daylight(graph_of(YARD), [(0, 0, 0)], direction)


def test_an_empty_level_is_dark():
    assert daylight(graph_of(), [(0, 0, 0)], NOON).tolist() == [False]
    assert daylight(graph_of(YARD), [], NOON).shape == (0,)
