import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from hammerite_addon.core.level.entities import Door, Entities
from hammerite_addon.core.navigation.agent import Agent
from hammerite_addon.core.navigation.navigator import Navigator
from hammerite_addon.core.problems.errors import HammeriteError
from support.doorways import CASES, doorway
from support.levels import box, graph_of, moved, prism, shift, turn

WEST, EAST = box("West", (-5, -4, 0), (0, 4, 4)), box("East", (0.3, -4, 0), (5, 4, 4))
DOORWAY = box("Doorway", (0, 2, 0), (0.3, 3, 2), passage=True)
HERE, THERE = (-3, 0, 1), (3, 0, 1)
CAT = Agent(radius=0.1, height=0.3, climb=1.5)


def route(*brushes, start=HERE, end=THERE, **agent):
    return Navigator(graph_of(*brushes)).route(start, end, Agent(**agent))


def with_doors(graph, doors, **names):
    """A navigator. Each name goes to the portal that is nearest its point."""
    labels = graph.portals.name.copy()
    for name, point in names.items():
        labels[np.linalg.norm(graph.portals.center - point, axis=1).argmin()] = name
    return Navigator(replace(graph, portals=graph.portals.having(name=labels), entities=Entities(tuple(doors))))


def two_ways(*doors):
    gate = box("Gate", (0, -1, 0), (0.3, 1, 2), passage=True)
    return with_doors(graph_of(WEST, gate, DOORWAY, EAST), doors, gate=(0, 0, 1), side=(0.3, 2.5, 1))


def brushes_on(navigator, found):
    graph = navigator.graph
    return graph.room_brushes.name[graph.room_rows(np.array(found.rooms))].tolist()


def test_a_route_lists_rooms_openings_and_waypoints():
    navigator = two_ways()
    found = navigator.route(HERE, THERE)
    assert brushes_on(navigator, found) == ["West", "Gate", "East"]
    assert (found.openings, len(found.portals)) == (("gate",), 2)
    assert np.allclose(found.waypoints, [(-3, 0, 0), (3, 0, 0)])
    assert found.length == pytest.approx(6)


def test_a_shut_door_sends_the_route_round_and_two_stop_it():
    navigator = two_ways(Door("Front", "gate"), Door("Side", "side", openness=1))
    assert navigator.route(HERE, THERE).openings == ("side",)
    assert navigator.route(THERE, HERE, openness={"Side": 0}) is None
    assert navigator.route(HERE, THERE, openness={"Front": 1}).openings == ("gate",)


def test_a_door_ajar_lets_through_what_fits_the_gap():
    navigator = two_ways(Door("Front", "gate", openness=0.2))
    assert navigator.route(HERE, THERE).openings == ("side",)
    assert navigator.route(HERE, THERE, CAT).openings == ("gate",)


@pytest.mark.parametrize("case", CASES)
def test_a_door_shuts_its_whole_opening_however_that_is_built(case):
    navigator = with_doors(graph_of(*CASES[case]()[0]), [Door("Door", "way", (0.1, 0.3, 1))], way=(0.1, 0.3, 1))
    assert navigator.route(HERE, THERE, openness={"Door": 1}).openings == ("way",)
    for agent in (Agent(), CAT):
        found = navigator.route(HERE, THERE, agent)
        assert found.length > 10 if case == "solid wall" else found is None


def test_a_route_passes_the_open_one_of_two_leaves():
    leaves = Door("Left", "", (0.15, 0.5, 1)), Door("Right", "", (0.15, -0.5, 1))
    navigator = with_doors(graph_of(WEST, doorway(2), EAST), leaves)
    assert navigator.route(HERE, THERE) is None
    for name, side in (("Left", 1), ("Right", -1)):
        x, y, _ = np.transpose(navigator.route(HERE, THERE, openness={name: 1}).waypoints)
        assert 0.295 < side * np.interp(0.15, x, y) < 0.705
        assert not navigator.route(HERE, THERE, Agent(0.55), {name: 1})
    assert navigator.route(HERE, THERE, Agent(0.95), {"Left": 1, "Right": 1})


@pytest.mark.parametrize("degrees", [0, 23])
def test_an_agent_fits_a_doorway_of_its_own_size_and_no_smaller(degrees):
    motion = shift(1500, 200, -40) @ turn(degrees)
    navigator = Navigator(graph_of(*[moved(brush, motion) for brush in (WEST, DOORWAY, EAST)]))
    ends = [(motion @ [*point, 1])[:3] for point in (HERE, THERE)]
    assert navigator.route(*ends, Agent(0.5, 2))
    assert not navigator.route(*ends, Agent(0.51, 2))
    assert not navigator.route(*ends, Agent(0.5, 2.01))


def test_gaps_between_solids_and_under_them_count_too():
    hall = box("Hall", (-5, -2, 0), (5, 2, 3))
    piers = box("South", (0, -2, 0), (1, -0.25, 3), True), box("North", (0, 0.25, 0), (1, 2, 3), True)
    beam = box("Beam", (0, -2, 1.5), (1, 2, 3), True)
    assert not route(hall, *piers)
    assert route(hall, *piers, radius=0.2)
    assert not route(hall, beam)
    assert route(hall, beam, height=1.4)


def test_an_opening_made_of_several_narrow_rooms_is_as_wide_as_all_of_them():
    strips = [box(f"Strip {index}", (0, index / 4, 0), (0.3, index / 4 + 0.25, 2)) for index in range(4)]
    assert route(WEST, *strips, EAST, radius=0.45)


def test_overlapping_rooms_are_one_space():
    navigator = Navigator(graph_of(WEST, box("Tunnel", (-1, 2, 0), (1, 3, 2)), EAST))
    found = navigator.route(HERE, THERE)
    assert (brushes_on(navigator, found), found.portals) == (["West", "Tunnel", "East"], ())


def test_a_window_is_for_those_who_fit_it_and_can_reach_it():
    brushes = WEST, box("Window", (0, -0.5, 1.2), (0.3, 0.5, 2.2), passage=True), EAST
    assert not route(*brushes, climb=1.5)
    assert not route(*brushes, height=0.9)
    assert max(z for *_, z in route(*brushes, height=0.9, climb=1.5).waypoints) == pytest.approx(1.2)


def test_a_hatch_leads_down_and_with_a_ladder_up():
    hatch, cellar = box("Hatch", (1, 1, -0.3), (2, 2, 0), passage=True), box("Cellar", (0.3, -4, -3), (5, 4, -0.3))
    lid = Door("Lid", "hatch", openness=1)
    navigator = with_doors(graph_of(EAST, hatch, cellar), [lid], hatch=(1.5, 1.5, 0))
    below = (4, -3, -2)
    found = navigator.route(THERE, below)
    assert (brushes_on(navigator, found), found.openings) == (["East", "Hatch", "Cellar"], ("hatch",))
    assert not navigator.route(below, THERE)
    assert navigator.route(below, THERE, Agent(climb=math.inf))
    assert not navigator.route(THERE, below, Agent(drop=2))
    assert not navigator.route(THERE, below, Agent(radius=0.55))
    assert not navigator.route(THERE, below, openness={"Lid": 0})


@pytest.mark.parametrize("open_treads", [False, True])
def test_stairs_are_walked(open_treads):
    tops = [(index * 0.25, 0.2 * (index + 1)) for index in range(10)]
    treads = [box("Tread", (x - 0.03, -1, z - 0.05 if open_treads else 0), (x + 0.25, 1, z), True) for x, z in tops]
    brushes = box("Hall", (-5, -3, 0), (5, 3, 5)), box("Landing", (2.5, -3, 0), (5, 3, 2), True), *treads
    found = route(*brushes, end=(4, 0, 3), climb=0, drop=0)
    assert np.unique(np.round(found.waypoints, 3)[:, 2]) == pytest.approx(np.arange(11) * 0.2)
    assert not route(*brushes, end=(4, 0, 3), step=0.1, climb=0)


@pytest.mark.parametrize(("rise", "walkable"), [(1.9, True), (2.6, False)])
def test_a_ramp_is_walked_unless_it_is_too_steep(rise, walkable):
    ramp = moved(prism("Ramp", [(0, 0), (5, 0), (5, rise), (2, rise)], -4, 4, solid=True), turn(90, (1, 0, 0)))
    assert bool(route(box("Hall", (-5, -3, 0), (5, 3, 6)), ramp, end=(4, 0, 3), climb=0)) == walkable


def test_a_point_by_a_wall_starts_beside_it_and_never_beyond_it():
    assert route(WEST, DOORWAY, EAST, start=(-0.01, -3.99, 0)).waypoints[0] == pytest.approx((-0.3, -3.7, 0), abs=0.002)
    assert not route(box("Crack", (0, -4, 0), (0.28, 4, 4)), EAST, start=(0.27, 0, 1))


def test_bad_queries_are_refused():
    navigator = two_ways()
    with pytest.raises(HammeriteError, match=r"end \(9, 0, 0\) is not in any room"):
        navigator.route(HERE, (9, 0, 0))
    with pytest.raises(HammeriteError, match='no door named "Back"'):
        navigator.route(HERE, THERE, openness={"Back": 1})
    with pytest.raises(HammeriteError, match="not in any room"):
        Navigator(graph_of()).route(HERE, THERE)
    for bad in ({"radius": 0}, {"height": math.nan}, {"drop": -1}, {"step": "high"}):
        with pytest.raises(HammeriteError, match=f"agent's {next(iter(bad))}"):
            Agent(**bad)
    assert navigator.route(HERE, THERE, Agent(50, 50)) is None


def shortest(free, start, end):
    """By a visibility graph on a shape in plan; infinite if there is no way."""
    corners = np.vstack([start, end, shapely.get_coordinates(free)])
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(corners[:, None], corners), axis=2))
    roomy = free.buffer(1e-6)
    shapely.prepare(roomy)
    return dijkstra(np.where(shapely.covers(roomy, lines), shapely.length(lines), 0), indices=0)[1]


@pytest.mark.parametrize("seed", range(10))
def test_routes_among_random_pillars_keep_clear_and_are_nearly_the_shortest(seed):
    rng = np.random.default_rng(seed)
    radius = rng.uniform(0.15, 0.6)
    rooms = [shapely.box(0, 0, 12, 8), shapely.box(6, 5, 14, 14)]
    pillars = [shapely.MultiPoint(at + rng.uniform(-2, 2, (4, 2))).convex_hull for at in rng.uniform(0, 13, (12, 2))]
    brushes = [
        prism("Brush", shapely.orient_polygons(shape).exterior.coords[:-1], 0, 3, solid=shape in pillars)
        for shape in rooms + pillars
    ]
    navigator = Navigator(graph_of(*brushes))
    plan = shapely.union_all(rooms).difference(shapely.union_all(pillars))
    # Corners are kept clear of by an octagon, which is up to 9% wider than the agent.
    roomy = plan.buffer(-1.09 * radius, quad_segs=2)
    spots = rng.uniform(0, 14, (200, 2))
    spots = spots[shapely.contains_xy(roomy, *spots.T)][:8]
    for start, end in spots.reshape(-1, 2, 2):
        found, best = navigator.route((*start, 1), (*end, 1), Agent(radius)), shortest(roomy, start, end)
        assert found or best == np.inf
        if found:
            line = shapely.LineString(np.array(found.waypoints)[:, :2])
            assert plan.contains(line)
            assert plan.boundary.distance(line) > radius - 0.004
            assert found.length < 1.1 * best
