"""What counts as ground: things lower than a step, gaps narrower than a foot, and finely made solids."""

import numpy as np
import pytest

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.level.rays import shown_walls
from hammerite_addon.core.navigation.agent import Agent
from hammerite_addon.core.navigation.ground import find_ground
from hammerite_addon.core.navigation.navigator import Navigator
from hammerite_addon.core.navigation.obstacles import Obstacles
from support.levels import box, graph_of, moved, shift, turn
from support.shapes import sphere
from support.voxel_walker import THINGS, WALKER, across, bevelled, convex_solid, route_along, slab, verdicts

LANDINGS = [slab(-2, 0, 0), slab(1.4, 4, 0)]
FLOOR = slab(-2, 4, 0)


def test_ten_bevelled_steps_are_walked_up_and_down():
    steps = [convex_solid(bevelled(0.28 * index, 6, 0.18 * (index + 1), 0.01)) for index in range(10)]
    navigator = Navigator(graph_of(box("Hall", (-2, 0, 0), (5, 1.5, 4)), *steps))
    for ends in (((-1, 0.7, 1), (4, 0.7, 3)), ((4, 0.7, 3), (-1, 0.7, 1))):
        found = navigator.route(*ends, WALKER)
        assert 5 < found.length < 5 + 1.8
        x, _, z = np.transpose(found.waypoints)
        assert np.abs(z - 0.18 * np.clip(x / 0.28 + 0.5, 0, 10)).max() < 0.1


@pytest.mark.parametrize("lean", [0.003, 0.05, 0.3])
@pytest.mark.parametrize(("high", "walked"), [(0.15, True), (0.39, True), (0.45, False)])
def test_a_leaning_kerb_is_a_step_or_else_a_ledge(lean, high, walked):
    kerb = [FLOOR, across([(0, 0), (lean, high), (1.4 - lean, high), (1.4, 0)])]
    assert bool(route_along(kerb)) == walked
    assert walked or route_along(kerb, Agent())


def test_a_bevelled_ledge_is_climbed_and_jumped_from():
    block = [FLOOR, bevelled(0, 1.4, 0.9, 0.05)]
    assert max(z for *_, z in route_along(block, Agent()).waypoints) == pytest.approx(0.9)
    assert not route_along(block, Agent(climb=0.8))


@pytest.mark.parametrize(("gap", "walked"), [(0.002, True), (0.02, True), (0.23, True), (0.25, False)])
def test_planks_over_a_pit_are_walked_if_the_foot_spans_their_gaps(gap, walked):
    planks = [slab(x + gap, x + gap + 0.1, 0, -0.03) for x in np.arange(0, 1.4, gap + 0.1)]
    found = route_along([*LANDINGS, *planks], motion=turn(31))
    assert bool(found) == walked
    assert not walked or found.length == pytest.approx(2.5, abs=1e-3)
    assert bool(route_along([*LANDINGS, *planks], Agent(0.1, 0.3, climb=0, drop=0))) == (gap < 0.08)


def test_a_route_starts_on_the_planks_from_above_a_gap():
    planks = [box("Plank", (x, 0, -0.03), (x + 0.198, 2, 0), True) for x in np.arange(0, 3, 0.2)]
    found = Navigator(graph_of(box("Pit", (0, 0, -3), (3, 2, 3)), *planks)).route((0.999, 1, 1), (2.5, 1, 1))
    assert np.allclose(found.waypoints, [(0.999, 1, 0), (2.5, 1, 0)])


@pytest.mark.parametrize("size", [0.02, -0.02, 0.35, -0.35])
def test_a_sharp_ridge_or_groove_is_walked(size):
    half = abs(size) * 0.6
    sides = [across([(-2, 0), (0.7 - half, 0), (0.7, min(size, 0)), (0.7, -2), (-2, -2)])]
    sides.append([(1.4 - x, y, z) for x, y, z in sides[0]])
    assert route_along([*sides, across([(0.7 - half, -1e-9), (0.7, size), (0.7 + half, 0)])] if size > 0 else sides)


def log(x, z, radius, sides):
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return across(zip(x + radius * np.cos(angles), z + radius * np.sin(angles), strict=True))


def test_finely_rounded_logs_over_a_pit_are_walked():
    assert route_along([*LANDINGS, *[log(x, -0.1, 0.1, 96) for x in np.arange(0.1, 1.4, 0.21)]])


def test_a_route_over_a_pipe_goes_up_once_and_down_once():
    x, _, z = np.transpose(route_along([FLOOR, log(0.7, 0.19, 0.19, 128)]).waypoints)
    assert z[np.abs(x - 0.7) < 0.17].min() > 0.25


@pytest.mark.parametrize(("thick", "walked"), [(0.0008, True), (0.004, False)])
def test_a_hairline_that_is_left_of_an_open_wall_is_no_obstacle_but_a_wire_is(thick, walked):
    hairline = Ragged(np.array([(0, -1, 1), (0, 1, 1), (0, 1, 1 + thick), (0, -1, 1 + thick)]), np.array([4]))
    hit = Obstacles(hairline, Agent()).hits(np.array([(-1.0, 0, 0)]), np.array([(1.0, 0, 0)]))[0]
    assert len(hit) == (not walked)


def test_a_gap_is_not_bridged_through_a_fence():
    assert not route_along([slab(-2, 0.65, 0), slab(0.75, 4, 0), slab(0.69, 0.71, 0.6)])


@pytest.mark.parametrize(("degrees", "walked"), [(40, True), (52, False)])
@pytest.mark.parametrize("step", [0.4, 0.05])
def test_a_slope_of_many_small_faces_is_as_steep_as_it_looks(degrees, walked, step):
    x = np.linspace(0, 1, 26)
    # A slight curve keeps the faces apart.
    hill = list(zip(x, np.tan(np.radians(degrees)) * x + 0.04 * x * (1 - x), strict=True))
    points = [(x, y, z - 0.02 * (y - 0.75) ** 2) for x, z in hill for y in np.linspace(-0.1, 1.6, 20)]
    points += [(1.4 + 1e-3, y, z) for y in (-0.1, 1.6) for z in (-1, hill[-1][1] - 0.02)]
    assert bool(route_along([FLOOR, points], Agent(step=step, climb=0))) == walked


@pytest.mark.parametrize(("high", "walked"), [(0.6, True), (0.8, False)])
def test_an_agent_with_no_step_takes_gentle_slopes_only(high, walked):
    assert bool(route_along([FLOOR, across([(0, 0), (0.7, high), (1.4, 0)])], Agent(step=0, climb=0))) == walked


def test_the_ground_round_a_curved_solid_does_not_grow_with_its_faces():
    def size(segments):
        walls = shown_walls(graph_of(box("Hall", (-2, -2, -0.5), (2, 2, 3)), sphere("Ball", 0.5, segments, solid=True)))
        return len(find_ground(walls, Obstacles(walls.polygon[:0], Agent()), Agent()).floors)

    assert size(96) < 2 * size(24)


def test_a_route_keeps_clear_of_a_finely_made_ball():
    ball = moved(sphere("Ball", 0.5, 48, solid=True), shift(0, 0, 1))
    navigator = Navigator(graph_of(box("Hall", (-3, -1.15, 0), (3, 1.15, 3)), ball))
    points = np.array(navigator.route((-2, 0, 1), (2, 0, 1)).waypoints)
    line = np.linspace(points[:-1], points[1:], 50).reshape(-1, 3)
    assert np.hypot(*line.T[:2]).min() > 0.795
    assert not navigator.route((-2, 0, 1), (2, 0, 1), Agent(0.34))


@pytest.mark.parametrize("seed", range(len(THINGS)))
def test_a_route_exists_where_a_voxel_walker_gets_through(seed):
    timid, found, bold = verdicts(seed)
    assert timid <= found <= bold
